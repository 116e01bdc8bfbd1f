"""Matches in one file, and the lines that they lie on."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from app.queries.search.shapes import ShapeMatch
from app.queries.workspace.document import Document
from indexer.caching import cached
from indexer.deadline import check_deadline
from indexer.model.records import NOWHERE, Column, Kind, Role

Ranges = np.ndarray[tuple[int, int], np.dtype[np.int32]]
"""Rows of start and end offsets. A common word has many thousands in one file."""


def as_ranges(pairs: Sequence[tuple[int, int]]) -> Ranges:
    return np.array(pairs, dtype=np.int32).reshape(len(pairs), 2)


def spans_of(document: Document, ranges: Ranges) -> Column:
    """For each range, the first span that it touches, or NOWHERE."""
    # Pygments is too slow to ask for every file that a search comes by.
    if not document.is_analyzed or not len(spans := document.spans):
        return np.full(len(ranges), NOWHERE, dtype=np.int32)
    if document.repeats:
        ranges = ranges - document.repeats.shifts(ranges[:, 0])[:, None]
    first = np.minimum(spans.end.searchsorted(ranges[:, 0], side="right"), len(spans) - 1)
    touches = (spans.start[first] < ranges[:, 1]) & (spans.end[first] > ranges[:, 0])
    found = np.where(touches, first, NOWHERE)
    # An empty range stands for a definition without a written name.
    empty = np.flatnonzero(ranges[:, 0] == ranges[:, 1])
    at = np.minimum(spans.start.searchsorted(ranges[empty, 0]), len(spans) - 1)
    found[empty] = np.where(spans.end[at] == ranges[empty, 0], at, NOWHERE)
    return found.astype(np.int32)


def roles_of(document: Document, spans: Column) -> Column:
    roles = np.full(len(spans), Role.TEXT, dtype=np.int32)
    if (found := spans != NOWHERE).any():
        roles[found] = document.spans.role[spans[found]]
    return roles


def kinds_of(document: Document, spans: Column) -> Column:
    targets = np.full(len(spans), NOWHERE, dtype=np.int32)
    targets[spans != NOWHERE] = document.spans.target[spans[spans != NOWHERE]]
    distinct, places = np.unique(targets, return_inverse=True)
    document.load_sites(distinct.tolist())
    kinds = [
        Kind.UNKNOWN if each == NOWHERE else document.kind_of(each) for each in distinct.tolist()
    ]
    return np.array(kinds, dtype=np.int32)[places]


@dataclass(frozen=True)
class MatchingLine:
    number: int
    ranges: list[tuple[int, int]]
    """Offsets in the file, in order and apart."""
    role: Role
    kind: Kind | None
    """The kind of the symbol that gives the line its role."""
    scope: str | None
    by_spelling: bool = False
    shape: ShapeMatch | None = None
    """The line has its outermost instruction."""


def on_first_line(document: Document, extent: tuple[int, int]) -> tuple[int, int]:
    line_end = document.text.find("\n", *extent)
    return extent[0], extent[1] if line_end < 0 else line_end


def with_context(document: Document, lines: list[MatchingLine], count: int) -> list[MatchingLine]:
    """The lines of one file, each among up to `count` others on each side. Those have no ranges."""
    if not count or not lines:
        return lines
    by_number = {line.number: line for line in lines}
    near = {number + step for number in by_number for step in range(-count, count + 1)}
    return [
        by_number.get(number) or MatchingLine(number, [], Role.TEXT, None, None)
        for number in sorted(near)
        if 1 <= number <= document.lines.count
    ]


class Matches:
    def __init__(
        self,
        document: Document,
        ranges: Ranges,
        by_spelling: Container[int],
        shapes: list[ShapeMatch],
    ) -> None:
        """`by_spelling` has the numbers of the lines that only spell a qualified name."""
        self.document = document
        self._by_spelling = by_spelling
        self._shapes = {each.extent[0]: each for each in shapes}
        self._ranges = ranges[np.lexsort((ranges[:, 1], ranges[:, 0]))]
        lines = document.lines.lines_of(self._ranges[:, 0])
        self._numbers, firsts = np.unique(lines, return_index=True)
        self._bounds = np.append(firsts, len(ranges))

    def __len__(self) -> int:
        """The number of lines."""
        return len(self._numbers)

    @cached
    def _spans(self) -> Column:
        return spans_of(self.document, self._ranges)

    @cached
    def _roles(self) -> Column:
        return roles_of(self.document, self._spans)

    def lines(self, wanted: slice) -> list[MatchingLine]:
        return [self._line(place) for place in range(len(self))[wanted]]

    def definitions_first(self, count: int) -> list[MatchingLine]:
        """Lines on which a match is a whole defined name, and then the others in order."""
        defining = np.flatnonzero(self._roles == Role.DEFINITION)
        if not len(defining):
            return self.lines(slice(count))
        spans = self.document.spans
        at, ranges = self._spans[defining], self._ranges[defining]
        whole = (spans.end[at] == ranges[:, 1]) & (ranges[:, 0] - spans.start[at] <= 1)
        leading = self._bounds.searchsorted(defining[whole][:count], side="right") - 1
        places = dict.fromkeys([*leading.tolist(), *range(min(count, len(self)))])
        return [self._line(place) for place in list(places)[:count]]

    def _line(self, place: int) -> MatchingLine:
        check_deadline()
        document = self.document
        first, end = self._bounds[place : place + 2]
        leading = first + self._roles[first:end].argmin()
        span = self._spans[leading]
        target = NOWHERE if span == NOWHERE else int(document.spans.target[span])
        kind = Kind.UNKNOWN if target == NOWHERE else document.kind_of(target)
        ranges = self._ranges[first:end].tolist()
        return MatchingLine(
            int(self._numbers[place]),
            _merged(ranges),
            Role(self._roles[leading]),
            None if kind is Kind.UNKNOWN else kind,
            document.scope_name(document.scope_at(int(self._ranges[leading, 0]))),
            int(self._numbers[place]) in self._by_spelling,
            next((self._shapes[start] for start, _ in ranges if start in self._shapes), None),
        )


def _merged(ranges: list[list[int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in ranges:
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        elif start < end:
            merged.append((start, end))
    return merged
