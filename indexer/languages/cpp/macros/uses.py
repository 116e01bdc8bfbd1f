"""The stretches of text that are read as other tokens than they spell."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from indexer.languages.cpp.macros.definitions import Macro, Token
from indexer.languages.cpp.read.tokens import NAME


class Use(Struct, frozen=True, gc=False):
    """A macro's use with its expansion, or a fragment's own tokens between two uses."""

    fragment: str
    """The path of the fragment that it stands in, or nothing for the file that is analyzed."""
    start: int
    end: int
    tokens: list[Token]


def use_end(macro: Macro, i: int, words: Sequence[str], closers: Mapping[int, int]) -> int | None:
    """Gives the index after the use at token i, or None if the macro's arguments are missing."""
    is_called = i + 1 in closers and words[i + 1] == "("
    if macro.parameters is not None:
        return closers[i + 1] + 1 if is_called else None
    may_call_another = is_called and macro.parts and macro.parts[-1].token.kind == NAME
    return closers[i + 1] + 1 if may_call_another else i + 1
