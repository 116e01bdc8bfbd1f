"""Pairs the lines of two forms of a function, from the surest evidence to the weakest."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from indexer.languages.output.pass_logs.lines import LABEL, Line, is_machine_code
from indexer.languages.output.sequences import runs_of

MAX_ROUNDS = 8
"""Each round takes the evidence one step further along the operands."""

Key = Callable[[Line], Hashable]
"""It gives None for a line of which it can say nothing."""


class Matching:
    """Only lines of one kind are paired."""

    def __init__(
        self, old: Sequence[Line], new: Sequence[Line], *, trusts_names: bool = True
    ) -> None:
        """Names are good evidence within one run of LLVM, and weaker between two."""
        self.earlier: dict[Line, Line] = {}
        """For each new line that is paired, the old one."""
        self.later: dict[Line, Line] = {}
        self.doubtful: set[Line] = set()
        """The new lines that were paired by their place or by their opcode alone."""
        self._old, self._new, self._trusts_names = old, new, trusts_names
        self._is_open = {*old, *new}
        for key in (_name, _neighbourhood)[:: 1 if trusts_names else -1]:
            self._pair_by(key)
        self._spread()
        for key in (self._loosely, _shape):
            self._pair_by(key)
            self._spread()
        self._pair_in_order(_shape)
        self._spread()
        self._pair_by(self._by_opcode_and_users, is_doubtful=True)
        self._pair_by(self._by_opcode_and_operands, is_doubtful=True)
        # Register allocation leaves an instruction no operand that it had.
        self._pair_in_order(lambda line: line.kind, needs_kinship=not is_machine_code(new))
        self._spread()

    def token(self, operand: Line | str | None) -> Hashable:
        """It is equal for what is known to be the same on both sides."""
        return self.earlier.get(operand, operand) if isinstance(operand, Line) else operand

    def is_changed(self, new: Line) -> bool:
        """A line that was moved out of a block that is still there has changed too."""
        old = self.earlier[new]
        return self._has_moved(old, new) or self.text_of(old) != self.text_of(new)

    def _has_moved(self, old: Line, new: Line) -> bool:
        return old.block in self.later and self.token(new.block) is not old.block

    def text_of(self, line: Line) -> Hashable:
        return line.shape, *map(self.token, line.operands)

    def _pair(self, old: Line, new: Line, *, is_doubtful: bool = False) -> None:
        if self._trusts_names and self._is_copy(old, new):
            return
        self.earlier[new], self.later[old] = old, new
        self._is_open -= {old, new}
        if is_doubtful:
            self.doubtful.add(new)

    def _is_copy(self, old: Line, new: Line) -> bool:
        """A value with another name is another value, unless it had none and has stayed put."""
        if not (old.name and new.name):  # A physical register has taken its place.
            return False
        if old.name == new.name or old.opcode == LABEL or (old.is_numbered and new.is_numbered):
            return False
        return old.is_numbered == new.is_numbered or self._has_moved(old, new)

    def _open(self, lines: Iterable[Line]) -> list[Line]:
        return list(filter(self._is_open.__contains__, lines))

    def _pair_by(self, key: Key, *, is_doubtful: bool = False) -> None:
        """Lines that share a key are paired in order, if both sides have as many."""
        groups: defaultdict[Hashable, tuple[list[Line], list[Line]]] = defaultdict(lambda: ([], []))
        for side, lines in enumerate((self._old, self._new)):
            for line in self._open(lines):
                groups[key(line)][side].append(line)
        groups.pop(None, None)
        even = [each for each in groups.values() if len(each[0]) == len(each[1])]
        for olds, news in even:
            for old, new in zip(olds, news, strict=True):
                self._pair(old, new, is_doubtful=is_doubtful)

    def _spread(self) -> None:
        """Pairs what the pairs so far imply: their blocks, their operands and their users."""
        for _ in range(MAX_ROUNDS):
            count = len(self.earlier)
            self._pair_blocks()
            self._pair_operands()
            self._pair_by(lambda line: self._exactly(line, self.token(line.block)))
            self._pair_by(lambda line: self._exactly(line, None) if line.operands else None)
            if len(self.earlier) == count:
                return

    def _exactly(self, line: Line, block: Hashable) -> Hashable:
        return None if line.opcode == LABEL else (self.text_of(line), block)

    def _loosely(self, line: Line) -> Hashable:
        known = (_shape(e) if e in self._is_open else self.token(e) for e in line.operands)
        return None if line.opcode == LABEL else (line.shape, *known)

    def _by_opcode_and_users(self, line: Line) -> Hashable:
        users = frozenset(self.token(e) for e in line.users if e not in self._is_open)
        return (line.kind, users) if users and line.opcode else None

    def _by_opcode_and_operands(self, line: Line) -> Hashable:
        return (line.kind, frozenset(map(self.token, line.operands))) if line.operands else None

    def _pair_blocks(self) -> None:
        blocks = ((old.block, new.block) for new, old in self.earlier.items())
        votes = Counter(each for each in blocks if each[1] in self._is_open)
        for (old, new), _ in votes.most_common():
            if old and new and old in self._is_open and new in self._is_open:
                self._pair(old, new)

    def _pair_operands(self) -> None:
        """Where one value has taken over the uses of equal ones, the earliest has stayed."""
        users = {
            user for line in self._open(self._new) for user in line.users
        } & self.earlier.keys()
        waiting = [(new, self.earlier[new]) for new in sorted(users, key=lambda e: -e.start)]
        while waiting:
            new, old = waiting.pop()
            for before, after in zip(old.operands, new.operands, strict=False):
                if not (isinstance(before, Line) and isinstance(after, Line)):
                    continue
                is_free = before in self._is_open and after in self._is_open
                if (
                    is_free
                    and before.shape == after.shape
                    and old.shape == new.shape
                    and not self._has_moved(before, after)
                ):
                    self._pair(before, after)
                    waiting += [(after, before)] if after in self.earlier else []

    def _pair_in_order(self, key: Key, *, needs_kinship: bool = False) -> None:
        """Aligns the two sides, with the pairs so far for anchors."""
        if not (self._open(self._old) and self._open(self._new)):
            return
        old_keys, new_keys = (
            [(key(e) or LABEL) if e in self._is_open else self.token(e) for e in lines]
            for lines in (self._old, self._new)
        )
        for is_same, gone, come in runs_of(old_keys, new_keys):
            for before, after in zip(gone, come, strict=True) if is_same else ():
                old, new = self._old[before], self._new[after]
                if new in self._is_open and (not needs_kinship or self._are_akin(old, new)):
                    self._pair(old, new, is_doubtful=True)

    def _are_akin(self, old: Line, new: Line) -> bool:
        near_old, near_new = ({*map(self.token, [*e.operands, *e.users])} for e in (old, new))
        return not (near_old or near_new) or not old.opcode or not near_old.isdisjoint(near_new)


def _name(line: Line) -> Hashable:
    return (line.name, line.kind) if line.name and not line.is_numbered else None


def _shape(line: Line | str) -> Hashable:
    return line if isinstance(line, str) else None if line.opcode == LABEL else line.shape


def _neighbourhood(line: Line) -> Hashable:
    if line.opcode == LABEL:
        return None
    return line.shape, *map(_shape, line.operands), *sorted(each.shape for each in line.users)
