"""Carries a function's lines from one view to the next."""

from collections.abc import Sequence
from dataclasses import dataclass

from indexer.languages.output.pass_logs.blocks import BlockIndex, Label, block_of, blocks_of
from indexer.languages.output.pass_logs.lines import Line, is_machine_code, is_numbered
from indexer.languages.output.pass_logs.machine_matching import MachineMatching
from indexer.languages.output.pass_logs.matching import Matching
from indexer.languages.output.pass_logs.pairing import Pairing


@dataclass(frozen=True)
class Transition:
    old: list[Line]
    """For a loop, only the blocks that it was in."""
    new: list[Line]
    pairing: Pairing
    is_sure: bool = True
    """Otherwise a loop may have been taken for another."""


class Function:
    """What a function is believed to be. The dump of a loop replaces only some of its blocks."""

    def __init__(self) -> None:
        self._lines: list[Line] = []
        self._index: BlockIndex | None = None
        self._defined: dict[str, Line] = {}
        self._places: dict[Label, tuple[int, ...]] = {}
        """They sort the blocks. A new one goes behind the one that the dump shows before it."""
        self._successors: dict[Line, Line] = {}

    @property
    def lines(self) -> list[Line]:
        if not self._index:
            return self._lines
        labels = sorted(self._index.blocks, key=self._places.__getitem__)
        return self._linked([line for label in labels for line in self._index.blocks[label]])

    def advance(self, new: list[Line], *, is_loop: bool) -> Transition:
        if is_loop and self._lines:
            return self._replace_loop(new)
        old = self.lines
        self._lines, self._index, self._successors = new, None, {}
        if not old or not new or is_machine_code(old) != is_machine_code(new):
            return Transition(old, new, Pairing(old, new))
        return Transition(
            old, new, (MachineMatching if is_machine_code(new) else Matching)(old, new)
        )

    def _replace_loop(self, new: list[Line]) -> Transition:
        index = self._index = self._index or self._indexed()
        self._resolve_outside(new)
        shown = blocks_of(new)
        labels, is_sure = index.find(shown)
        old = self._linked([line for label in labels for line in index.blocks[label]])
        pairing = Matching(old, new)
        _inherit_unknown_operands(pairing, are_numbers_stale=bool(self._successors))
        # A block of which nothing is shown any more has probably only left the loop.
        touched = dict.fromkeys(block_of(line) for line in old if line in pairing.later)
        place = self._places[next(iter(touched))] if touched else (len(self._places),)
        for label in touched:
            index.remove(label)
        for label, lines in shown.items():
            earlier = pairing.earlier.get(label) if label else None
            is_same = earlier in touched and (earlier or not label)
            place = self._places[earlier] if is_same else (*place[:1], len(self._places))
            self._places[label] = place
            index.add(label, lines, [earlier] if is_same else [])
        self._successors |= pairing.later
        self._defined |= {line.name: line for line in new if line.name}
        return Transition([e for e in old if block_of(e) in touched], new, pairing, is_sure)

    def _indexed(self) -> BlockIndex:
        index = BlockIndex(self._lines)
        self._places = {label: (place,) for place, label in enumerate(index.blocks)}
        self._defined = {line.name: line for line in self._lines if line.name}
        return index

    def _resolve_outside(self, new: list[Line]) -> None:
        """Names hold, and so do the numbers below those of the loop."""
        lowest = min((int(e.name[1:]) for e in new if e.name[1:].isdigit()), default=0)
        for line in new:
            for place, name in enumerate(line.operands):
                if isinstance(name, str) and not (name[1:].isdigit() and int(name[1:]) > lowest):
                    line.operands[place] = self._current(self._defined.get(name, name))

    def _current(self, operand: Line | str) -> Line | str:
        while isinstance(operand, Line) and operand in self._successors:
            operand = self._successors[operand]
        return operand

    def _linked(self, lines: list[Line]) -> list[Line]:
        """Points their operands to what has replaced those, and finds the users among them."""
        own = set(lines)
        for line in lines:
            line.users = []
        for line in lines:
            line.operands = list(map(self._current, line.operands))
            for operand in line.operands:
                if isinstance(operand, Line) and operand in own:
                    operand.users.append(line)
        return lines


def _inherit_unknown_operands(pairing: Pairing, *, are_numbers_stale: bool) -> None:
    """What lies outside the loop may have other numbers now, and is taken to be what it was."""
    shown: Sequence[Line] = [*pairing.old, *pairing.new]
    inside = set(shown)
    for new, old in pairing.earlier.items():
        for place, (before, after) in enumerate(zip(old.operands, new.operands, strict=False)):
            if isinstance(after, Line):
                is_unknown = are_numbers_stale and after.is_numbered and after not in inside
            else:
                is_unknown = is_numbered(after)
            if is_unknown and isinstance(before, Line) and before not in inside:
                new.operands[place] = before
