"""The lines with which LLVM announces a dump, or says why it prints none.

| Printer | Writes |
|---|---|
| `-print-after` | `; *** IR Dump After P on U (invalidated) ***`, with `;` from LLVM 18 |
| `-print-changed` | `*** IR Dump After P on U omitted because no change ***`, `*** IR Pass ...` |
| the legacy manager | `*** IR Dump After Words (id) *** (function: U)`; `#` for machine code |
| `-print-on-crash` | `*** Dump of IR Before Last Pass P Started ***` |
| the machine verifier, `-debug` | no banner, or `# After Some Words` |
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from heapq import merge

from msgspec import Struct

from indexer.languages.ir.names import printed_name

WHOLE_MODULE = "[module]"
"""The unit of a module pass."""
MACHINE_MARK = "# Machine code for function "

_MARKS = "*** IR ", "*** Dump of "
_OWN_PREFIX = re.compile(r"(?:[;#] ?)?\Z")
_BANNER = re.compile(
    r"""\*\*\*[ ](?:IR[ ](?:Dump[ ](?P<moment>At[ ]Start|Before|After)|(?P<deleted>Deleted[ ]After)
                        | (?P<pass>Pass) | Dump)
                  | (?P<crash>Dump[ ]of[ ](?:Module[ ])?IR[ ]Before[ ]Last[ ]Pass))
    (?=[ :\n]|\Z)[ ]?(?P<rest>.*)\n?""",
    re.VERBOSE,
)
_AFTER_STARS = re.compile(r" \(function: (.*)\)| \(loop: .*")
# The new manager prints a class. The legacy one prints a description, and mostly an id.
_CLASS = re.compile(
    r"(?:\(anonymous namespace\)|`anonymous namespace'|[\w:{}-])++(?:<.*?>)?(?= on(?: |$))"
)
_DESCRIBED = re.compile(r"(.*? \([\w.-]*\))(?: on (.*))?")
_VERIFIER_TITLE = re.compile(r"# (?:After |(Before ))(.*)\n")
_MAX_WORDS = 10_000


class Moment(Enum):
    START = auto()
    BEFORE = auto()
    AFTER = auto()
    UNKNOWN = auto()
    """A machine function stands there without a banner."""


class Outcome(Enum):
    PRINTED = auto()
    UNCHANGED = auto()
    FILTERED = auto()
    """The pass ran, and -filter-passes or -filter-print-funcs hides what it did."""
    IGNORED = auto()
    """It is a manager or an adaptor, whose passes have banners of their own."""
    INVALIDATED = auto()
    """The pass has deleted or replaced its loop or its SCC."""
    DELETED = auto()
    CRASHED = auto()


class Banner(Struct, frozen=True, gc=False):
    start: int
    end: int
    moment: Moment
    outcome: Outcome = Outcome.PRINTED
    pass_name: str = ""
    pass_start: int = 0
    unit: str | None = None
    """What the pass ran on: a function, `(an, scc)`, a loop or WHOLE_MODULE, if the banner says."""
    is_legacy: bool = False
    is_comment: bool = False
    """It starts with `;` or `#`, which -print-changed never writes."""
    is_garbled: bool = False
    """Another banner has been written into it."""

    @property
    def is_on_loop(self) -> bool:
        return (self.unit or "").lower().startswith(("loop ", "parallel loop "))


_MOMENTS = {"At Start": Moment.START, "Before": Moment.BEFORE}
_ENDINGS = {
    " omitted because no change": Outcome.UNCHANGED,
    " filtered out": Outcome.FILTERED,
    " (invalidated)": Outcome.INVALIDATED,
}
_ENDINGS_AFTER_PASS = {" ignored": Outcome.IGNORED, " invalidated": Outcome.INVALIDATED}
_ENDINGS_AFTER_CRASH = dict.fromkeys((" Started", " Filtered Out", "Unknown"), Outcome.CRASHED)


def landmarks(text: str) -> Iterator[int]:
    """Yields, in order, the start of whatever may be a banner, with its `;` or `#`."""
    starts = (_starts_of(text, mark) for mark in _MARKS)
    return merge(*starts, _offsets_of(text, MACHINE_MARK))


def _offsets_of(text: str, mark: str) -> Iterator[int]:
    position = 0
    while (found := text.find(mark, position)) >= 0:
        yield found
        position = found + len(mark)


def _starts_of(text: str, mark: str) -> Iterator[int]:
    for found in _offsets_of(text, mark):
        if _BANNER.match(text, found) and (
            own := _OWN_PREFIX.search(text, max(found - 2, 0), found)
        ):
            yield own.start()


def banners_in(text: str) -> Iterator[Banner]:
    """Yields those that start a line."""
    last: Banner | None = None
    for start in landmarks(text):
        if (start and text[start - 1] != "\n") or (last and start < last.end):
            continue
        if not text.startswith(MACHINE_MARK, start):
            yield (last := _banner(text, start))
        elif not (last and start - last.end < len("\n\n") and last.moment is not Moment.UNKNOWN):
            yield (last := _in_place_of_banner(text, start))


def is_echo(first: Banner, second: Banner) -> bool:
    """Given both, -print-after and then -print-changed tell of the same run of a pass."""
    is_same_unit = (
        first.unit == second.unit or first.outcome is second.outcome is Outcome.INVALIDATED
    )
    return (
        first.moment is second.moment is Moment.AFTER
        and first.outcome in (Outcome.PRINTED, Outcome.INVALIDATED)
        and first.pass_name == second.pass_name
        and is_same_unit
        and not second.is_comment
    )


def _in_place_of_banner(text: str, start: int) -> Banner:
    above = text.rfind("\n", 0, max(start - 1, 0)) + 1
    if title := _VERIFIER_TITLE.fullmatch(text, above, start):
        name = "" if title[1] else title[2]
        return Banner(above, start, Moment.UNKNOWN, Outcome.PRINTED, name, title.start(2))
    return Banner(start, start, Moment.UNKNOWN, pass_start=start)


def _banner(text: str, start: int) -> Banner:
    line = _BANNER.match(text, text.index("*", start))
    assert line
    words, stars, behind = line["rest"][:_MAX_WORDS].rpartition("***")
    words = words.removesuffix(" ") if stars else behind.rstrip()
    end = line.end()
    if stars and behind.startswith(("; Function Attrs", "define ")):  # A legacy SCC's follows so.
        end = line.end("rest") - len(behind)
    outcome = Outcome.DELETED if line["deleted"] else Outcome.PRINTED
    endings = _ENDINGS_AFTER_CRASH if line["crash"] else _ENDINGS
    for ending, meaning in (_ENDINGS_AFTER_PASS if line["pass"] else endings).items():
        if words.endswith(ending):
            words, outcome = words.removesuffix(ending), meaning
            break
    name, unit, is_legacy = _pass_and_unit(words)
    if stars and (said := _AFTER_STARS.fullmatch(behind)) and said[1] is not None:
        unit = said[1]
    return Banner(
        start,
        end,
        Moment.BEFORE if line["crash"] else _MOMENTS.get(line["moment"], Moment.AFTER),
        outcome,
        name.strip(": "),
        line.start("rest"),
        unit and printed_name(unit),
        is_legacy,
        is_comment=line.start() > start,
        is_garbled=_MARKS[0] in line["rest"],
    )


def _pass_and_unit(words: str) -> tuple[str, str | None, bool]:
    """Also tells whether the pass is a legacy one. A function may have no name."""
    if found := _CLASS.match(words):
        return found[0], words[found.end() + len(" on ") :], False
    if described := _DESCRIBED.fullmatch(words):
        return described[1].removesuffix(" ()"), described[2], True
    name, on, unit = words.rpartition(" on ")
    return (name, unit, True) if on else (words, None, " " in words and "<" not in words)
