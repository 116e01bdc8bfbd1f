"""Which lines of a step only seem to have changed, since what they name cannot be told apart.

A log does not say which half of a split block is the old one, or which of two equal values
without names was hoisted. A line that uses those may well be untouched, and means the same anyway.
"""

from collections.abc import Iterator
from functools import cache

from indexer.languages.output.pass_logs.lines import LABEL, Line
from indexer.languages.output.pass_logs.pairing import Pairing

MAX_DEPTH = 4
"""Two values are compared so far down their operands."""


class Reshaping:
    def __init__(self, pairing: Pairing) -> None:
        self._pairing = pairing
        self._may_be_one = cache(self._judge)
        blocks = ((old.block, new.block) for new, old in pairing.earlier.items())
        self._sharing = dict.fromkeys(
            (old, new)
            for old, new in blocks
            if old and new and (old not in pairing.later or new not in pairing.earlier)
        )
        """An old and a new block with an instruction in common, of which one has no partner."""
        gone_calls = (e for e in pairing.old if e.is_call and e not in pairing.later)
        self._cut_at_call = {call.block for call in gone_calls}
        self._forking = {e.block for e in pairing.new if e.opcode == "br" and e.operands[1:]}

    def untouched(self) -> Iterator[tuple[Line, Line]]:
        """Yields the old and the new form of each line that differs in nothing else."""
        for new, old in self._pairing.earlier.items():
            if self._read_alike(old, new, MAX_DEPTH):
                yield old, new

    def split_off(self) -> Iterator[tuple[Line, Line]]:
        """Yields the label of each numbered block that was split, with that of a part of it."""
        parts = ((old, new) for old, new in self._sharing if new not in self._pairing.earlier)
        return ((old, new) for old, new in parts if old.is_numbered and new.is_numbered)

    def _read_alike(self, old: Line, new: Line, depth: int) -> bool:
        operands = zip(old.operands, new.operands, strict=False)
        return old.shape == new.shape and all(self._may_be_one(*e, depth) for e in operands)

    def _judge(self, old: Line | str, new: Line | str, depth: int) -> bool:
        pairing = self._pairing
        if pairing.token(new) == old:
            return True
        if not (isinstance(old, Line) and isinstance(new, Line) and depth):
            return False
        if old.opcode == new.opcode == LABEL:
            return (old, new) in self._sharing or self._is_new_head(old, new)
        if not (old.is_numbered and new.is_numbered):
            return old.name == new.name  # Names tell which value has stayed.
        if new in pairing.doubtful:
            return old.shape == new.shape
        return self._may_have_stayed(old, new) and self._read_alike(old, new, depth - 1)

    def _is_new_head(self, old: Line, new: Line) -> bool:
        """A block that is cut at its start, as at an inlined call, has new code in its head."""
        if new in self._pairing.earlier or old not in self._pairing.later:
            return False
        if old in self._cut_at_call:
            return True
        branches = (e for e in self._pairing.later[old].users if e.opcode != "phi")
        return new in self._forking and not any(e in self._pairing.earlier for e in branches)

    def _may_have_stayed(self, old: Line, new: Line) -> bool:
        """Where a value gives way to an equal one that is where it was, its users do change."""
        pairing, twin = self._pairing, self._pairing.earlier.get(new)
        if old in pairing.later:
            return False
        return not twin or new.opcode == "alloca" or twin.block is not pairing.token(new.block)
