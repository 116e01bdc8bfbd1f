"""Text and spans to HTML: colour and links in one pass."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import pairwise

import numpy as np
from markupsafe import Markup
from pygments.token import STANDARD_TYPES

from app.queries.destinations import Action, Destination, Destinations
from app.queries.document import Document
from app.queries.project import Project
from app.rendering.urls import Urls
from indexer.languages.plain import TOKEN_OF_STYLE
from indexer.model import NOWHERE, STYLE_OF_KIND, Column, Kind, Linkage, Role, Style

_CLASS_OF_STYLE = {style.value: STANDARD_TYPES[token] for style, token in TOKEN_OF_STYLE.items()}
_CLASS_OF_ACTION = {
    Action.JUMP: "",
    Action.CHOOSE: " several",
    Action.DESCRIBE: "",
    Action.DESCRIBE_UNUSED: " unused",
    Action.SEARCH: " unknown",
}
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_GROWTH = np.zeros(256, dtype=np.int8)
_GROWTH[[ord(character) for character in _ENTITIES]] = [len(e) - 1 for e in _ENTITIES.values()]

Underline = tuple[int, int, str]
"""Its start, its end and its class."""
Group = tuple[int, int, str]
"""The same, of whole spans on one line that an element goes around."""


def class_of_kind(kind: Kind) -> str:
    return _CLASS_OF_STYLE[STYLE_OF_KIND.get(kind, Style.NAME)]


def escaped(text: str) -> str:
    # A browser drops a NUL, which would shift the columns after it.
    return escape(text, quote=False).replace("\0", "\ufffd")


def _shifts(text: str) -> Column:
    """How far escaping moves each offset."""
    growth = _GROWTH[np.frombuffer(text.encode("ascii", errors="replace"), dtype=np.uint8)]
    return np.concatenate(([0], growth.cumsum()), dtype=np.int32)


def _edges(groups: Sequence[Group], text: str, start: int) -> list[tuple[int, str]]:
    """Each tag and its place in the escaped text, last first."""
    if not groups:
        return []
    shifts = _shifts(text)
    return [
        (offset - start + int(shifts[offset - start]), tag)
        for first, last, name in reversed(groups)
        for offset, tag in ((last, "</span>"), (first, f'<span class="{name}">'))
    ]


class Painter:
    """Paints any part of the ranges that it was made for."""

    def __init__(
        self,
        urls: Urls,
        project: Project,
        document: Document,
        ranges: Iterable[tuple[int, int]],
        *,
        on_its_page: bool = False,
    ) -> None:
        self._urls = urls
        self._project = project
        self._document = document
        self._on_its_page = on_its_page
        targets: set[int] = set()
        for start, end in ranges:
            targets.update(document.spans.target[document.spans_within(start, end)].tolist())
        self._destinations = Destinations(project, document, targets - {NOWHERE})
        self._tags: dict[tuple[int, int, int], tuple[str, str]] = {}

    def paint(self, start: int, end: int, groups: Sequence[Group] = ()) -> Markup:
        """No element runs over a line end, so the result can be split into lines."""
        text = self._document.text[start:end]
        html = escaped(text)
        pieces = []
        position = 0
        edges = _edges(groups, text, start)
        for first, last, offset, key in self._spans(text, start):
            while edges and edges[-1][0] <= first:
                edge, tag = edges.pop()
                pieces.append(html[position:edge] + tag)
                position = edge
            opening, closing = self._tags.get(key) or self._make_tags(key, offset)
            token = html[first:last]
            if "\n" in token:
                token = token.replace("\n", f"{closing}\n{opening}")
            pieces.append(f"{html[position:first]}{opening}{token}{closing}")
            position = last
        for edge, tag in reversed(edges):
            pieces.append(html[position:edge] + tag)
            position = edge
        pieces.append(html[position:])
        return Markup("".join(pieces))

    def paint_marked(
        self, start: int, end: int, bold: Sequence[tuple[int, int]], underlines: Sequence[Underline]
    ) -> str:
        """Within one line. The ranges in bold are in order and apart."""
        bold = bold[bisect_left(bold, (start,)) : bisect_left(bold, (end,))]
        ranges = [*bold, *((first, last) for first, last, _ in underlines)]
        edges = {edge for each in ranges for edge in each if start < edge < end}
        pieces = []
        for first, last in pairwise(sorted({start, end, *edges})):
            html = str(self.paint(first, last))
            if tone := next((tone for a, b, tone in underlines if a <= first < b), None):
                html = f'<u class="{tone}">{html}</u>'
            pieces.append(f"<b>{html}</b>" if any(a <= first < b for a, b in bold) else html)
        return "".join(pieces)

    def _spans(self, text: str, start: int) -> Iterator[tuple[int, int, int, tuple[int, int, int]]]:
        """Each one's extent in the escaped text, its offset, and what decides its tags."""
        spans = self._document.spans
        within = self._document.spans_within(start, start + len(text))
        chosen = np.flatnonzero(spans.end[within] > spans.start[within]) + within.start
        shifts = _shifts(text)

        def in_html(offsets: Column) -> list[int]:
            relative = np.minimum(np.maximum(offsets - start, 0), len(text))
            shifted: list[int] = (relative + shifts[relative]).tolist()
            return shifted

        roles = np.minimum(spans.role[chosen], Role.REFERENCE)
        keys = (column.tolist() for column in (spans.target[chosen], roles, spans.style[chosen]))
        starts = spans.start[chosen]
        extents = in_html(starts), in_html(spans.end[chosen])
        return zip(*extents, starts.tolist(), zip(*keys, strict=True), strict=True)

    def _make_tags(self, key: tuple[int, int, int], offset: int) -> tuple[str, str]:
        target, role, style = key
        document = self._document
        destination = None if target == NOWHERE else self._destinations.of(target, role)
        if destination is None:
            tags = f'<span class="{_CLASS_OF_STYLE[style]}">', "</span>"
        else:
            if document.targets[target].linkage is Linkage.LINKED:
                style = STYLE_OF_KIND.get(document.kind_of(target), style)
            classes = _CLASS_OF_STYLE[style] + _CLASS_OF_ACTION[destination.action]
            if role == Role.DEFINITION:
                classes += " def"
            link = document.links.get(target)
            identity = hash(link.symbols) & 0xFFFFFFFF if link and link.symbols else target
            href = self._href(destination, offset)
            tags = f'<a class="{classes}" href="{href}" data-s="{identity:x}">', "</a>"
        self._tags[key] = tags
        return tags

    def _href(self, destination: Destination, offset: int) -> str:
        document, urls = self._document, self._urls
        if destination.file is document.file and self._on_its_page:
            return f"#{destination.line}"
        if destination.file:
            return urls.xref(self._project.path_of(destination.file), destination.line)
        if destination.id:
            return urls.symbol(destination.id)
        route = "definitions" if destination.action is Action.CHOOSE else "goto"
        line, column = document.lines.position(offset)
        return f"{urls.to(route, document.path)}?line={line}&amp;column={column}"
