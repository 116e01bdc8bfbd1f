"""Turns parts of a module off, and moves nothing else."""

import re
from collections.abc import Sequence

from indexer.languages.ir.entities import Entity

_NO_BODY = "unreachable"
_NOT_A_BREAK = re.compile(r"[^\n]")
_INTRINSIC = re.compile(r'(?<=@)llvm\.[\w.$-]+|(?<=@")llvm\.[^"]+')


def without(text: str, functions: Sequence[Entity]) -> str:
    """Gives the file's text with these bodies emptied, and these intrinsics made ordinary.

    Everything else keeps its offset.
    """
    pieces: list[str] = []
    position = 0
    for function in sorted(functions, key=lambda each: each.start):
        if blocks := function.blocks:
            start, end = blocks[0].start, blocks[-1].end
            if end - start >= len(_NO_BODY):
                blanks = _NOT_A_BREAK.sub(" ", text[start + len(_NO_BODY) : end])
                pieces += text[position:start], _NO_BODY, blanks
                position = end
    names = {each.name for each in functions if not each.blocks}
    emptied = "".join(pieces) + text[position:]
    return _INTRINSIC.sub(lambda name: "x" + name[0][1:] if name[0] in names else name[0], emptied)
