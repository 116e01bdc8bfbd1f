"""Finds, among a function's blocks, those that the dump of a loop shows."""

from collections import Counter, defaultdict
from zlib import crc32

from indexer.languages.output.pass_logs.lines import LABEL, Line

MAX_ALIKE = 50
"""A line that more blocks have says nothing of which block it is in."""
ALIKE_ENOUGH = 0.5

Label = Line | None
"""An entry block may have none."""
Blocks = dict[Label, list[Line]]


def block_of(line: Line) -> Label:
    return line if line.opcode == LABEL else line.block


def blocks_of(lines: list[Line]) -> Blocks:
    blocks: Blocks = {}
    for line in lines:
        blocks.setdefault(block_of(line), []).append(line)
    return blocks


def blocks_like(blocks: Blocks, shown: Blocks) -> list[Label]:
    """Gives them in the order of the dump. It goes by names, then by branches, then by contents."""
    old, new = ({label: _contents(lines) for label, lines in e.items()} for e in (blocks, shown))
    found: dict[Label, Label] = {}
    taken: set[Label] = set()

    def take(label: Label, earlier: Label) -> None:
        waiting = [(label, earlier)]
        while waiting:
            label, earlier = waiting.pop()
            if label not in found and earlier not in taken:
                found[label] = earlier
                taken.add(earlier)
                waiting += (
                    (after, before)
                    for after, before in zip(
                        _exits(shown[label]), _exits(blocks[earlier]), strict=False
                    )
                    if after in new
                    and before in old
                    and _likeness(old[before], new[after]) >= ALIKE_ENOUGH
                    and _may_be(before, after)
                )

    by_name = {label.name: label for label in blocks if label and not label.is_numbered}
    named = [(label, by_name[label.name]) for label in shown if label and label.name in by_name]
    for label, earlier in [*named, *_likeliest(old, new)]:
        take(label, earlier)
    in_order: list[Label] = []
    for label in filter(found.__contains__, shown):
        in_order.append(found[label])
        # What a block of the loop branched to was shown too, or has been merged into another.
        if _is_in_loop(shown[label], shown):
            in_order += (e for e in _exits(blocks[found[label]]) if e in blocks and e not in taken)
    return list(dict.fromkeys(in_order))


_Contents = Counter[str]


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


def _likeliest(
    old: dict[Label, _Contents], new: dict[Label, _Contents]
) -> list[tuple[Label, Label]]:
    """The best pairs come first. A block that has only a branch must have kept its number."""
    holding: defaultdict[str, list[Label]] = defaultdict(list)
    for label, contents in old.items():
        for line in contents:
            holding[line].append(label)
    by_number = {_number(label): label for label in old}
    pairs = []
    for label, contents in new.items():
        near = {e for line in contents if len(holding[line]) <= MAX_ALIKE for e in holding[line]}
        for earlier in {*near, by_number.get(_number(label))} & old.keys():
            apart, likeness = (
                abs(_number(earlier) - _number(label)),
                _likeness(old[earlier], contents),
            )
            shared = (old[earlier] & contents).total()
            if _may_be(earlier, label) and (
                (shared > 1 and likeness >= ALIKE_ENOUGH) or (shared and not apart)
            ):
                pairs.append(
                    (
                        (-likeness, bool(apart), -shared, apart, earlier.start if earlier else 0),
                        label,
                        earlier,
                    )
                )
    return [(label, earlier) for _, label, earlier in sorted(pairs, key=lambda pair: pair[0])]


def _number(label: Label) -> int:
    """A name counts as far from every number."""
    name = label.name[1:] if label else "0"
    return int(name) if name.isdigit() else crc32(name.encode())
