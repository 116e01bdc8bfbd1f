"""Where two sequences differ. The answer depends on them alone, and never on the clock."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from rapidfuzz.distance import Indel

from indexer.deadline import check_deadline

MAX_CELLS = 2**30
"""The library takes a bit for each pair of items. Longer sequences are cut in two first, and their
difference is then still true, but perhaps not the least."""

Run = tuple[bool, range, range]
"""Whether the items are the same, and their places on each side."""


def runs_of(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Run]:
    runs: list[Run] = []
    old_done = new_done = 0
    for before, after, size in [*_common_blocks(old, new), (len(old), len(new), 0)]:
        if (before, after) != (old_done, new_done):
            runs.append((False, range(old_done, before), range(new_done, after)))
        old_done, new_done = before + size, after + size
        if size:
            runs.append((True, range(before, old_done), range(after, new_done)))
    return runs


def _common_blocks(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[list[int]]:
    """Gives the two starts and the size of each. What only one side has is left out first."""
    codes = {item: code for code, item in enumerate(dict.fromkeys(old))}
    new_places = [place for place, item in enumerate(new) if item in codes]
    new_codes = [codes[new[place]] for place in new_places]
    shared = set(new_codes)
    old_places = [place for place, item in enumerate(old) if codes[item] in shared]
    blocks: list[list[int]] = []
    for first, second in _pairs([codes[old[place]] for place in old_places], new_codes):
        before, after = old_places[first], new_places[second]
        if blocks and before - blocks[-1][0] == after - blocks[-1][1] == blocks[-1][2]:
            blocks[-1][2] += 1
        else:
            blocks.append([before, after, 1])
    return blocks


def _pairs(
    old: list[int], new: list[int], old_start: int = 0, new_start: int = 0
) -> Iterator[tuple[int, int]]:
    check_deadline()
    if len(old) * len(new) > MAX_CELLS:
        before, after = _middle(old, new)
        yield from _pairs(old[:before], new[:after], old_start, new_start)
        yield from _pairs(old[before:], new[after:], old_start + before, new_start + after)
        return
    for block in Indel.editops(old, new).as_matching_blocks():
        first, second = old_start + block.a, new_start + block.b
        yield from ((first + step, second + step) for step in range(block.size))


def _middle(old: list[int], new: list[int]) -> tuple[int, int]:
    """Cuts at an item that each side has once. Of those, the median has probably not moved."""
    in_old, in_new = Counter(old), Counter(new)
    unique = {code: place for place, code in enumerate(new) if in_old[code] == in_new[code] == 1}
    middle = range(len(old) // 4, 3 * len(old) // 4)
    anchors = [(place, unique[old[place]]) for place in middle if old[place] in unique]
    anchors.sort(key=lambda anchor: anchor[1] - anchor[0])
    return anchors[len(anchors) // 2] if anchors else (len(old) // 2, len(new) // 2)
