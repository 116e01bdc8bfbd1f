"""Pairs the lines of two forms of a machine function.

Outside SSA a register names no instruction, so this goes by text and order, block by block.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache

from indexer.languages.output.pass_logs.blocks import blocks_of
from indexer.languages.output.pass_logs.lines import LABEL, Line
from indexer.languages.output.pass_logs.pairing import Pairing
from indexer.languages.output.sequences import runs_of

_LIVENESS = re.compile(
    r"\b(?:killed|dead|undef|renamable|internal) |(?<=[\d\w]):\w+|\(tied-def \d+\)"
)

Key = Callable[[Line], Hashable]


@lru_cache(maxsize=2**14)
def _without_marks(shape: str) -> str:
    """Leaves out what passes set all over a function: marks of liveness, and register classes."""
    return _LIVENESS.sub("", shape)


def essence(line: Line) -> Hashable:
    return _without_marks(line.shape)


def _slot(line: Line) -> Hashable:
    return line if line.slot is None else (line.slot, line.opcode)


def _kind(line: Line) -> Hashable:
    return line.kind


class MachineMatching(Pairing):
    def __init__(self, old: Sequence[Line], new: Sequence[Line]) -> None:
        super().__init__(old, new)
        before, after = blocks_of(old), blocks_of(new)
        self._pair_labels([e for e in before if e], [e for e in after if e])
        blocks = [
            (before[self.earlier[label] if label else None], lines)
            for label, lines in after.items()
            if label in self.earlier or (label is None and None in before)
        ]
        for pair in blocks:
            self._align(*pair, essence)
        self._pair_unique(self._open(old), self._open(new))
        for key in (_slot, _kind):
            for pair in blocks:
                self._align(*pair, key)

    def _pair_labels(self, old: list[Line], new: list[Line]) -> None:
        if [each.code for each in old] == [each.code for each in new]:
            for pair in zip(old, new, strict=True):
                self._pair(*pair)
            return
        votes = Counter((a.block, b.block) for a, b in _unique_pairs(self.old, self.new, essence))
        likely = [
            *(pair for pair, _ in votes.most_common()),
            *_unique_pairs(old, new, lambda label: label.code),
            *_unique_pairs(old, new, lambda label: label.shape),
            *_unique_pairs(old, new, lambda label: label.name),
        ]
        for before, after in likely:
            if before and after and before in self._is_open and after in self._is_open:
                self._pair(before, after)

    def _pair_unique(self, old: list[Line], new: list[Line]) -> None:
        """Pairs what has moved."""
        for before, after in _unique_pairs(old, new, essence):
            if before.opcode != LABEL:
                self._pair(before, after)

    def _align(self, old: list[Line], new: list[Line], key: Key) -> None:
        """Pairs what is left of a block in order, with the pairs so far for anchors."""
        sides = self._open(old), self._open(new)
        if not all(sides):
            return
        counts = [Counter(map(key, side)) for side in sides]
        keys = [[key(e) if e in self._is_open else self.token(e) for e in s] for s in (old, new)]
        for is_same, gone, come in runs_of(*keys):
            for first, second in zip(gone, come, strict=True) if is_same else ():
                if new[second] in self._is_open:
                    own = keys[1][second]
                    self._pair(
                        old[first], new[second], is_doubtful=counts[0][own] != counts[1][own]
                    )
        self.doubtful.update(
            line
            for side, others in zip(sides, reversed(counts), strict=True)
            for line in self._open(side)
            if key is not essence and others[key(line)]
        )


def _unique_pairs(old: Sequence[Line], new: Sequence[Line], key: Key) -> list[tuple[Line, Line]]:
    in_old, in_new = Counter(map(key, old)), Counter(map(key, new))
    unique = {key(line): line for line in old if in_old[key(line)] == 1}
    return [(unique[key(e)], e) for e in new if in_new[key(e)] == 1 and key(e) in unique]
