"""How the entries of a lookup are stored: sorted by key, and cut into buckets by its first bits.

An entry is a key, a file's id, and as many more numbers as its lookup has. Keys are hashes, so the
buckets are about equal, and the one for a key is known without a search.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec import msgpack
from numpy.typing import ArrayLike, NDArray
from xxhash import xxh3_64_intdigest

from indexer.store.encoding import from_planes, to_planes
from indexer.store.parts import LOOKUPS, LookupLayout, Part

BUCKET_ENTRIES = 8192
"""About the most in a bucket. Decoding one then takes a fifth of a millisecond."""

Keys = NDArray[np.uint64]
"""Hashes of 64 bits. A lookup keeps only their first bits."""
Rows = NDArray[np.uint32]
"""A row for each entry: the file's id, and then the other numbers."""


class Entries(NamedTuple):
    keys: Keys
    rows: Rows


def name_key(name: str) -> int:
    return xxh3_64_intdigest(name.encode(errors="replace"))


def name_keys(names: Iterable[str]) -> Keys:
    encoded = "\0".join(names := list(names)).encode(errors="replace").split(b"\0")
    if len(encoded) != len(names):
        return np.fromiter(map(name_key, names), np.uint64)
    return np.fromiter(map(xxh3_64_intdigest, encoded), np.uint64, len(encoded))


def symbol_keys(symbols: ArrayLike) -> Keys:
    """A symbol's key has 63 bits."""
    return np.asarray(symbols, np.uint64) << np.uint64(1)


def pack_entries(keys: Keys, *values: ArrayLike) -> bytes:
    """Packs one file's entries. Each of `values` is a column, or one number for all."""
    packed = np.empty(len(keys), _packed_type(len(values)))
    packed["key"] = keys
    for number, column in enumerate(values):
        packed["values"][:, number] = column
    return packed.tobytes()


@cache
def _packed_type(values: int) -> np.dtype[np.void]:
    return np.dtype([("key", "<u8"), ("values", "<u4", (values,))])


def unpack_entries(part: Part, files: Sequence[int], packed: Sequence[bytes]) -> Entries:
    """Joins the entries of several files."""
    layout = LOOKUPS[part]
    type = _packed_type(layout.values)
    joined = np.frombuffer(b"".join(packed), type)
    rows = np.empty((len(joined), 1 + layout.values), np.uint32)
    rows[:, 0] = np.repeat(files, [len(each) // type.itemsize for each in packed])
    rows[:, 1:] = joined["values"]
    return Entries(shortened(joined["key"], layout), rows)


def shortened(keys: Keys, layout: LookupLayout) -> Keys:
    return keys >> np.uint64(64 - layout.key_bits)


def buckets_for(entries: int) -> int:
    """It is a power of two."""
    return 1 << (entries // BUCKET_ENTRIES).bit_length()


def bucket_shift(layout: LookupLayout, buckets: int) -> int:
    """A shortened key that is shifted by this gives its bucket."""
    return layout.key_bits - (buckets.bit_length() - 1)


def encode_buckets(entries: Entries, shift: int, numbers: range) -> Iterator[tuple[int, bytes]]:
    """The entries, in any order, must all belong in the buckets with these numbers."""
    order = entries.keys.argsort(kind="stable")
    keys, rows = entries.keys[order], entries.rows[order]
    limits = np.arange(numbers.start, numbers.stop + 1, dtype=np.uint64) << np.uint64(shift)
    bounds = keys.searchsorted(limits).tolist()
    for number, start, stop in zip(numbers, bounds, bounds[1:], strict=False):
        yield number, _encode(keys[start:stop], rows[start:stop])


def _encode(keys: Keys, rows: Rows) -> bytes:
    """Keys are stored once, as steps. So are the files, which mostly ascend within a key."""
    is_first = np.ones(len(keys), np.bool_)
    is_first[1:] = keys[1:] != keys[:-1]
    firsts = np.flatnonzero(is_first)
    distinct, files = keys[firsts], rows[:, 0].astype(np.int64)
    steps = np.diff(files, prepend=0)
    steps[firsts] = files[firsts]
    columns = (
        np.diff(distinct, prepend=distinct[:1]),
        np.diff(firsts, append=len(keys)),
        steps << 1 ^ steps >> 63,  # The sign goes into the lowest bit.
        *rows.T[1:],
    )
    return msgpack.encode((distinct[:1].tolist(), [to_planes(each) for each in columns]))


class Bucket:
    def __init__(self, page: bytes) -> None:
        first, (key_steps, count_planes, file_steps, *values) = msgpack.decode(page)
        self.keys: Keys = from_planes(key_steps, np.uint64).cumsum() + np.uint64(sum(first))
        counts = from_planes(count_planes)
        self.starts = np.zeros(len(counts) + 1, np.int32)
        counts.cumsum(out=self.starts[1:])
        steps = from_planes(file_steps)
        sums = np.zeros(len(steps) + 1, np.int64)
        (steps >> 1 ^ -(steps & 1)).cumsum(out=sums[1:])
        self.rows: Rows = np.empty((len(steps), 1 + len(values)), np.uint32)
        self.rows[:, 0] = sums[1:] - sums[self.starts[:-1]].repeat(counts)
        for column, planes in enumerate(values, 1):
            self.rows[:, column] = from_planes(planes, np.uint32)
        self._key_list, self._start_list = self.keys.data, self.starts.data

    @property
    def bytes_used(self) -> int:
        return self.keys.nbytes + self.starts.nbytes + self.rows.nbytes + 1000

    def find(self, key: int) -> Rows | None:
        keys = self._key_list
        at = bisect_left(keys, key)
        if at == len(keys) or keys[at] != key:
            return None
        return self.rows[self._start_list[at] : self._start_list[at + 1]]

    def find_all(self, keys: Keys) -> tuple[NDArray[np.intp], Rows]:
        """Gives the rows of all these keys, and for each row the place of its key among them."""
        first = self.starts[self.keys.searchsorted(keys)]
        counts = self.starts[self.keys.searchsorted(keys, "right")] - first
        places = np.arange(len(keys)).repeat(counts)
        offsets = (first - counts.cumsum() + counts)[places]
        return places, self.rows[offsets + np.arange(len(places))]

    def entries(self) -> Entries:
        return Entries(self.keys.repeat(np.diff(self.starts)), self.rows)
