"""Gives the written tokens the meanings that they have got in expansions."""

from collections.abc import Hashable, Iterable
from enum import IntEnum, auto

from msgspec import Struct

from indexer.languages.cpp.read.recorder import Recorder
from indexer.model.records import Role


class Claim(IntEnum):
    """What a token is to a name. The first of these decides what a click on it leads to."""

    SPELLS_DECLARED = auto()
    SPELLS_USED = auto()
    PIECE_OF_DECLARED = auto()
    """It only leads to the symbol, whose site is at the start of the macro's use."""
    PIECE_OF_USED = auto()
    NONE = auto()
    """The token is the macro's own name, which keeps its link."""


class Mark(Struct, frozen=True, gc=False):
    offset: int
    claim: Claim
    target: int
    role: int
    identity: Hashable
    """Of a token's marks with the same identity, only the first counts."""


def apply_marks(recorder: Recorder, marks: Iterable[Mark], candidates: Iterable[int]) -> None:
    """The marked tokens are among the candidates. Each further mark becomes an empty span."""
    tokens = recorder.tokens
    token_at = {
        tokens.starts[i]: i for i in candidates if tokens.words[i] and i not in tokens.use_ends
    }
    claimed, seen = set(), set()
    for mark in sorted(marks, key=lambda mark: mark.claim):
        if (i := token_at.get(mark.offset)) is None or (i, mark.identity) in seen:
            continue
        seen.add((i, mark.identity))
        if mark.claim is not Claim.NONE and i not in claimed:
            claimed.add(i)
            recorder.mark(i, mark.target, mark.role)
        elif mark.role != Role.TEXT:
            recorder.extra_spans.append((i, mark.target, mark.role))
