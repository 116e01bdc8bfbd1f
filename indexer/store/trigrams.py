"""The text index: for each three bytes, the blocks that hold them, in whatever case."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from indexer.store.encoding import compress, decompress

SEGMENT_ENTRIES = 12_000_000
"""The most pairs of trigram and block that are sorted at once. They take about 100 MB."""
SEGMENT_BLOCKS = 2**16

_NEWLINE = ord("\n")
# The only letters outside ASCII that a caseless search takes for letters in it.
_ASCII_TWINS = (("\u212a".encode(), b"k"), ("\u017f".encode(), b"s"))
_SHORT = 24
"""A list of up to this many blocks would grow by being compressed."""


def trigrams_of(text: bytes) -> NDArray[np.uint32]:
    """Returns the distinct trigrams in order, without those that cross a line end."""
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


class Postings:
    """Gathers the trigrams of blocks from `first_block` on, and turns them into postings."""

    def __init__(self, first_block: int) -> None:
        self.first_block = first_block
        self._trigrams: dict[int, bytes] = {}
        self.size = 0

    def has_room_for(self, block: int) -> bool:
        return self.size < 4 * SEGMENT_ENTRIES and block - self.first_block < SEGMENT_BLOCKS

    def add(self, block: int, trigrams: bytes) -> None:
        self._trigrams[block - self.first_block] = trigrams
        self.size += len(trigrams)

    def pages(self) -> list[tuple[int, bytes]]:
        """Gives each trigram in order, with the deltas of its blocks: low bytes, then high."""
        return list(self._pages()) if self.size else []

    def _pages(self) -> Iterator[tuple[int, bytes]]:
        entries = np.frombuffer(b"".join(self._trigrams.values()), np.uint32).astype(np.uint64)
        entries <<= np.uint64(16)
        counts = [len(each) // 4 for each in self._trigrams.values()]
        entries |= np.fromiter(self._trigrams, np.uint16).repeat(counts)
        entries.sort()
        trigrams, blocks = (entries >> 16).astype(np.uint32), entries.astype(np.uint16)
        starts = np.flatnonzero(np.concatenate(([True], trigrams[1:] != trigrams[:-1])))
        steps = np.diff(blocks, prepend=blocks[:1])
        steps[starts] = blocks[starts]
        low, high = steps.astype(np.uint8).tobytes(), (steps >> 8).astype(np.uint8).tobytes()
        ends = [*starts[1:].tolist(), len(entries)]
        for trigram, start, end in zip(
            trigrams[starts].tolist(), starts.tolist(), ends, strict=True
        ):
            planes = low[start:end] + high[start:end]
            yield trigram, b"\0" + planes if end - start <= _SHORT else compress(planes)


def blocks_in(posting: bytes) -> NDArray[np.uint32]:
    """Returns a posting's blocks, counted from the first block of its segment."""
    planes = decompress(posting) if posting[0] else posting[1:]
    low, high = np.frombuffer(planes, dtype=np.uint8).reshape(2, -1)
    return np.cumsum(low | high.astype(np.uint32) << 8, dtype=np.uint32)
