"""Parts of a text that equal an earlier part, as most dumps of a pass log do.

A repeat is whole lines, and so is its original, which holds no repeat. It is neither analyzed nor
stored: whatever is said of the original holds for it. The *stored* text is the rest.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.model.records import Column, Repeat


class Piece(NamedTuple):
    """A range that has records, and how much further on it is meant."""

    start: int
    end: int
    shift: int


class Repeats:
    def __init__(self, repeats: Sequence[Repeat] = ()) -> None:
        """They are in order."""
        self._starts, self._ends, self._originals = np.array(repeats, np.int32).reshape(-1, 3).T
        self._shifts = np.append(self._starts - self._originals, np.int32(0))
        self._left_out = np.cumsum([0, *(self._ends - self._starts)], dtype=np.int32)
        """The characters in the repeats before each one, and last in all."""
        self._stored_starts = self._starts - self._left_out[:-1]

    def __bool__(self) -> bool:
        return bool(len(self._starts))

    def within(self, start: int, end: int) -> list[Repeat]:
        first, stop = (
            self._ends.searchsorted(np.int32(start), "right"),
            self._starts.searchsorted(np.int32(end)),
        )
        columns = self._starts, self._ends, self._originals
        return list(zip(*(each[first:stop].tolist() for each in columns), strict=True))

    def pieces(self, start: int, end: int) -> Iterator[Piece]:
        """Cuts a range at the edges of the repeats, and gives the original of each of those."""
        for first, last, original in self.within(start, end) if self else ():
            if start < first:
                yield Piece(start, first, 0)
            shift = first - original
            yield Piece(max(start, first) - shift, min(end, last) - shift, shift)
            start = last
        if start < end:
            yield Piece(start, end, 0)

    def shifts(self, offsets: Column) -> Column:
        """Tells how far each offset lies behind its original, or 0 if it is in no repeat."""
        number = self._ends.searchsorted(offsets, "right")
        is_inside = self._starts.searchsorted(offsets, "right") > number
        return np.where(is_inside, self._shifts[number], 0).astype(np.int32)

    def original_of(self, offset: int) -> int:
        return offset - int(self.shifts(np.array([offset], np.int32))[0]) if self else offset

    def with_copies(self, ranges: NDArray[np.int32]) -> NDArray[np.int32]:
        """Takes rows of a start and an end, and adds those of each repeat of them."""
        ranges = ranges[ranges[:, 0].argsort(kind="stable")]
        firsts = ranges[:, 0].searchsorted(self._originals)
        stops = ranges[:, 0].searchsorted(self._ends - self._shifts[:-1])
        copies = (
            ranges[firsts[n] : stops[n]] + self._shifts[n] for n in (stops > firsts).nonzero()[0]
        )
        return np.concatenate([ranges, *copies])

    def shifts_to_copies(self, offset: int) -> list[int]:
        """Tells how far behind an offset each repeat of it lies."""
        shifts = self._shifts[:-1]
        found: list[int] = shifts[
            (self._originals <= offset) & (offset < self._ends - shifts)
        ].tolist()
        return found

    def to_store(self, text: str) -> str:
        return "".join(text[a:b] for a, b, shift in self.pieces(0, len(text)) if not shift)

    def restored(self, stored: str) -> str:
        pieces = self.pieces(0, len(stored) + int(self._left_out[-1]))
        places = ((self.stored_offset(start), end - start) for start, end, _ in pieces)
        texts: dict[tuple[int, int], str] = {}
        return "".join([texts.setdefault(p, stored[p[0] : sum(p)]) for p in places])

    def stored_offset(self, offset: int) -> int:
        """The offset must be in no repeat."""
        return offset - int(self._left_out[self._ends.searchsorted(np.int32(offset), "right")])

    def from_stored(self, ranges: NDArray[np.int32]) -> NDArray[np.int32]:
        """Takes ranges within lines of the stored text."""
        before = self._stored_starts.searchsorted(ranges[:, :1], "right")
        return (ranges + self._left_out[before]).astype(np.int32)
