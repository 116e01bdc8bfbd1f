"""Pairs the lines of two forms of a function, from the surest evidence to the weakest."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import pairwise

from indexer.languages.output.pass_logs.lines import LABEL, Line
from indexer.languages.output.pass_logs.pairing import Pairing
from indexer.languages.output.sequences import runs_of

MAX_ROUNDS = 8
"""Each round takes the evidence one step further along the operands."""

Key = Callable[[Line], Hashable]
"""It gives None for a line of which it can say nothing."""


class Matching(Pairing):
    """Only lines of one kind are paired."""

    def __init__(
        self, old: Sequence[Line], new: Sequence[Line], *, trusts_names: bool = True
    ) -> None:
        """Names are good evidence within one run of LLVM, and weaker between two."""
        super().__init__(old, new)
        self._trusts_names = trusts_names
        self._old_names = {line.name for line in old}
        self._is_new = set(new)
        """An operand of a loop's line may be an old line, where the dump does not show it."""
        self._waiting = [list(old), list(new)]
        """The lines of each side that were still open when that was last looked at."""
        without_phis = (line for line in old if line.opcode != "phi")
        empty = {label.name for label, e in pairwise(without_phis) if _only_leads_on(label, e)}

        def lasting_name(line: Line) -> Hashable:
            """A block that only leads on may hand its name to its successor."""
            return None if line.name in empty else _name(line)

        for key in (lasting_name, _neighbourhood) if trusts_names else (_neighbourhood, _name):
            self._pair_by(key, needs_unique=True)
        self._close_uses_of_gone_slots()
        self._spread()
        for key in (_neighbourhood, _name, self._as_call, self._loosely, _shape):
            self._pair_by(key)
            self._spread()
        self._pair_in_order(_shape)
        self._spread()
        self._pair_by(self._by_opcode_and_users, is_doubtful=True)
        self._pair_by(self._by_opcode_and_operands, is_doubtful=True)
        self._pair_in_order(lambda line: line.kind, needs_kinship=True)
        self._spread()

    def _pair(self, old: Line, new: Line, *, is_doubtful: bool = False) -> None:
        if not (self._trusts_names and self._is_copy(old, new)):
            super()._pair(old, new, is_doubtful=is_doubtful)

    def _still_open(self) -> list[list[Line]]:
        self._waiting = list(map(self._open, self._waiting))
        return self._waiting

    def _is_copy(self, old: Line, new: Line) -> bool:
        """A value with another name is another value, unless it had none and has stayed put."""
        if old.name == new.name or (old.is_numbered and new.is_numbered):
            return False
        if old.opcode == LABEL:  # A block may take the name of one that it is merged with.
            return not (old.is_numbered or new.is_numbered or new.name in self._old_names)
        return old.is_numbered == new.is_numbered or self.has_moved(old, new)

    def _pair_by(self, key: Key, *, needs_unique: bool = False, is_doubtful: bool = False) -> None:
        """Lines that share a key are paired in order, if both sides have as many."""
        groups: defaultdict[Hashable, tuple[list[Line], list[Line]]] = defaultdict(lambda: ([], []))
        sides = self._still_open()
        for side, lines in enumerate(sides if all(sides) else ()):
            for line in lines:
                groups[key(line)][side].append(line)
        groups.pop(None, None)
        even = [each for each in groups.values() if len(each[0]) == len(each[1])]
        for olds, news in (each for each in even if not (needs_unique and each[0][1:])):
            for old, new in zip(olds, news, strict=True):
                self._pair(old, new, is_doubtful=is_doubtful)

    def _spread(self) -> None:
        """Pairs what the pairs so far imply: their blocks, their operands and their users."""
        for _ in range(MAX_ROUNDS):
            count = len(self.earlier)
            if not all(sides := self._still_open()):
                return
            if any(line.opcode == LABEL for line in sides[1]):
                self._pair_blocks(self.new)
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

    def _as_call(self, line: Line) -> Hashable:
        """A call's attributes and flags are changed in place."""
        if not line.is_call:
            return None
        return line.kind, *map(self.token, (line.block, *line.operands))

    def _close_uses_of_gone_slots(self) -> None:
        """The loads and stores of an `alloca` go with it, however like some others they look."""
        old, new = ([e for e in side if e.opcode == "alloca"] for side in self._still_open())
        staying = {each.shape for each in new}
        for slot in (each for each in old if each.shape not in staying):
            accesses = (e for e in slot.users if e.opcode in ("load", "store"))
            self._is_open.difference_update(e for e in accesses if e.operands[-1] is slot)

    def _by_opcode_and_users(self, line: Line) -> Hashable:
        users = frozenset(self.token(e) for e in line.users if e not in self._is_open)
        return (line.kind, users) if users and line.opcode else None

    def _by_opcode_and_operands(self, line: Line) -> Hashable:
        return (line.kind, frozenset(map(self.token, line.operands))) if line.operands else None

    def _pair_operands(self) -> None:
        """Where one value has taken over the uses of equal ones, the earliest has stayed."""
        users = dict.fromkeys(user for line in self._still_open()[1] for user in line.users)
        waiting = [pair for user in users for pair in self._open_operands(user)]
        waiting.sort(key=lambda pair: -pair[0].start)
        while waiting:
            old, new = waiting.pop()
            if old in self._is_open and new in self._is_open:
                self._pair(old, new)
                waiting += self._open_operands(new)

    def _open_operands(self, user: Line) -> Iterator[tuple[Line, Line]]:
        """Yields the like operands that a new line and its old form have in the same places."""
        earlier = self.earlier.get(user)
        if not earlier or earlier.shape != user.shape:
            return
        for old, new in zip(earlier.operands, user.operands, strict=False):
            if isinstance(old, Line) and isinstance(new, Line) and new in self._is_new:
                is_open = old in self._is_open and new in self._is_open
                if is_open and old.shape == new.shape and not self.has_moved(old, new):
                    yield old, new

    def _pair_in_order(self, key: Key, *, needs_kinship: bool = False) -> None:
        """Aligns the two sides, with the pairs so far for anchors."""
        if not all(self._still_open()):
            return
        old_keys, new_keys = (
            [(key(e) or LABEL) if e in self._is_open else self.token(e) for e in lines]
            for lines in (self.old, self.new)
        )
        for is_same, gone, come in runs_of(old_keys, new_keys):
            for before, after in zip(gone, come, strict=True) if is_same else ():
                old, new = self.old[before], self.new[after]
                if new in self._is_open and (not needs_kinship or self._are_akin(old, new)):
                    self._pair(old, new, is_doubtful=True)

    def _are_akin(self, old: Line, new: Line) -> bool:
        near_old, near_new = ({*map(self.token, [*e.operands, *e.users])} for e in (old, new))
        return not (near_old or near_new) or not old.opcode or not near_old.isdisjoint(near_new)


def _name(line: Line) -> Hashable:
    return (line.name, line.kind) if line.name and not line.is_numbered else None


def _only_leads_on(label: Line, first: Line) -> bool:
    return label.opcode == LABEL and first.opcode == "br" and len(first.operands) == 1


def _shape(line: Line | str) -> Hashable:
    return line if isinstance(line, str) else None if line.opcode == LABEL else line.shape


def _neighbourhood(line: Line) -> Hashable:
    if line.opcode == LABEL:
        return None
    return line.shape, *map(_shape, line.operands), *sorted(each.shape for each in line.users)
