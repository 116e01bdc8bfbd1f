"""A file's lines, a hundred at a time."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator

import numpy as np

from app.errors import NotFoundError
from app.queries.files.code.annotations import Annotations
from app.queries.files.code.pagination import pagination
from app.queries.files.code.paint import Painter, unpainted
from app.queries.joins.word_links import with_word_links
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from app.values.code import Chunk, Range
from app.values.files import Part
from indexer.caching import cached
from indexer.languages.syntax import Fold, Foldable

CHUNK_LINES = 100
MAX_SPANS_AT_ONCE = 20_000
"""Past this, only the top is painted, and the page asks for each further chunk as it nears."""
EMBEDDING_COST = 2
"""The limit is this much lower where an embedded language has to be read as well."""
LINES_AT_ONCE = 300
MAX_SPANS_IN_CHUNK = 50_000
"""A chunk with more stays plain text."""


@cached
def _folds_by_chunk(document: Document) -> dict[int, dict[int, tuple[Fold, ...]]]:
    """Every page of a file needs all its folds, and a large file's structure is not kept whole."""
    return {}


class Chunks:
    def __init__(self, project: Project, document: Document) -> None:
        self._project = project
        self._pagination = pagination(document)
        self._annotations = Annotations(project, document)
        self._document = document.with_embedded
        self._has_embedded = self._document is not document

    def of(self, part: Part) -> Iterator[Chunk]:
        document, first, last = self._document, part.first, part.last
        start, painted_end = self._pagination.extent(first, max(first, last))
        pieces = document.repeats.pieces(start, painted_end)
        starts = np.concatenate([[start], *(document.spans.part(*each).start for each in pieces)])
        limit = MAX_SPANS_AT_ONCE // (EMBEDDING_COST if self._has_embedded else 1)
        if len(starts) > limit:
            top_end = self._pagination.extent(first, min(first + LINES_AT_ONCE - 1, last))[1]
            painted_end = min(top_end, int(starts[MAX_SPANS_AT_ONCE // 4]))
        painter = Painter(self._project, document, [(start, painted_end)])
        while first <= last:
            chunk = self._chunk(first, painter if self._extent(first)[1] <= painted_end else None)
            yield chunk
            first += chunk.count

    def painted(self, first: int) -> Chunk:
        if first > self._document.lines.count:
            raise NotFoundError(f"{self._document.path} has no line {first}")
        ranges = [self._extent(first)]
        painter = Painter(self._project, self._document, ranges) if self._can_paint(first) else None
        return self._chunk(first, painter)

    def _lines(self, first: int) -> range:
        return range(first, min(first + CHUNK_LINES, self._pagination.unbroken_until(first) + 1))

    def _extent(self, first: int) -> Range:
        return self._pagination.extent(first, self._lines(first)[-1])

    def _can_paint(self, first: int) -> bool:
        within = self._document.spans.within(*self._extent(first))
        return len(self._document.spans.start[within]) <= MAX_SPANS_IN_CHUNK

    def _chunk(self, first: int, painter: Painter | None) -> Chunk:
        document, lines, (start, end) = self._document, self._lines(first), self._extent(first)
        parts = list(self._folded_parts(start, end)) if painter else []
        code = painter.paint(start, end) if painter else unpainted(document, start, end)
        return Chunk(
            first,
            len(lines),
            with_word_links(self._project, document, code) if painter else code,
            painter is None and self._can_paint(first),
            self._emptied_lines(parts) | self._folded_lines(lines),
            parts,
            self._annotations.within(lines),
            document.lines.extent(lines[-1])[1] - end,
        )

    def _folded_lines(self, lines: range) -> dict[int, tuple[Fold, ...]]:
        known = _folds_by_chunk(self._document)
        if lines.start not in known:
            known[lines.start] = self._read_folded_lines(lines)
        return known[lines.start]

    def _read_folded_lines(self, lines: range) -> dict[int, tuple[Fold, ...]]:
        """Something that shares its first line with what precedes it is not folded."""
        start, end = self._extent(lines.start)
        text, folded = self._document.text, {}
        starts = self._document.lines.starts[lines.start - 1 : lines.stop - 1].tolist()
        for each in self._foldable(self._document.syntax.foldable_lines, start, end + 1):
            first = max(bisect_right(starts, each.start) - 1, 0)
            if each.start == starts[first] or not text[starts[first] : each.start].strip():
                for line in lines[first : bisect_right(starts, each.end - 1)]:
                    folded[line] = each.folds
        for first, last, _ in self._document.repeats.within(start, end + 1):
            for line in lines[bisect_left(starts, first) : bisect_left(starts, last)]:
                folded[line] = (*folded.get(line, ()), Fold.REPEATS)
        return folded

    def _foldable(
        self, find: Callable[[int, int], Iterator[Foldable]], start: int, end: int
    ) -> Iterator[Foldable]:
        for first, last, shift in self._document.repeats.pieces(start, end):
            for each in find(first, last):
                if not shift:
                    yield each
                elif first < each.end and each.start < last:
                    yield Foldable(each.start + shift, each.end + shift, each.folds)

    def _folded_parts(self, start: int, end: int) -> Iterator[tuple[int, int, Fold]]:
        """One that is wrapped has a piece on each line, after that line's indentation."""
        for each in self._foldable(self._document.syntax.foldable_parts, start, end):
            position = each.start
            for piece in self._document.text[each.start : each.end].split("\n"):
                shown = piece if position == each.start else piece.lstrip()
                piece_end = position + len(piece)
                if shown and start < piece_end <= end:
                    yield piece_end - len(shown), piece_end, each.folds[0]
                position = piece_end + 1

    def _emptied_lines(self, parts: list[tuple[int, int, Fold]]) -> dict[int, tuple[Fold, ...]]:
        """A line that holds nothing but one folded part is folded with it."""
        text, line_of = self._document.text, self._document.lines.line_of
        return {
            line_of(start): (fold,)
            for start, end, fold in parts
            if text.startswith("\n", end)
            and not text[text.rfind("\n", 0, start) + 1 : start].strip()
        }
