"""A whole file, in chunks of lines that the browser lays out only when they come into view."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from app.queries.document import Document
from app.queries.project import Project
from app.rendering.annotations import Annotations
from app.rendering.code import Painter, escaped
from app.rendering.urls import Urls

CHUNK_LINES = 100
MAX_SPANS_AT_ONCE = 60_000
"""Past this, chunks come as plain text, and the page asks for each one's links as it nears."""
MAX_SPANS_IN_CHUNK = 50_000
"""A chunk with more stays plain text."""


@dataclass(frozen=True)
class Chunk:
    first: int
    count: int
    html: Markup
    is_pending: bool


class Listing:
    def __init__(self, urls: Urls, project: Project, document: Document) -> None:
        self._document = document
        self._annotations = Annotations(urls, project, document)
        self._painter_for = partial(Painter, urls, project, document, on_its_page=True)

    def chunks(self) -> Iterator[Chunk]:
        document = self._document
        painted_end = len(document.text)
        if len(document.spans) > MAX_SPANS_AT_ONCE:
            painted_end = int(document.spans.start[MAX_SPANS_AT_ONCE // 10])
        painter = self._painter_for([(0, painted_end)])
        for first in range(1, document.lines.count + 1, CHUNK_LINES):
            yield self._chunk(first, painter if self._extent(first)[1] <= painted_end else None)

    def painted_chunk(self, first: int) -> Chunk:
        can_paint = self._can_paint(first)
        return self._chunk(first, self._painter_for([self._extent(first)]) if can_paint else None)

    def _extent(self, first: int) -> tuple[int, int]:
        lines = self._document.lines
        return lines.extent(first)[0], lines.extent(min(first + CHUNK_LINES - 1, lines.count))[1]

    def _can_paint(self, first: int) -> bool:
        within = self._document.spans_within(*self._extent(first))
        return len(self._document.spans.start[within]) <= MAX_SPANS_IN_CHUNK

    def _chunk(self, first: int, painter: Painter | None) -> Chunk:
        document, annotations = self._document, self._annotations
        start, end = self._extent(first)
        html = str(painter.paint(start, end)) if painter else escaped(document.text[start:end])
        lines = []
        for number, code in enumerate(html.split("\n"), first):
            if number not in annotations.lines:
                lines.append(_line(number, code))
                continue
            if painter:
                extent = document.lines.extent(number)
                code = painter.paint_marked(*extent, (), annotations.underlines(number))
            lines.append(
                _line(number, code, annotations.mark(number)) + str(annotations.boxes(number))
            )
        is_pending = painter is None and self._can_paint(first)
        return Chunk(first, len(lines), Markup("".join(lines)), is_pending)


def _line(number: int, code: str, mark: str = "") -> str:
    return (
        f'<span class="l{mark}" id="{number}"><a class="n" href="#{number}" data-n="{number}"></a>'
        f"{code}\n</span>"
    )
