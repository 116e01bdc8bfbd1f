"""Where a log shows each function."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec import Struct

from indexer.caching import cached
from indexer.languages.ir.dumps import DIFF_DIVIDER, Dump, Form, Moment
from indexer.languages.ir.names import read_name

MACHINE_HEAD = re.compile(r"(?:^|(?<=^.))# Machine code for function (.+?): .*", re.MULTILINE)

_DEFINE = re.compile(r'\n(?:; Function Attrs: .*\n)?define [^@\n]*+@([-\w$.]++|"[^"\n]*+")')
_DIVIDER = re.compile(rf"^{re.escape(DIFF_DIVIDER)}.*\n", re.MULTILINE)
_LOOP_UNIT = re.compile(r"loop .*? in function (.*)")
_MODULE_ID = re.compile(r"; ModuleID = .*")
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

    def lines(self, text: str) -> Iterator[tuple[int, str]]:
        """Yields the start and the text of each. A diff's sign becomes a space."""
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
        return bool(MACHINE_HEAD.search(text, self.start, self.start + 4000))


def diff_sections(text: str, dump: Dump) -> list[tuple[int, int]]:
    """A module's diff has one for each function, under a divider that does not name it."""
    dividers = list(_DIVIDER.finditer(text, dump.start, dump.end))
    if not dividers:
        return [(dump.start, dump.end)]
    ends = [*(each.start() for each in dividers[1:]), dump.end]
    return [(each.end(), end) for each, end in zip(dividers, ends, strict=True)]


class Views:
    def __init__(self, text: str, dumps: Sequence[Dump]) -> None:
        self.text, self.dumps = text, dumps
        self._extents: dict[int, dict[str, tuple[int, int]]] = {}

    def extents(self, dump: Dump) -> dict[str, tuple[int, int]]:
        """Gives the functions that a dump names and shows whole, counting from its start."""
        if dump.form in (Form.NOTHING, Form.LOOP, Form.DIFF) or dump.is_cut:
            return {}
        if dump.original not in self._extents:
            self._extents[dump.original] = dict(_functions(self.text[dump.start : dump.end], dump))
        return self._extents[dump.original]

    @cached
    def names(self) -> dict[str, None]:
        """They are in the order of their first dumps."""
        shown = (name for each in self._distinct for name in self.extents(each))
        compared = (e.banner.unit for e in self.dumps if e.form is Form.DIFF)
        return dict.fromkeys(
            [*shown, *(e for e in compared if not e.startswith(("[", "(", "loop ")))]
        )

    @cached
    def subjects(self) -> list[tuple[str, ...]]:
        """For each dump, the functions that its pass ran on. A module pass has none."""
        subjects: list[tuple[str, ...]] = []
        last: tuple[str, ...] = ()
        for dump in self.dumps:
            unit, own = dump.banner.unit, last  # Before LLVM 18, a loop's function is not named.
            if unit in self.names:
                own = (unit,)
            elif loop := _LOOP_UNIT.fullmatch(unit):
                own = (loop[1],)
            elif unit.startswith("("):
                own = tuple(unit[1:-1].split(", "))
            elif unit.startswith("[") or (not unit and dump.form is Form.MODULE):
                own = ()
            elif not unit and dump.form in (Form.FUNCTIONS, Form.MACHINE):
                own = tuple(self.extents(dump))
            subjects.append(own)
            last = own or last
        return subjects

    @cached
    def _places(self) -> dict[str | None, list[int]]:
        places: dict[str | None, list[int]] = {None: []}
        for place, (dump, subjects) in enumerate(zip(self.dumps, self.subjects, strict=True)):
            is_for_all = not subjects or dump.form in (Form.MODULE, Form.DIFF)
            for name in [None] if is_for_all else {*subjects, *self.extents(dump)}:
                places.setdefault(name, []).append(place)
        return places

    def places_of(self, *functions: str) -> list[int]:
        """Gives, in order, the dumps that may tell of the functions."""
        return sorted({e for name in (None, *functions) for e in self._places.get(name, ())})

    def callers(self, function: str) -> dict[int, set[str]]:
        """Maps the start of each distinct dump to the other functions in it that name this one."""
        found: dict[int, set[str]] = {}
        call = f"@{function}("
        for dump in self._distinct:
            if self.text.find(call, dump.start, dump.end) >= 0:
                found[dump.start] = {
                    name
                    for name, (start, end) in self.extents(dump).items()
                    if name != function
                    and self.text.find(call, dump.start + start, dump.start + end) >= 0
                }
        return found

    @cached
    def _distinct(self) -> list[Dump]:
        return [each for each in self.dumps if each.original == each.start]

    def of(self, place: int, function: str) -> View | None:
        dump = self.dumps[place]
        if dump.form is Form.LOOP:
            return View(dump.start, dump.end, dump) if function in self.subjects[place] else None
        if dump.form is Form.DIFF:
            return self._in_diffs.get((place, function))
        extent = self.extents(dump).get(function)
        return extent and View(dump.start + extent[0], dump.start + extent[1], dump)

    @cached
    def compilations(self) -> list[int]:
        """The place of the first dump of each module after the first. A build's log has many."""
        modules = ((n, each) for n, each in enumerate(self.dumps) if each.form is Form.MODULE)
        named = [
            (n, id[0]) for n, each in modules if (id := _MODULE_ID.match(self.text, each.start))
        ]
        return [place for (_, last), (place, id) in pairwise(named) if id != last]

    @cached
    def moments(self) -> set[Moment]:
        return {each.banner.moment for each in self.dumps}

    def function_at(self, place: int, offset: int) -> str | None:
        views = ((name, self.of(place, name)) for name in self.names)
        return next((name for name, e in views if e and e.start <= offset < e.end), None)

    @cached
    def _in_diffs(self) -> dict[tuple[int, str], View]:
        """A section is of the function that last had the text of its old side."""
        found: dict[tuple[int, str], View] = {}
        bodies: dict[str, int] = {}
        for place, dump in enumerate(self.dumps):
            for name in self.extents(dump) if dump.original == dump.start else ():
                if view := self.of(place, name):
                    bodies[name] = self._body(view)
            if dump.form is not Form.DIFF:
                continue
            sections, subjects = diff_sections(self.text, dump), self.subjects[place]
            waiting: dict[int, list[str]] = {}
            for name in bodies if sections[1:] or len(subjects) != 1 else ():
                waiting.setdefault(bodies[name], []).append(name)
            for view in (View(*each, dump, "-") for each in sections):
                if (
                    fitting := waiting.get(self._body(view.old_side))
                    if waiting
                    else [*subjects[:1]]
                ):
                    name = fitting.pop(0)
                    found[place, name], bodies[name] = view, self._body(view)
        return found

    def _body(self, view: View) -> int:
        lines = (line.strip() for _, line in view.lines(self.text))
        code = (e for e in lines if e and not e.startswith(("define ", "; Function Attrs", "}")))
        return hash(_NUMBER.sub("", "\n".join(code)))


def _functions(body: str, dump: Dump) -> Iterator[tuple[str, tuple[int, int]]]:
    if dump.form is Form.MACHINE:
        if head := MACHINE_HEAD.search(body):
            yield head[1], (head.start(), len(body))
        return
    end = 0
    for head in _DEFINE.finditer("\n" + body):
        if head.start() >= end:
            closing = body.find("\n}", head.start())
            end = len(body) if closing < 0 else closing + len("\n}")
            yield str(read_name(head[1])), (head.start(), end)


def is_removed(text: str, line_start: int) -> bool:
    """Takes a line of a dump that is printed as a diff."""
    return text.startswith("-", line_start)
