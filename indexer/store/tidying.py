"""Merges segments, so that a lookup reads few of them and little that is dead."""

import math

from indexer.store.batch import Batch
from indexer.store.buckets import name_keys
from indexer.store.merging import last_to_merge
from indexer.store.name_list import merge_names
from indexer.store.parts import Part
from indexer.store.text import TextWriter

MAX_DEAD_SHARE = 0.3
LARGE_ENTRIES = 500_000

_ONLY_FOR_UPDATES = {Part.LOOKED_UP_BY, Part.PATTERNS_LOOKED_UP_BY}
"""No page waits for these, and their large segments take the longest to merge."""


def tidy(batch: Batch, *, wholly: bool = False) -> None:
    """With `wholly`, no trace is left of what is dead."""
    TextWriter(batch).tidy(wholly=wholly)
    now = batch.snapshot()
    for part in list(now.manifest.lookups):
        segments = now.lookup(part).segments
        sizes = [each.segment.size * each.live_files // each.segment.files for each in segments]
        count = last_to_merge(sizes, LARGE_ENTRIES if part in _ONLY_FOR_UPDATES else math.inf)
        for place, each in enumerate(segments):
            dead_share = 1 - each.live_files / each.segment.files
            if dead_share > (0 if wholly else MAX_DEAD_SHARE):
                count = max(count, len(segments) - place)
        if count:
            batch.merge_segments(part, segments[-count:])
    sizes = [each.size for each in batch.manifest.names]
    if (count := len(sizes) if wholly else last_to_merge(sizes)) > 1:
        merge_names(batch, count)
    if wholly:
        names = [name for layer in now.layers for name in layer.all_mangled_names()]
        counts = batch.snapshot().lookup(Part.NAMED_IN).counts(name_keys(names)).tolist()
        batch.drop_readable(name for name, count in zip(names, counts, strict=True) if not count)
