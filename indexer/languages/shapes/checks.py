"""The IR that a test's CHECK lines expect, as a dataflow."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from indexer.dataflow import Dataflow
from indexer.languages.ir.dataflow import dataflow_of
from indexer.languages.lit.patterns import BLOCK
from indexer.languages.lit.test import LitTest
from indexer.languages.shapes import opcodes

# An opcode is told from an assembler's mnemonic by the result before it, or the type after it.
_TYPE = r"(?:i\d+|ptr|void|label|half|bfloat|float|double|fp128|x86_fp80|<\d+ x|<vscale|\{ )"
_INSTRUCTION = (
    rf"[ \t]*+(?:[%\[{{]\S++ = (?:\w*tail )?(?:{'|'.join(opcodes.ALL)})\b|unreachable|fence \w"
    rf"|(?:\w*tail )?(?:call|invoke|ret|br|store|switch|resume) (?:\w+ )*?(?:{_TYPE}|\[\[|%\w+ ))"
)
_SOME_CHECK = re.compile(f":{_INSTRUCTION}")
_LINE = re.compile(rf"{_INSTRUCTION}|[ \t]*+(?:to label |i\d+ \S+, label |\]$)")
_FUNCTION_HEAD = re.compile(r"[ \t]*+define\b")
_NEW_FUNCTION = "define @f()\n"
_WITH_SIGIL = re.compile(rf"([%@!#]?(?:{BLOCK.pattern}))")
_VARIABLE = re.compile(r"([%@!#]?)\[\[#?([^:]*)(?::|\]\]$)")


def checked_dataflow(text: str) -> Dataflow | None:
    """Each prefix is read by itself, and each `-LABEL` starts a function."""
    if "RUN:" not in text or not _SOME_CHECK.search(text):
        return None
    test, extents = LitTest(text), defaultdict(list)
    for each in test.directives:
        if each.suffix == "LABEL" or _FUNCTION_HEAD.match(text, each.pattern_start, each.end):
            extents[each.prefix].append((each.start, each.start))
        elif each.suffix != "NOT" and _LINE.match(text, each.pattern_start, each.end):
            extents[each.prefix].append((each.pattern_start, each.end))
    enabled = [e for e in extents if e in test.prefixes or not test.knows_all_prefixes]
    kept = [extent for prefix in enabled for extent in [(0, 0), *extents[prefix]]]
    lines = [f"{text[start:end]}\n" if start < end else _NEW_FUNCTION for start, end in kept]
    written, rewritten = _rewritten("".join(lines))
    if not (flow := dataflow_of("".join(rewritten))):
        return None
    line_starts = np.array([start for start, _ in kept])
    return flow.moved(
        lambda at: _moved(_moved(at, rewritten, _starts(written)), lines, line_starts)
    )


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
