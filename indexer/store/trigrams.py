"""The text index: for each three bytes, the blocks that hold them, in whatever case."""

from array import array
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from pyroaring import BitMap

SEGMENT_ENTRIES = 12_000_000
"""Pairs of trigram and block that are sorted at once: about 100 MB."""

_NEWLINE = ord("\n")
# The only letters outside ASCII that a caseless search takes for letters in it.
_ASCII_TWINS = (("\u212a".encode(), b"k"), ("\u017f".encode(), b"s"))


def trigrams_of(text: bytes) -> NDArray[np.uint32]:
    """Distinct, in order, and none across a line end."""
    if not text.isascii():
        for twin, letter in _ASCII_TWINS:
            text = text.replace(twin, letter)
    codes = np.frombuffer(text.lower(), dtype=np.uint8).astype(np.uint32)
    found = codes[:-2] << 16 | codes[1:-1] << 8 | codes[2:]
    found.sort()
    found = found[np.concatenate(([True], found[1:] != found[:-1]))[: len(found)]]
    parts = found.view(np.uint8).reshape(-1, 4) == _NEWLINE
    kept: NDArray[np.uint32] = found[parts.view(np.uint32).ravel() == 0]
    return kept


class Segment:
    """Gathers the trigrams of blocks, and turns them into bitmaps."""

    def __init__(self) -> None:
        self._entries: list[NDArray[np.uint64]] = []
        self._size = 0

    @property
    def is_full(self) -> bool:
        return self._size >= SEGMENT_ENTRIES

    def add(self, block: int, trigrams: bytes) -> None:
        entries = np.frombuffer(trigrams, dtype=np.uint32).astype(np.uint64) << 32 | block
        self._entries.append(entries.astype(np.uint64, copy=False))
        self._size += len(entries)

    def postings(self) -> Iterator[tuple[int, bytes]]:
        """In order of trigram."""
        if not self._size:
            return
        entries = np.concatenate(self._entries)
        entries.sort()
        trigrams, blocks = (entries >> 32).astype(np.uint32), entries.astype(np.uint32)
        starts = np.flatnonzero(np.concatenate(([True], trigrams[1:] != trigrams[:-1]))).tolist()
        for start, end in zip(starts, [*starts[1:], len(entries)], strict=True):
            bitmap = BitMap(array("I", blocks[start:end].tobytes()))
            yield int(trigrams[start]), bitmap.serialize()
