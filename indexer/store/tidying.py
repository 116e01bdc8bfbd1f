"""Merges segments, so that a lookup reads few of them and little that is dead.

A segment is merged into those before it while they are not much larger. So an entry is written
again only a few times, and what an edit writes does not grow with the index.
"""

import math
from collections.abc import Sequence

from indexer.store.batch import Batch
from indexer.store.name_list import merge_names
from indexer.store.parts import Part
from indexer.store.text import TextWriter

GROWTH = 4
"""Each segment that is left is so many times as large as all after it together."""
MAX_DEAD_SHARE = 0.3
LARGE_ENTRIES = 500_000

_ONLY_FOR_UPDATES = {Part.LOOKED_UP_BY}
"""No page waits for these, and their large segments take the longest to merge."""


def tidy(batch: Batch, *, wholly: bool = False) -> None:
    """With `wholly`, no trace is left of what is dead."""
    TextWriter(batch).tidy(wholly=wholly)
    now = batch.snapshot()
    for part in list(now.manifest.lookups):
        segments = now.lookup(part).segments
        sizes = [each.segment.size * each.live_files // each.segment.files for each in segments]
        count = _last_to_merge(sizes, LARGE_ENTRIES if part in _ONLY_FOR_UPDATES else math.inf)
        for place, each in enumerate(segments):
            dead_share = 1 - each.live_files / each.segment.files
            if dead_share > (0 if wholly else MAX_DEAD_SHARE):
                count = max(count, len(segments) - place)
        if count:
            batch.merge_segments(part, segments[-count:])
    sizes = [each.size for each in batch.manifest.names]
    if (count := len(sizes) if wholly else _last_to_merge(sizes)) > 1:
        merge_names(batch, count)


def _last_to_merge(sizes: Sequence[int], too_large: float = math.inf) -> int:
    """Gives the number of segments from the first that is too small for those after it."""
    count = later = 0
    for place, size in enumerate(reversed(sizes), 1):
        if size >= too_large:
            break
        if size <= GROWTH * later:
            count = place
        later += size
    return count
