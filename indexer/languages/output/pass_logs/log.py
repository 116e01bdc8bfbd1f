"""A pass log, read in two steps: its carrier is taken off, and then its dumps are found.

Every offset in this package is one of the text without its carrier.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from indexer.caching import cached
from indexer.languages.ir.modules import ENTITY, Module, Nature
from indexer.languages.lit.parts import split_parts
from indexer.languages.output.carriers import Printing, take_off
from indexer.languages.output.carriers.carried import Carried
from indexer.languages.output.pass_logs.banners import Moment, banners_in, landmarks
from indexer.languages.output.pass_logs.coverage import Coverage, coverage_of
from indexer.languages.output.pass_logs.dumps import (
    IR_FORMS,
    IR_LINE,
    Damage,
    Dump,
    Form,
    read_dumps,
)
from indexer.languages.output.pass_logs.views import Views

TITLE = "; Optimize ran "
"""It starts the first line of a log that LLXR has made."""

_PRINTING = Printing(
    landmarks,
    re.compile(
        rf"""{IR_LINE.pattern} | \*\*\*[ ] | \#[ ] | bb\.\d | \d+B\t | [-+](?:[ ]{{2}}|$)
        | [ ]{{2}}[A-Z] | Function[ ]Live[ ]Ins: | Frame[ ]Objects: | [ ]\(loop:""",
        re.VERBOSE,
    ),
    re.compile(
        r"  [%$#\w]|\*\*\* |Machine code|define |declare | = |; [pLE]|[}:\]]$", re.MULTILINE
    ),
)
# lit's own log says "RUN: at line", and may well hold dumps.
_RUN_LINE = re.compile(r"^[ \t]*+(?:[;#]++|//)[ \t]*+RUN:(?! at line)", re.MULTILINE)
_MODULE_ID = re.compile(r"; ModuleID = .*")
_OPENING_PASSES = 3
"""Where a log's first so many passes come again, another compilation has begun."""


class PassLog:
    def __init__(
        self, carried: Carried, coverage: Coverage | None = None, starts: Sequence[int] = ()
    ) -> None:
        """The coverage may be known from elsewhere, and so may the offsets of compilations."""
        self._starts = starts
        self.carried, self.text, self._coverage = carried, carried.text, coverage
        self.dumps = read_dumps(self.text)

    @cached
    def views(self) -> Views:
        return Views(self.text, self.dumps)

    @cached
    def coverage(self) -> Coverage:
        return self._coverage or coverage_of(self.text, self.dumps)

    @cached
    def lists_unchanged(self) -> bool:
        """It is of -print-changed, and has a banner for each pass that changed nothing too."""
        return self.coverage is Coverage.EVERY_PASS and self.views.has_omissions

    @cached
    def may_hide_passes(self) -> bool:
        """Nothing says that it has every pass, and no dump before a pass would reveal another."""
        moments = {each.banner.moment for each in self.dumps}
        return self.coverage is Coverage.UNKNOWN and not {Moment.BEFORE, Moment.AFTER} <= moments

    @property
    def title(self) -> str | None:
        """Tells which LLVM has made it, and for what target, if that was Optimize."""
        first_line = self.text[:1000].partition("\n")[0]
        return first_line.removeprefix("; ") if first_line.startswith(TITLE) else None

    @cached
    def interleaving(self) -> Dump | None:
        """The first dump into which another thread or process has written."""
        broken = [each for each in self.dumps[:-1] if each.damage]
        mixed = (each for each in self.dumps if each.damage is Damage.MIXED)
        is_often_broken = len(broken) > max(2, len(self.dumps) // 20)
        found = [*mixed, *self.views.misplaced[:1], *(broken[:1] if is_often_broken else ())]
        return min(found, key=lambda dump: dump.start, default=None)

    @property
    def problem(self) -> str | None:
        if self.interleaving:
            return "the output of several threads or processes is interleaved in it"
        if any(each.damage for each in self.dumps[:-1]):
            return "other output breaks into a dump"
        return "its last dump is cut short" if self.dumps[-1].damage else None

    @cached
    def compilations(self) -> list[int]:
        """The place of the first dump of each after the first. A build's log has many."""
        starts = {n for n, each in enumerate(self.dumps) if each.banner.moment is Moment.START}
        starts.update(self.place_of_dump(each) or 0 for each in self._starts)
        modules = ((n, each) for n, each in enumerate(self.dumps) if each.form is Form.MODULE)
        ids = [(n, id[0]) for n, each in modules if (id := _MODULE_ID.match(self.text, each.start))]
        starts.update(place for (_, last), (place, id) in pairwise(ids) if id != last)
        if self.coverage is Coverage.EVERY_PASS and not self.views.subjects[0]:
            names = [(each.banner.moment, each.banner.pass_name) for each in self.dumps]
            opening = names[:_OPENING_PASSES]
            starts.update(n for n in range(len(names)) if names[n : n + len(opening)] == opening)
        return sorted(starts - {0})

    def compilation_of(self, place: int) -> range:
        """Gives the places of its dumps."""
        starts = self.compilations
        number = bisect_right(starts, place)
        stop = starts[number] if number < len(starts) else len(self.dumps)
        return range(starts[number - 1] if number else 0, stop)

    def place_of_dump(self, offset: int) -> int | None:
        """Finds the last banner that starts at the offset, or above it."""
        place = bisect_right(self.dumps, offset, key=lambda dump: dump.banner.start)
        return place - 1 if place else None

    @cached
    def preamble(self) -> Module | None:
        """The IR that stands before the first banner."""
        first = self.dumps[0].banner.start
        return Module(0, first, Nature.DUMP) if ENTITY.search(self.text, 0, first) else None

    @cached
    def modules_in_file(self) -> Sequence[Module]:
        """Dumps that hold no plain IR are left out."""
        modules = [module_of(each) for each in self.dumps if each.form in IR_FORMS]
        return [
            Module(*self.carried.extent_of(each.start, each.end), each.nature, each.title)
            for each in ([self.preamble] if self.preamble else []) + modules
        ]


@cached
def passes_in(log: PassLog, places: range) -> set[str]:
    return {log.dumps[place].banner.pass_name for place in places}


def module_of(dump: Dump) -> Module:
    return Module(dump.start, dump.end, Nature.DUMP, dump.banner.pass_name)


def is_log(text: str) -> bool:
    return _as_printed(text) is not None


def read_log(text: str) -> PassLog | None:
    carried = _as_printed(text)
    return PassLog(carried) if carried and not split_parts(text) else None


def _as_printed(text: str) -> Carried | None:
    """A test is often cut from a log with its banner, which is then a mere comment."""
    if next(landmarks(text), None) is None or ("RUN:" in text and _RUN_LINE.search(text)):
        return None
    carried = take_off(text, _PRINTING)
    return carried if next(banners_in(carried.text), None) else None
