"""Which lines of two forms of a function are the same instruction, or the same block."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence

from indexer.languages.output.pass_logs.lines import Line


class Pairing:
    """By itself it pairs nothing."""

    def __init__(self, old: Sequence[Line] = (), new: Sequence[Line] = ()) -> None:
        self.old, self.new = old, new
        self.earlier: dict[Line, Line] = {}
        """For each new line that is paired, the old one."""
        self.later: dict[Line, Line] = {}
        self.doubtful: set[Line] = set()
        """The lines of either side that may well belong with another."""
        self._is_open = {*old, *new}

    def token(self, operand: Line | str | None) -> Hashable:
        """It is equal for what is known to be the same on both sides."""
        return self.earlier.get(operand, operand) if isinstance(operand, Line) else operand

    def text_of(self, line: Line) -> Hashable:
        return line.shape, *map(self.token, line.operands)

    def is_changed(self, new: Line) -> bool:
        """A line that was moved out of a block that is still there has changed too."""
        old = self.earlier[new]
        return self.has_moved(old, new) or self.text_of(old) != self.text_of(new)

    def has_moved(self, old: Line, new: Line) -> bool:
        return old.block in self.later and self.token(new.block) is not old.block

    def _pair(self, old: Line, new: Line, *, is_doubtful: bool = False) -> None:
        self.earlier[new], self.later[old] = old, new
        self._is_open.discard(old)
        self._is_open.discard(new)
        if is_doubtful:
            self.doubtful.add(new)

    def _open(self, lines: Iterable[Line]) -> list[Line]:
        return list(filter(self._is_open.__contains__, lines))

    def _pair_blocks(self, among: Iterable[Line]) -> None:
        """A block is the one that most of its instructions come from. Takes new lines."""
        blocks = ((self.earlier[e].block, e.block) for e in among if e in self.earlier)
        votes = Counter(each for each in blocks if each[1] in self._is_open)
        for (old, new), _ in votes.most_common():
            if old and new and old in self._is_open and new in self._is_open:
                self._pair(old, new)
