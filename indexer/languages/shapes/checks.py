"""The IR that a test's CHECK lines expect, as a dataflow."""

import re
from collections.abc import Sequence
from itertools import count, groupby

import numpy as np
from numpy.typing import NDArray

from indexer.languages.ir.dataflow import dataflow_of
from indexer.languages.lit.patterns import BLOCK
from indexer.languages.lit.test import LitTest
from indexer.languages.shapes import opcodes
from indexer.model.dataflow import Dataflow

MAX_GROUPS = 100
"""The most distinct sets of prefixes that are read in one test."""

_OPCODE = rf"(?:\w*tail )?(?:{'|'.join(sorted(opcodes.ALL))})\b(?!\()"
_FLAG = "|".join(sorted(set[str]().union(*opcodes.FLAGS.values(), *opcodes.PREDICATES.values())))
_RESULT = rf"[%\[{{]\S{{1,200}}+[ \t]++=[ \t]*+{_OPCODE}"
_NO_RESULT = rf"(?:\w*tail )?(?:{'|'.join(opcodes.MAY_LACK_RESULT)})\b"
_TYPE = (
    r"i\d+\b|(?<!word )(?<!byte )ptr\b|void\b|label |b?float|half|double|fp128|x86_fp80"
    r"|[<\[]\d+ x|<vscale"
)
_UNNAMED = rf"{_OPCODE}(?:[ \t]++(?:{_FLAG})\b)*+[ \t]*+"
"""The start of an instruction whose result the check leaves out."""
_LEAD = r"[ \t]*+(?:\{\{[^}\n]{0,80}\}\}[ \t]*+(?=[a-z=]))?(?:=[ \t]*+)?"
"""What may precede an instruction, and is no part of it."""
# An opcode is told from an assembler's mnemonic by the result before it, or the type after it.
_SURELY_IR = (
    rf"{_LEAD}(?:{_RESULT}|unreachable|{_UNNAMED}(?<=\s)(?:{_TYPE})|define .{{0,200}}@|@[\w.]+\("
    rf"|{_NO_RESULT} (?:\w+ ){{0,9}}?(?:{_TYPE}|<?\{{ |%[\w.]+ ))"
)
_SOME_CHECK, _SURE_LINE = re.compile(f":{_SURELY_IR}"), re.compile(_SURELY_IR)
_LINE = re.compile(
    rf"{_LEAD}({_RESULT}|{_NO_RESULT}|{_UNNAMED}(?:{_TYPE}|[%{{\[<]|$)"
    r"|to label |i\d+ \S+, label |\]$)"
)
_FUNCTION_HEAD = re.compile(r"[ \t]*+define\b")
_NEW_FUNCTION = "define @f()\n"
_WITH_SIGIL = re.compile(rf"([%@!#]?(?:{BLOCK.pattern}))")
_VARIABLE = re.compile(r"([%@!#]?)\[\[#?([^:]*)(?::|\]\]$)")


Extent = tuple[int, int]


def checked_dataflow(text: str) -> Dataflow | None:
    if "RUN:" not in text or not _SOME_CHECK.search(text):
        return None
    kept = [extent for body in _bodies(LitTest(text)) for extent in [(0, 0), *body]]
    lines = [f"{text[start:end]}\n" if start < end else _NEW_FUNCTION for start, end in kept]
    written, rewritten = _rewritten("".join(lines))
    if not (flow := dataflow_of("".join(rewritten))):
        return None
    line_starts = np.array([start for start, _ in kept])
    return flow.moved(
        lambda at: _moved(_moved(at, rewritten, _starts(written)), lines, line_starts)
    )


def _bodies(test: LitTest) -> list[tuple[Extent, ...]]:
    """Gives the distinct runs of lines that the calls of FileCheck have for one function."""
    text, directives = test.text, [each for each in test.directives if each.suffix != "NOT"]
    of_ir = {e.prefix for e in directives if _SURE_LINE.match(text, e.pattern_start, e.end)}
    lines: list[tuple[str, Extent | None]] = []
    for each in directives:
        if each.suffix == "LABEL" or _FUNCTION_HEAD.match(text, each.pattern_start, each.end):
            lines.append((each.prefix, None))
        elif each.prefix in of_ir and (line := _LINE.match(text, each.pattern_start, each.end)):
            lines.append((each.prefix, (line.start(1), each.end)))
    unknown = set() if test.knows_all_prefixes else of_ir - test.prefixes
    groups = [
        *map(frozenset, test.prefix_groups),
        *(frozenset({e, "CHECK"}) for e in sorted(unknown)),
    ]
    bodies: dict[tuple[Extent, ...], None] = {}
    for group in list(dict.fromkeys(each for each in groups if each & of_ir))[:MAX_GROUPS]:
        own = (extent for prefix, extent in lines if prefix in group)
        bodies.update(
            (tuple(filter(None, run)), None) for is_code, run in groupby(own, bool) if is_code
        )
    return list(bodies)


def as_plain_ir(text: str) -> str:
    return "".join(_rewritten(text)[1])


def _rewritten(text: str) -> tuple[list[str], list[str]]:
    """Cuts the text at FileCheck's blocks. Gives the pieces, and the same with names for those."""
    parts, step = _WITH_SIGIL.split(text), _WITH_SIGIL.groups + 1
    pieces = [""] * (2 * (len(parts) // step) + 1)
    pieces[::2], pieces[1::2] = parts[::step], parts[1::step]
    rewritten, fresh, names = pieces.copy(), count(), dict[str, str]()
    for place in range(1, len(pieces), 2):
        block = pieces[place]
        if block[-1] == "]":
            rewritten[place] = names.get(block) or names.setdefault(block, _name_of(block))
        elif block[0] != "{" or _is_operand(pieces[place - 1], pieces[place + 1]):
            rewritten[place] = f"{block[0].replace('{', '%')}.{next(fresh)}"
        else:
            rewritten[place] = ""
    return pieces, rewritten


def _name_of(block: str) -> str:
    variable = _VARIABLE.match(block)
    sigil, name = variable.groups() if variable else ("", "")
    return (sigil or "%") + (re.sub(r"\W", ".", name) or "_")


def _is_operand(before: str, after: str) -> bool:
    """A regex that fills the place of a value stands for one. Any other is dropped."""
    return before.endswith((" ", "(")) and after.startswith((",", ")", "\n", " to ", " = "))


def _starts(pieces: Sequence[str]) -> NDArray[np.int64]:
    lengths: NDArray[np.int64] = np.fromiter(map(len, pieces), np.int64, len(pieces))
    return np.concatenate(([0], lengths[:-1].cumsum()))


def _moved(
    offsets: NDArray[np.int64], pieces: Sequence[str], origins: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Takes offsets in the joined pieces, and where each piece came from."""
    starts = _starts(pieces)
    piece = starts.searchsorted(offsets, "right") - 1
    moved: NDArray[np.int64] = origins[piece] + offsets - starts[piece]
    return moved
