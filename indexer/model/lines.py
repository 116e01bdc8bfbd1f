import numpy as np

from indexer.model.records import Column

_AT_ONCE = 2**22
"""The characters that are copied at a time."""


def _breaks(text: str, start: int) -> Column:
    one_byte_each = text[start : start + _AT_ONCE].encode("ascii", errors="replace")
    return (np.flatnonzero(np.frombuffer(one_byte_each, np.uint8) == ord("\n")) + start).astype(
        np.int32
    )


class Lines:
    """Converts between a text's offsets and its lines and columns, which count from 1."""

    def __init__(self, text: str) -> None:
        breaks = np.concatenate([_breaks(text, at) for at in range(0, len(text) + 1, _AT_ONCE)])
        self.starts: Column = np.concatenate(([0], breaks + 1), dtype=np.int32)
        self.ends: Column = np.concatenate((breaks, [len(text)]), dtype=np.int32)
        self.count = len(self.starts) - int(self.starts[-1] == len(text))

    def line_of(self, offset: int) -> int:
        return int(self.starts.searchsorted(np.int32(offset), side="right"))

    def lines_of(self, offsets: Column) -> Column:
        return self.starts.searchsorted(offsets, side="right").astype(np.int32)

    def position(self, offset: int) -> tuple[int, int]:
        line = self.line_of(offset)
        return line, offset - self.starts.item(line - 1) + 1

    def extent(self, line: int) -> tuple[int, int]:
        """The start and the end of the line, without its line break."""
        return self.starts.item(line - 1), self.ends.item(line - 1)

    def offset(self, line: int, column: int) -> int | None:
        if not 1 <= line <= self.count:
            return None
        start, end = self.extent(line)
        return start + column - 1 if 1 <= column <= end - start else None
