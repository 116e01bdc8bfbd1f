"""A file's lines, in chunks that the browser lays out only when they come into view."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from app.queries.document import Document
from app.queries.ir.folds import attachments, folds_of_line
from app.queries.project import Project
from app.rendering.annotations import Annotations
from app.rendering.code import Painter, escaped
from app.rendering.directives import Directives
from app.rendering.pagination import MAX_SHOWN_LINE, Pagination, Part
from app.rendering.urls import Urls

CHUNK_LINES = 100
MAX_SPANS_AT_ONCE = 60_000
"""Past this, chunks come as plain text, and the page asks for each one's links as it nears."""
SPANS_LIKE_IR_LINE = 10
"""A CHECK line is one span, and takes as long to paint as this many."""
LINES_AT_ONCE = 300
MAX_SPANS_IN_CHUNK = 50_000
"""A chunk with more stays plain text."""


@dataclass(frozen=True)
class Chunk:
    first: int
    count: int
    html: Markup
    is_pending: bool


class Listing:
    def __init__(
        self, urls: Urls, project: Project, document: Document, *, is_aside: bool = False
    ) -> None:
        """A listing that stands aside leaves the page's anchors to another."""
        self._document = document
        self._pagination = document.derived(Pagination)
        self._raw = urls.to("raw", document.path)
        self._annotations = Annotations(urls, project, document)
        self._painter_for = partial(Painter, urls, project, document, on_its_page=not is_aside)
        self._directives = Directives(urls, project, document)
        self._is_ir = document.file.language == "llvm"
        self._numbered_by = "data-line" if is_aside else "id"
        self._page = urls.xref(document.path) if is_aside else ""

    def chunks(self, part: Part | None = None) -> Iterator[Chunk]:
        """Of the whole file, unless a part is given."""
        document = self._document
        first, last = (part.first, part.last) if part else (1, document.lines.count)
        start, painted_end = self._pagination.extent(first, max(first, last))
        starts = document.spans.start[document.spans_within(start, painted_end)]
        if len(starts) + self._is_ir * SPANS_LIKE_IR_LINE * (last - first) > MAX_SPANS_AT_ONCE:
            painted_end = self._pagination.extent(first, min(first + LINES_AT_ONCE - 1, last))[1]
            if len(starts) > MAX_SPANS_AT_ONCE // 10:
                painted_end = min(painted_end, int(starts[MAX_SPANS_AT_ONCE // 10]))
        painter = self._painter_for([(start, painted_end)])
        while first <= last:
            chunk = self._chunk(first, painter if self._extent(first)[1] <= painted_end else None)
            yield chunk
            first += chunk.count

    def painted_chunk(self, first: int) -> Chunk:
        can_paint = self._can_paint(first)
        return self._chunk(first, self._painter_for([self._extent(first)]) if can_paint else None)

    def _extent(self, first: int) -> tuple[int, int]:
        last = min(first + CHUNK_LINES - 1, self._pagination.unbroken_until(first))
        return self._pagination.extent(first, last)

    def _can_paint(self, first: int) -> bool:
        within = self._document.spans_within(*self._extent(first))
        return len(self._document.spans.start[within]) <= MAX_SPANS_IN_CHUNK

    def _chunk(self, first: int, painter: Painter | None) -> Chunk:
        document, annotations = self._document, self._annotations
        start, end = self._extent(first)
        groups = attachments(document, start, end) if painter and self._is_ir else ()
        html = painter.paint(start, end, groups) if painter else escaped(document.text[start:end])
        lines = []
        for number, code in enumerate(str(html).split("\n"), first):
            if number in annotations.lines:
                if painter:
                    extent = self._pagination.extent(number, number)
                    code = painter.paint_marked(*extent, (), annotations.underlines(number))
                line = self._line(number, code, annotations.mark(number))
                lines.append(line + str(annotations.boxes(number)))
            elif self._is_ir:
                is_whole = painter and number not in self._pagination.cut_lines
                directive = is_whole and ";" in code and self._directives.paint(number)
                folds = "".join(f" {fold}" for fold in folds_of_line(document, number))
                lines.append(self._line(number, directive or code, folds))
            else:
                lines.append(self._line(number, code))
        is_pending = painter is None and self._can_paint(first)
        html = "".join(lines) + self._remainder(first + len(lines) - 1)
        return Chunk(first, len(lines), Markup(html), is_pending)

    def _remainder(self, line: int) -> str:
        start, end = self._document.lines.extent(line)
        if end - start <= MAX_SHOWN_LINE:
            return ""
        return (
            f'<span class="notice">Line {line:,} has {end - start - MAX_SHOWN_LINE:,} more'
            f' characters, in <a href="{self._raw}">the raw file</a>.\n</span>'
        )

    def _line(self, number: int, code: str, classes: str = "") -> str:
        return (
            f'<span class="l{classes}" {self._numbered_by}="{number}">'
            f'<a class="n" href="{self._page}#{number}" data-n="{number}"></a>{code}\n</span>'
        )
