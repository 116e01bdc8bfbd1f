"""Which lines of a file share a page. Nearly every file has just one."""

from bisect import bisect_right

import numpy as np

from app.queries.workspace.document import Document
from app.values.files import Part
from indexer.caching import cached

MAX_WHOLE_LINES = 150_000
MAX_WHOLE_CHARACTERS = 8 * 2**20
PART_LINES = 25_000
PART_CHARACTERS = 2 * 2**20
"""Parts are small, since a link to a line of any part loads the first on its way."""
MAX_SHOWN_LINE = 2**20
"""The most characters that are shown of a line. The rest is left to the raw file."""


class Pagination:
    def __init__(self, document: Document) -> None:
        self._lines = lines = document.lines
        lengths = (lines.ends - lines.starts)[: lines.count]
        self.cut_lines: list[int] = (np.flatnonzero(lengths > MAX_SHOWN_LINE) + 1).tolist()
        shown_before = np.concatenate(([0], np.cumsum(np.minimum(lengths, MAX_SHOWN_LINE) + 1)))
        is_whole = lines.count <= MAX_WHOLE_LINES and shown_before[-1] <= MAX_WHOLE_CHARACTERS
        self.parts = [Part(1, 1, lines.count)] if is_whole else []
        done = lines.count if is_whole else 0
        while done < lines.count:
            filled = int(shown_before.searchsorted(shown_before[done] + PART_CHARACTERS))
            last = min(filled, done + PART_LINES, lines.count)
            self.parts.append(Part(len(self.parts) + 1, done + 1, last))
            done = last

    def part_with(self, line: int) -> Part:
        """The last one, if the file ends before that line."""
        return self.parts[bisect_right(self.parts, line, key=lambda part: part.first) - 1]

    def unbroken_until(self, line: int) -> int:
        """The first line from there on that is cut, or that ends a part."""
        cut = bisect_right(self.cut_lines, line - 1)
        return min([self.part_with(line).last, *self.cut_lines[cut : cut + 1]])

    def extent(self, first: int, last: int) -> tuple[int, int]:
        """The range from the start of the first line to the end of what is shown of the last."""
        start, end = self._lines.extent(last)
        return self._lines.extent(first)[0], min(end, start + MAX_SHOWN_LINE)


@cached
def pagination(document: Document) -> Pagination:
    return Pagination(document)
