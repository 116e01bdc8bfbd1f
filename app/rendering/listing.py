"""A whole file, in chunks of lines that the browser lays out only when they come into view."""

from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup

from app.queries.document import Document
from app.queries.project import Project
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


def chunks(urls: Urls, project: Project, document: Document) -> Iterator[Chunk]:
    spans = document.spans
    painted_end = len(document.text)
    if len(spans) > MAX_SPANS_AT_ONCE:
        painted_end = int(spans.start[MAX_SPANS_AT_ONCE // 10])
    painter = Painter(urls, project, document, [(0, painted_end)], on_its_page=True)
    for first in range(1, document.lines.count + 1, CHUNK_LINES):
        is_painted = _extent(document, first)[1] <= painted_end
        yield _chunk(document, first, painter if is_painted else None)


def painted_chunk(urls: Urls, project: Project, document: Document, first: int) -> Chunk:
    extent = _extent(document, first)
    if not _can_be_painted(document, *extent):
        return _chunk(document, first, None)
    return _chunk(document, first, Painter(urls, project, document, [extent], on_its_page=True))


def _extent(document: Document, first: int) -> tuple[int, int]:
    last = min(first + CHUNK_LINES - 1, document.lines.count)
    return document.lines.extent(first)[0], document.lines.extent(last)[1]


def _can_be_painted(document: Document, start: int, end: int) -> bool:
    within = document.spans_within(start, end)
    return len(document.spans.start[within]) <= MAX_SPANS_IN_CHUNK


def _chunk(document: Document, first: int, painter: Painter | None) -> Chunk:
    start, end = _extent(document, first)
    html = str(painter.paint(start, end)) if painter else escaped(document.text[start:end])
    lines = [
        f'<span class="l" id="{number}"><a class="n" href="#{number}" data-n="{number}"></a>'
        f"{line}\n</span>"
        for number, line in enumerate(html.split("\n"), first)
    ]
    is_pending = painter is None and _can_be_painted(document, start, end)
    return Chunk(first, len(lines), Markup("".join(lines)), is_pending)
