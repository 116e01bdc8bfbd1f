"""The blocks of a function, and which of them the dump of a loop shows."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from indexer.languages.output.pass_logs.lines import LABEL, Line

MAX_ALIKE = 50
"""A line that more blocks have says nothing of which block it is in."""
ALIKE_ENOUGH = 0.5
NEIGHBOURS = 3
"""So many blocks on each side of the number at which one is expected are tried too."""

Label = Line | None
"""An entry block may have none."""
Blocks = dict[Label, list[Line]]
_Contents = Counter[str]


def block_of(line: Line) -> Label:
    return line if line.opcode == LABEL else line.block


def blocks_of(lines: Sequence[Line]) -> Blocks:
    blocks: Blocks = {}
    for line in lines:
        blocks.setdefault(block_of(line), []).append(line)
    return blocks


class Found(NamedTuple):
    labels: list[Label]
    """They are in the order of the dump."""
    is_sure: bool


class _Candidate(NamedTuple):
    rank: tuple[float, bool, int, int]
    label: Label
    earlier: Label


class BlockIndex:
    """Finding a loop, and replacing it, cost what the loop's size does, and not the function's.

    Once a loop has changed, the blocks behind it have other numbers than those that are known here.
    """

    def __init__(self, lines: Sequence[Line]) -> None:
        self.blocks: Blocks = {}
        self._contents: dict[Label, _Contents] = {}
        self._holding: defaultdict[str, set[Label]] = defaultdict(set)
        self._by_name: dict[str, Label] = {}
        self._successors: dict[Label, Label] = {}
        """The block that has taken the place of each replaced one."""
        for label, own in blocks_of(lines).items():
            self.add(label, own)
        numbered = ((number, e) for e in self.blocks if (number := _number(e)) is not None)
        self._originals = sorted(numbered, key=lambda pair: pair[0])
        self._first_numbers = {label: number for number, label in self._originals}
        self._shift = 0
        """How far the numbers have moved behind the last loop that was replaced."""

    def add(self, label: Label, lines: list[Line], replaced: Sequence[Label] = ()) -> None:
        self.blocks[label], self._contents[label] = lines, _contents(lines)
        for line in self._contents[label]:
            self._holding[line].add(label)
        self._by_name[label.name if label else ""] = label
        for each in replaced:
            self._successors[each] = label
            if (first := self._first_numbers.get(each)) is not None:
                self._first_numbers[label] = first
                self._shift = self._shift if (number := _number(label)) is None else number - first

    def remove(self, label: Label) -> None:
        del self.blocks[label]
        for line in self._contents.pop(label):
            self._holding[line].discard(label)

    def current(self, label: Label) -> Label:
        while label not in self.blocks and self._successors.get(label, label) is not label:
            label = self._successors[label]
        return label

    def find(self, shown: Blocks) -> Found:
        """It goes by names, then by contents, and along the branches of each block found."""
        contents = {label: _contents(lines) for label, lines in shown.items()}
        found: dict[Label, Label] = {}
        taken: set[Label] = set()

        def take(label: Label, earlier: Label) -> None:
            waiting = [(label, earlier)]
            while waiting:
                label, earlier = waiting.pop()
                if label not in found and earlier not in taken and earlier in self.blocks:
                    found[label] = earlier
                    taken.add(earlier)
                    waiting += (
                        (after, before)
                        for after, before in zip(
                            _exits(shown[label]), self._exits_of(earlier), strict=False
                        )
                        if after in shown and _may_be(before, after)
                        if _likeness(self._contents[before], contents[after]) >= ALIKE_ENOUGH
                    )

        for label in shown:
            if label and not label.is_numbered and label.name in self._by_name:
                take(label, self._by_name[label.name])
        candidates = [each for e in shown if e not in found for each in self._like(e, contents[e])]
        candidates.sort(key=lambda each: each.rank)
        is_sure = bool(found) or _stands_out(candidates)
        for candidate in candidates:
            take(candidate.label, candidate.earlier)
        labels: list[Label] = []
        for label in filter(found.__contains__, shown):
            labels.append(found[label])
            # What a block of the loop branched to was shown too, or has been merged into another.
            if _is_in_loop(shown[label], shown):
                labels += (each for each in self._exits_of(found[label]) if each not in taken)
        return Found(list(dict.fromkeys(labels)), is_sure)

    def _exits_of(self, label: Label) -> list[Label]:
        exits = map(self.current, _exits(self.blocks[label]))
        return [each for each in exits if each in self.blocks]

    def _like(self, label: Label, contents: _Contents) -> list[_Candidate]:
        """A block that has only a branch must be where its number says."""
        holders = (self._holding[line] for line in contents)
        near = {each for some in holders if len(some) <= MAX_ALIKE for each in some}
        if (number := _number(label)) is not None:
            at = bisect_left(self._originals, number - self._shift, key=lambda pair: pair[0])
            around = self._originals[max(at - NEIGHBOURS, 0) : at + NEIGHBOURS]
            near.update(self.current(each) for _, each in around)
            near.add(self._by_name.get(label.name if label else ""))
        candidates = []
        for earlier in sorted(near & self.blocks.keys(), key=lambda e: e.start if e else 0):
            known, apart = self._contents[earlier], self._apart(earlier, number)
            likeness, shared = _likeness(known, contents), (known & contents).total()
            is_like = (shared > 1 and likeness >= ALIKE_ENOUGH) or (shared and not apart)
            if is_like and _may_be(earlier, label):
                candidates.append(
                    _Candidate((-likeness, bool(apart), -shared, apart), label, earlier)
                )
        return candidates

    def _apart(self, earlier: Label, number: int | None) -> int:
        own, first = _number(earlier), self._first_numbers.get(earlier)
        if number is None or own is None:
            return len(self.blocks)
        return min(abs(own - number), abs((own if first is None else first + self._shift) - number))


def _stands_out(candidates: list[_Candidate]) -> bool:
    """Tells whether the best is where its number says, or is more alike than any other."""
    if not candidates:
        return False
    best, *rest = candidates
    rivals = (each for each in rest if each.label is best.label)
    return all(each.rank[:2] > best.rank[:2] for each in rivals)


def _contents(lines: list[Line]) -> _Contents:
    return Counter(
        e.shape if e.is_numbered else e.name or e.shape for e in lines if e.opcode != LABEL
    )


def _terminator(lines: list[Line]) -> list[Line]:
    last = next((n for n in reversed(range(len(lines))) if lines[n].opcode), 0)
    return lines[last:]


def _exits(lines: list[Line]) -> list[Line]:
    operands = (each for line in _terminator(lines) for each in line.operands)
    return [each for each in operands if isinstance(each, Line) and each.opcode == LABEL]


def _is_in_loop(lines: list[Line], shown: Blocks) -> bool:
    """Unlike an exit block, it branches only to what the dump shows."""
    branches = sum(line.shape.count("label %") for line in _terminator(lines))
    return sum(each in shown for each in _exits(lines)) == branches


def _may_be(old: Label, new: Label) -> bool:
    """A block keeps its name, but one without may be given one."""
    return not old or old.is_numbered or not new or old.name == new.name


def _likeness(old: _Contents, new: _Contents) -> float:
    return 2 * (old & new).total() / (old.total() + new.total() or 1)


def _number(label: Label) -> int | None:
    name = label.name[1:] if label else "0"
    return int(name) if name.isdigit() else None


def in_loops(lines: Sequence[Line]) -> set[Label]:
    """Gives the blocks between each backward branch and its target, but for dead ends."""
    blocks = blocks_of(lines)
    places = {label: place for place, label in enumerate(blocks)}
    found: set[Label] = set()
    earliest = len(blocks)
    for label in reversed(blocks):
        targets = [places[each] for each in _exits(blocks[label]) if each in places]
        earliest = min([earliest, *targets])
        if targets and earliest <= places[label]:
            found.add(label)
    return found
