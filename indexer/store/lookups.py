"""From a key to the files that have it, across the segments that batches have written.

No segment is ever changed. When a file's entries are made again, the ledger gets a later number for
them, and that alone makes those in earlier segments *dead*. Merging segments leaves the dead out.
"""

from collections.abc import Callable, Iterator, Sequence
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from numpy.typing import NDArray

from indexer.store.buckets import (
    Bucket,
    Entries,
    Keys,
    Rows,
    bucket_shift,
    buckets_for,
    encode_buckets,
    shortened,
    unpack_entries,
)
from indexer.store.chores import Chore
from indexer.store.ledger import Numbers
from indexer.store.manifest import Segment
from indexer.store.parts import LOOKUPS, Part

KEPT_BUCKET_BYTES = 96 * 2**20
"""So much is kept decoded, for all the indexes and generations of a process together."""
_BUCKETS_MERGED_AT_ONCE = 64
_UNPACKED_RATIO = 4
_FEW_KEYS = 2000
"""So few have a bucket each, where NumPy costs more than it saves, and lets other threads in."""

_kept: LRUCache[tuple[int, int], Bucket] = LRUCache(KEPT_BUCKET_BYTES, lambda e: e.bytes_used)
_kept_lock = Lock()


class LiveSegment:
    """A segment as one generation sees it."""

    def __init__(
        self, part: Part, segment: Segment, is_live: NDArray[np.bool_], page: Callable[[int], bytes]
    ) -> None:
        self.segment, self._is_live, self._page = segment, is_live, page
        self.live_files = int(is_live.sum())
        self.shift = bucket_shift(LOOKUPS[part], segment.pages)

    @property
    def has_dead(self) -> bool:
        return self.live_files < self.segment.files

    def bucket(self, number: int) -> Bucket:
        key = self.segment.token, number
        with _kept_lock:
            bucket = _kept.get(key)
        if bucket is None:
            bucket = Bucket(self._page(number))
            if bucket.bytes_used < KEPT_BUCKET_BYTES:
                with _kept_lock:
                    _kept[key] = bucket
        return bucket

    def are_live(self, rows: Rows) -> NDArray[np.bool_]:
        return self._is_live[rows[:, 0]]

    def stored_between(self, low: int, high: int) -> "_Stored":
        numbers = range(low >> self.shift, (high - 1 >> self.shift) + 1)
        return list(map(self._page, numbers)), self._is_live


class Lookup:
    def __init__(
        self,
        part: Part,
        segments: Sequence[Segment],
        made_at: Numbers,
        page: Callable[[int, int], bytes],
    ) -> None:
        """`made_at` is the part's row of the ledger. `page` takes a record and a page's number."""
        self._layout = LOOKUPS[part]
        self._dropped_bits = 64 - self._layout.key_bits
        self._no_rows: Rows = np.empty((0, 1 + self._layout.values), np.uint32)
        self.segments: list[LiveSegment] = []
        earlier = 0
        for each in segments:
            is_live = (made_at > earlier) & (made_at <= each.record)
            self.segments.append(LiveSegment(part, each, is_live, _pages_of(each.record, page)))
            earlier = each.record

    def find(self, key: int) -> Rows:
        key >>= self._dropped_bits
        found = self._no_rows
        for segment in self.segments:
            rows = segment.bucket(key >> segment.shift).find(key)
            if rows is not None:
                rows = rows[segment.are_live(rows)] if segment.has_dead else rows
                found = np.concatenate((found, rows)) if len(found) else rows
        return found

    def find_all(self, keys: Keys) -> tuple[NDArray[np.intp], Rows]:
        """Gives the rows of all these keys, and for each row the place of its key among them."""
        all_places, all_rows = [np.empty(0, np.intp)], [self._no_rows]
        for places, rows in self.find_in_turn(keys):
            all_places.append(places)
            all_rows.append(rows)
        return np.concatenate(all_places), np.concatenate(all_rows)

    def find_in_turn(self, keys: Keys) -> Iterator[tuple[NDArray[np.intp], Rows]]:
        """It is like `find_all`, a bucket at a time, or for a few keys all at once."""
        if len(keys) <= _FEW_KEYS:
            found = [self._no_rows, *map(self.find, keys.tolist())]
            yield (
                np.arange(len(keys)).repeat(np.fromiter(map(len, found[1:]), np.intp)),
                np.concatenate(found),
            )
            return
        short = shortened(keys, self._layout)
        order = short.argsort()
        short = short[order]
        for segment in self.segments:
            numbers, firsts = np.unique(short >> np.uint64(segment.shift), return_index=True)
            bounds = [*firsts.tolist(), len(short)]
            for number, start, stop in zip(numbers.tolist(), bounds, bounds[1:], strict=False):
                places, rows = segment.bucket(number).find_all(short[start:stop])
                if len(rows) and segment.has_dead:
                    is_live = segment.are_live(rows)
                    places, rows = places[is_live], rows[is_live]
                if len(rows):
                    yield order[start + places], rows

    def counts(self, keys: Keys) -> NDArray[np.int64]:
        """Gives the number of entries that each key has."""
        counts = np.zeros(len(keys), np.int64)
        for places, _ in self.find_in_turn(keys):
            np.add.at(counts, places, 1)
        return counts

    def files_with(self, keys: Keys) -> list[int]:
        return sorted({file for _, rows in self.find_in_turn(keys) for file in rows[:, 0].tolist()})


def _pages_of(record: int, page: Callable[[int, int], bytes]) -> Callable[[int], bytes]:
    return lambda number: page(record, number)


class Encoded(NamedTuple):
    entries: int
    pages: list[tuple[int, bytes]]


_Stored = tuple[list[bytes], NDArray[np.bool_]]
"""Some buckets of a segment, and which files' entries in it are live."""


def encoding(part: Part, packed_by_file: dict[int, bytes]) -> Chore[Encoded]:
    return Chore(_encode, (part, packed_by_file), sum(map(len, packed_by_file.values())))


def _encode(part: Part, packed_by_file: dict[int, bytes]) -> Encoded:
    entries = unpack_entries(part, list(packed_by_file), list(packed_by_file.values()))
    buckets = buckets_for(len(entries.keys))
    pages = encode_buckets(entries, bucket_shift(LOOKUPS[part], buckets), range(buckets))
    return Encoded(len(entries.keys), list(pages))


def merging(part: Part, segments: Sequence[LiveSegment], buckets: int) -> Iterator[Chore[Encoded]]:
    """Yields a chore for each range of keys, which bounds the memory."""
    shift = bucket_shift(LOOKUPS[part], buckets)
    for first in range(0, buckets, _BUCKETS_MERGED_AT_ONCE):
        numbers = range(first, min(first + _BUCKETS_MERGED_AT_ONCE, buckets))
        stored = [e.stored_between(numbers.start << shift, numbers.stop << shift) for e in segments]
        size = sum(len(page) for pages, _ in stored for page in pages)
        yield Chore(_merge, (stored, shift, numbers), size * _UNPACKED_RATIO)


def _merge(stored: list[_Stored], shift: int, numbers: range) -> Encoded:
    low, high = np.uint64(numbers.start << shift), np.uint64(numbers.stop << shift)
    all_keys, all_rows = [], []
    for pages, is_live in stored:
        for keys, rows in (Bucket(page).entries() for page in pages):
            is_wanted = is_live[rows[:, 0]] & (keys >= low) & (keys < high)
            all_keys.append(keys[is_wanted])
            all_rows.append(rows[is_wanted])
    entries = Entries(np.concatenate(all_keys), np.concatenate(all_rows))
    return Encoded(len(entries.keys), list(encode_buckets(entries, shift, numbers)))
