"""The layout of a pass log: what is printed under each banner, and where other output resumes."""

import re
from enum import Enum, auto

from msgspec import Struct

from indexer.languages.output.pass_logs.banners import (
    MACHINE_MARK,
    WHOLE_MODULE,
    Banner,
    Moment,
    Outcome,
    banners_in,
)

DIFF_DIVIDER = "*** IR for function "

# The label of an inlined function's exit has that function's name, which c++filt demangles.
_LABEL = r"""(?:(?:[-\w$.]++|"[^"\n]*+"|<badref>):[ \t]*+(?:;|\n|\Z)
    | \w[^;\n]*+(?<=[ ]);[ ](?:preds[ ]=|No[ ]predecessors))"""
# c++filt drops the `$` of a comdat.
_AT_TOP = r"""[@%!^$]\S.*?[ ]=[ ] | (?:define|declare|attributes|target|module)[ ]
    | source_filename[ ] | uselistorder | \S.*?[ ]=[ ]comdat[ ]"""
# No instruction starts as the lines of -debug-pass-manager do, or those of clang's excerpts.
IR_LINE = re.compile(
    rf"""(?:[ ]{{2}}|\t)[ \t]*+(?![A-Z]|\d*+[ ]?\|) | [ \t]*+(?:\n|\Z) | ; | [{{}}][ ]*+(?:;|\n|\Z)
    | {_AT_TOP} | {_LABEL}""",
    re.VERBOSE,
)
"""It matches at the start of each line that LLVM prints of IR."""

_NOT_IR = re.compile(rf"\n(?!{IR_LINE.pattern})", re.VERBOSE)
_LOOP_HEAD = re.compile(r" \(loop: .*\)\n")
_COMMENTS = re.compile(r"(?:[ \t]*+(?:;[^\n]*+)?\n)*+")
_MORE_IR = re.compile(r"^(?:define |declare |[@%!]\S++ = |\}$|  %\S+ = )", re.MULTILINE)
_CODE_FURTHER_DOWN = re.compile(rf"^.?(?:define |  %\S+ = |  br |{MACHINE_MARK})", re.MULTILINE)
_MORE_OF_LOOP = re.compile(rf"\n?(?:[ ]{{2}}[%a-z]|;[ ](?:Loop:|Exit)|{_LABEL})", re.VERBOSE)
_MACHINE = re.compile(rf"\n*+{MACHINE_MARK}")
_MACHINE_END = re.compile(r"\n# End machine code for function [^\n]*+\n?")
_NOT_MACHINE = re.compile(r"\n(?![\s;#%A-Z]|\d+B\t|bb\.|save |restore |\Z)")
_MORE_OF_DIFF = re.compile(r"^[-+ ]  (?:%\S+ = |br |ret )", re.MULTILINE)
_DIFF = re.compile(
    rf"""(?:[ ]?\n)*+(?:{re.escape(DIFF_DIVIDER)}
    | [-+]\n | [-+ ](?:[ ]{{2}}[^\sA-Z]|{_LABEL}|{re.escape(MACHINE_MARK)}))""",
    re.VERBOSE,
)
_NOT_DIFF = re.compile(
    rf"\n(?![-+\n]| (?! *+(?:Running|Invalidating|Clearing) )|{re.escape(DIFF_DIVIDER)})"
)
_HAS_CODE = Outcome.PRINTED, Outcome.INVALIDATED, Outcome.CRASHED


class Form(Enum):
    NOTHING = auto()
    MODULE = auto()
    FUNCTIONS = auto()
    LOOP = auto()
    MACHINE = auto()
    DIFF = auto()


IR_FORMS = Form.MODULE, Form.FUNCTIONS, Form.LOOP


class Damage(Enum):
    CUT = auto()
    """The log ends inside the dump, or other output breaks into it."""
    MIXED = auto()
    """It has parts of two dumps, as when threads write at once."""


class Dump(Struct, frozen=True, gc=False):
    """A banner, and the whole lines of code under it, without any other output that follows."""

    banner: Banner
    start: int
    end: int
    form: Form
    original: int
    """The start of the first dump that has the same text. It may be its own."""
    damage: Damage | None = None

    @property
    def has_all_functions(self) -> bool:
        """With -filter-print-funcs, a module pass prints just those that it lets through."""
        is_filtered = self.form is Form.FUNCTIONS and self.banner.unit == WHOLE_MODULE
        return (self.form is Form.MODULE or is_filtered) and not self.damage


def read_dumps(text: str) -> list[Dump]:
    """Takes a text without its carrier. Each distinct dump is read once."""
    banners = list(banners_in(text))
    read: dict[int, tuple[Form, int, Damage | None, int]] = {}
    originals: dict[int, int] = {}
    dumps = []
    for banner, stop in zip(banners, [*(e.start for e in banners[1:]), len(text)], strict=False):
        head = _LOOP_HEAD.match(text, banner.end, stop)
        start = head.end() if head else banner.end
        printed = text[start:stop] if banner.outcome in _HAS_CODE else ""
        if hash(printed) not in read:
            form, length = _measure(printed)
            original = originals.setdefault(hash(printed[:length]), start)
            read[hash(printed)] = form, length, _damage(printed, form, length), original
        form, length, damage, original = read[hash(printed)]
        if len(banners) == 1 and form in IR_FORMS and banner.moment is Moment.AFTER:
            # It is a module that someone has left a banner on, and may have edited.
            length, damage = len(printed) if _MORE_IR.search(printed, length) else length, None
        damage = Damage.MIXED if banner.is_garbled else damage
        dumps.append(Dump(banner, start, start + length, form, original, damage))
    return dumps


def _measure(printed: str) -> tuple[Form, int]:
    """Gives the form of the code at the start of the text, and its length."""
    if _MACHINE.match(printed):
        last = _MACHINE_END.search(printed)
        return Form.MACHINE, last.end() if last else len(printed)
    is_diff = bool(_DIFF.match(printed))
    other = (_NOT_DIFF if is_diff else _NOT_IR).search("\n" + printed)
    length = other.start() if other else len(printed)
    comments = _COMMENTS.match(printed, 0, length)
    if not comments or comments.end() == length:
        return Form.NOTHING, 0
    if is_diff:
        return Form.DIFF, length
    if "; ModuleID = " in comments[0] or printed.startswith("source_filename = ", comments.end()):
        return Form.MODULE, length
    is_loop = "; Preheader:" in comments[0] or "; Loop:" in comments[0]
    starts_with_block = printed.startswith("\n") and re.match(
        _LABEL, printed[comments.end() :][:999], re.VERBOSE
    )
    return Form.LOOP if is_loop or starts_with_block else Form.FUNCTIONS, length


def _damage(printed: str, form: Form, length: int) -> Damage | None:
    if form is Form.MACHINE:
        is_whole = _MACHINE_END.search(printed) and not _NOT_MACHINE.search(printed, 0, length)
        return None if is_whole else Damage.CUT
    if form is Form.DIFF:
        return Damage.CUT if _MORE_OF_DIFF.search(printed, length) else None
    if form is Form.NOTHING:  # Other output may have come between a banner and its code.
        return Damage.CUT if _CODE_FURTHER_DOWN.search(printed) else None
    if form not in IR_FORMS:
        return None
    code = "\n" + printed[:length]
    opened, closed = code.count("\ndefine "), code.count("\n}") + code.count(" }\n\ndefine ")
    if code.count("\n; ModuleID = ") > 1 or opened > closed + 1:
        return Damage.MIXED
    is_open = code.rfind("\ndefine ") > code.rfind("\n}") and not code.rstrip().endswith("}")
    lacks_line_end = form is not Form.FUNCTIONS and not code.endswith("\n")
    going_on = _MORE_OF_LOOP if form is Form.LOOP else _MORE_IR
    is_broken_into = going_on.match(printed, printed.find("\n", length) + 1 or len(printed))
    has_lost_some = form is Form.MODULE and "\ndefine " in printed[length:]
    return Damage.CUT if is_open or lacks_line_end or is_broken_into or has_lost_some else None
