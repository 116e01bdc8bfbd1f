"""Where a log shows each function."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from indexer.caching import cached
from indexer.languages.ir.demangled import function_name_at
from indexer.languages.ir.names import printed_name, read_name
from indexer.languages.mangling import split_list
from indexer.languages.output.pass_logs import passes
from indexer.languages.output.pass_logs.banners import (
    MACHINE_MARK,
    WHOLE_MODULE,
    Moment,
    Outcome,
    is_echo,
)
from indexer.languages.output.pass_logs.dumps import DIFF_DIVIDER, Dump, Form

MACHINE_HEAD = re.compile(rf"(?:^|(?<=^.)){MACHINE_MARK}(.*):(?: [\w, ]*)?$", re.MULTILINE)

_DEFINE = re.compile(r'\n(?:; Function Attrs: .*\n)?define [^@\n]*+@("[^"\n]*+"|[-\w$.]*+)')
_DIVIDER = re.compile(rf"^{re.escape(DIFF_DIVIDER)}.*\n", re.MULTILINE)
_LOOP_UNIT = re.compile(r"loop .*? in function (.*)|(?:Parallel )?Loop at depth .*|<unnamed loop>")
_STRUCTOR = re.compile(r"\b(\w++)(?:<.*>)?::~?\1[(<\[]")
_NAMESAKE = " #"
_NUMBER = re.compile(r"[!#]\d+")


class View(Struct, frozen=True, gc=False):
    """Whole lines that show one function, or one of its loops."""

    start: int
    end: int
    dump: Dump
    other_sign: str = ""
    """In a diff, the sign of the lines that are not its own."""

    @property
    def is_loop(self) -> bool:
        return self.dump.form is Form.LOOP

    @property
    def old_side(self) -> "View":
        return View(self.start, self.end, self.dump, "+")

    @property
    def order(self) -> tuple[int, bool]:
        """The old side of a diff comes before the new."""
        return self.start, self.other_sign != "+"

    def lines(self, text: str) -> Iterator[tuple[int, str]]:
        """Yields the start and the text of each. A diff's sign becomes a space."""
        repeats = self.repeats(text)
        return (each for each in self._printed_lines(text) if each[0] not in repeats)

    def repeats(self, text: str) -> dict[int, int]:
        """A loop's dump has an exit block once for each edge that leads there.

        This maps the start of each line that is printed again to that of its first printing.
        """
        repeats: dict[int, int] = {}
        labels: dict[str, int] = {}
        distance = 0
        for start, line in self._printed_lines(text) if self.is_loop else ():
            if line[:1] not in " ;":
                distance = start - labels.setdefault(line, start)
            if distance:
                repeats[start] = start - distance
        return repeats

    def _printed_lines(self, text: str) -> Iterator[tuple[int, str]]:
        start = self.start
        for line in text[start : self.end].split("\n"):
            if not self.other_sign:
                yield start, line
            elif line[:1] != self.other_sign:
                yield start, line and " " + line[1:]
            start += len(line) + 1

    def text(self, text: str) -> str:
        if not self.other_sign:
            return text[self.start : self.end]
        return "\n".join(line[1:] for _, line in self.lines(text))

    def is_machine_code(self, text: str) -> bool:
        return text.find(MACHINE_MARK, self.start, self.start + 2 * len(MACHINE_MARK)) >= 0


def diff_sections(text: str, dump: Dump) -> list[tuple[int, int]]:
    """A module's diff has one for each function, under a divider that does not name it."""
    dividers = list(_DIVIDER.finditer(text, dump.start, dump.end))
    if not dividers:
        return [(dump.start, dump.end)]
    ends = [*(each.start() for each in dividers[1:]), dump.end]
    return [(each.end(), end) for each, end in zip(dividers, ends, strict=True)]


def body_of(text: str) -> str:
    """Gives what a diff shows of a function too: neither its heading nor the order of blocks."""
    lines = (line.strip() for line in _NUMBER.sub("", text).split("\n"))
    code = (e for e in lines if e and not e.startswith(("define ", "; Function Attrs", "}")))
    return "\n".join(sorted(line.partition("; preds")[0].rstrip() for line in code))


def calls_of(function: str) -> tuple[str, ...]:
    """Gives the ways in which a call of the function may start."""
    return f"@{function}(", f'@"{function}"('


class Views:
    def __init__(self, text: str, dumps: Sequence[Dump]) -> None:
        self.text, self.dumps = text, dumps
        self._extents: dict[int, dict[str, tuple[int, int]]] = {}

    def extents(self, dump: Dump) -> dict[str, tuple[int, int]]:
        """Gives the functions that a dump names and shows whole, counting from its start."""
        if dump.form in (Form.NOTHING, Form.LOOP, Form.DIFF) or dump.damage:
            return {}
        if dump.original not in self._extents:
            self._extents[dump.original] = _told_apart(
                _functions(self.text[dump.start : dump.end], dump)
            )
        return self._extents[dump.original]

    @cached
    def names(self) -> dict[str, None]:
        """They are in the order of their first dumps."""
        shown = (name for each in self._distinct for name in self.extents(each))
        units = (e.banner.unit for e in self.dumps if e.form in (Form.DIFF, Form.LOOP))
        loops = ((unit, _LOOP_UNIT.fullmatch(unit)) for unit in units if unit)
        named = (loop[1] if loop else unit for unit, loop in loops)
        return dict.fromkeys([*shown, *(e for e in named if e and e[0] not in "[(")])

    def may_have_namesake(self, function: str) -> bool:
        """Only a dump of the whole module can show that one function has a demangled name."""
        name = function.partition(_NAMESAKE)[0]
        if f"{name}{_NAMESAKE}2" in self.names:
            return True
        return bool(_STRUCTOR.search(name)) and not any(e.has_all_functions for e in self.dumps)

    @cached
    def has_omissions(self) -> bool:
        banners = (each.banner for each in self.dumps)
        return any(e.moment is Moment.START or e.outcome is Outcome.UNCHANGED for e in banners)

    @cached
    def subjects(self) -> list[tuple[str, ...]]:
        """For each dump, the functions that its pass ran on. A module pass has none."""
        subjects: list[tuple[str, ...]] = []
        last: tuple[str, ...] = ()
        for dump in self.dumps:
            subjects.append(own := self._subjects_of(dump, last))
            last = own or last
        return subjects

    def _subjects_of(self, dump: Dump, last: tuple[str, ...]) -> tuple[str, ...]:
        """Before LLVM 18, a loop's function is not named, and is taken to be the last."""
        banner, shown = dump.banner, tuple(self.extents(dump))
        unit = banner.unit
        if unit in self.names:
            return (unit,)
        if unit == WHOLE_MODULE:
            return ()
        if not unit and dump.form in (Form.FUNCTIONS, Form.MACHINE):
            return shown or last
        if unit == "":  # The function has a number in place of a name.
            unnamed = tuple(each for each in shown or self.names if each.isdigit())
            return unnamed if len(unnamed) == 1 else ("",)
        if unit is None:
            is_on_loop = dump.form is Form.LOOP or passes.is_loop_pass(banner.pass_name)
            return last if is_on_loop or dump.start > banner.end else ()
        if loop := _LOOP_UNIT.fullmatch(unit):
            return (loop[1],) if loop[1] else last
        if unit.startswith("("):
            members = tuple(split_list(unit[1:-1]))
            return shown if dump.form is Form.FUNCTIONS and shown else members
        return (unit,)

    @cached
    def misplaced(self) -> list[Dump]:
        """The dumps that show another function than their banners name."""
        return [
            dump
            for dump in self.dumps
            if dump.form in (Form.FUNCTIONS, Form.MACHINE) and dump.banner.unit in self.names
            if (shown := self.extents(dump)) and dump.banner.unit not in shown
        ]

    @cached
    def _places(self) -> dict[str | None, list[int]]:
        places: dict[str | None, list[int]] = {None: []}
        echoes = {
            place
            for place, (first, second) in enumerate(pairwise(self.dumps), 1)
            if first.banner.is_comment and is_echo(first.banner, second.banner)
        }
        for place, (dump, subjects) in enumerate(zip(self.dumps, self.subjects, strict=True)):
            is_manager = dump.form is Form.NOTHING and passes.is_manager(dump.banner.pass_name)
            if place in echoes or is_manager:
                continue
            is_for_all = not subjects or dump.form is Form.MODULE or self._may_reach_others(dump)
            for name in [None] if is_for_all else {*subjects, *self.extents(dump)}:
                places.setdefault(name, []).append(place)
        return places

    def _may_reach_others(self, dump: Dump) -> bool:
        if dump.form is Form.DIFF:
            return bool(
                _DIVIDER.search(self.text, dump.start, dump.start + 100 + len(DIFF_DIVIDER))
            )
        return bool(dump.damage) or passes.changes_callers(dump.banner.pass_name)

    def places_of(self, *functions: str) -> list[int]:
        """Gives, in order, the dumps that may tell of the functions."""
        return sorted({e for name in (None, *functions) for e in self._places.get(name, ())})

    def callers(self, function: str) -> dict[int, set[str]]:
        """Maps the start of each distinct dump to the other functions in it that call this one."""
        found: dict[int, set[str]] = {}
        for call in calls_of(function):
            for dump in self._distinct:
                if self.text.find(call, dump.start, dump.end) >= 0:
                    found.setdefault(dump.start, set()).update(
                        name
                        for name, (start, end) in self.extents(dump).items()
                        if name != function
                        and self.text.find(call, dump.start + start, dump.start + end) >= 0
                    )
        return found

    @cached
    def _distinct(self) -> list[Dump]:
        return [each for each in self.dumps if each.original == each.start]

    def of(self, place: int, function: str) -> View | None:
        dump = self.dumps[place]
        if dump.form is Form.LOOP and not dump.damage:
            return View(dump.start, dump.end, dump) if function in self.subjects[place] else None
        if dump.form is Form.DIFF:
            return self._in_diffs.get((place, function))
        extent = self.extents(dump).get(function)
        return extent and View(dump.start + extent[0], dump.start + extent[1], dump)

    def at(self, place: int, offset: int) -> tuple[str, View] | None:
        """Finds the function of the dump at that offset."""
        views = ((name, self.of(place, name)) for name in self.names)
        return next(((name, e) for name, e in views if e and e.start <= offset < e.end), None)

    @cached
    def _in_diffs(self) -> dict[tuple[int, str], View]:
        """A module's section is of the function that last had the text of its old side."""
        found: dict[tuple[int, str], View] = {}
        bodies: dict[str, int] = {}
        for place, dump in enumerate(self.dumps):
            for name in self.extents(dump) if dump.original == dump.start else ():
                if view := self.of(place, name):
                    bodies[name] = hash(body_of(view.text(self.text)))
            if dump.form is not Form.DIFF:
                continue
            sections, subjects = diff_sections(self.text, dump), self.subjects[place]
            is_of_one = sections == [(dump.start, dump.end)]
            waiting: dict[int, list[str]] = {}
            for name in () if is_of_one else bodies:
                waiting.setdefault(bodies[name], []).append(name)
            for view in (View(*each, dump, "-") for each in sections):
                old, new = view.old_side.text(self.text), view.text(self.text)
                body = hash(body_of(old))
                if fitting := list(subjects[:1]) if is_of_one else waiting.get(body):
                    name = fitting.pop(0)
                    found[place, name] = view
                    bodies[name] = body if old == new else hash(body_of(new))
        return found


def _functions(body: str, dump: Dump) -> Iterator[tuple[str, tuple[int, int]]]:
    if dump.form is Form.MACHINE:
        if head := MACHINE_HEAD.search(body):
            yield printed_name(head[1]), (head.start(), len(body))
        return
    end = 0
    for head in _DEFINE.finditer(text := "\n" + body):
        if head.start() >= end:
            closing = body.find("\n}", head.start())
            end = len(body) if closing < 0 else closing + len("\n}")
            name = head[1] if '"' in head[1] else function_name_at(text, head.start(1)) or head[1]
            yield str(read_name(name)), (head.start(), end)


def _told_apart(functions: Iterable[tuple[str, tuple[int, int]]]) -> dict[str, tuple[int, int]]:
    extents, counts = {}, Counter[str]()
    for name, extent in functions:
        counts[name] += 1
        extents[name if counts[name] == 1 else f"{name}{_NAMESAKE}{counts[name]}"] = extent
    return extents


def is_removed(text: str, line_start: int) -> bool:
    """Takes a line of a dump that is printed as a diff."""
    return text.startswith("-", line_start)
