"""Giving each span of a range its colour and its link."""

from collections.abc import Iterable

import numpy as np

from app.queries.code.destinations import Destinations
from app.queries.document import Document
from app.queries.project import Project
from app.values.code import Code, Range, TokenStyle
from indexer.model import NOWHERE, STYLE_OF_KIND, Linkage, Role, Style


class Painter:
    """It paints any part of the ranges that it was made for."""

    def __init__(self, project: Project, document: Document, ranges: Iterable[Range]) -> None:
        self._document = document
        targets: set[int] = set()
        for start, end in ranges:
            targets.update(document.spans.target[document.spans_within(start, end)].tolist())
        self._destinations = Destinations(project, document, targets - {NOWHERE})
        self._looks: dict[tuple[int, int, int], TokenStyle] = {}
        """The look of each combination of target, role and style that was met."""

    def paint(self, start: int, end: int) -> Code:
        spans, known = self._document.spans, self._looks
        within = self._document.spans_within(start, end)
        chosen = np.flatnonzero(spans.end[within] > spans.start[within]) + within.start
        roles = np.minimum(spans.role[chosen], Role.REFERENCE)  # All uses link alike.
        keys = (column.tolist() for column in (spans.target[chosen], roles, spans.style[chosen]))
        starts = spans.start[chosen].tolist()
        looks = [
            known.get(key) or self._new_look(key, offset)
            for key, offset in zip(zip(*keys, strict=True), starts, strict=True)
        ]
        return Code(
            start, self._document.text[start:end], starts, spans.end[chosen].tolist(), looks
        )

    def _new_look(self, key: tuple[int, int, int], offset: int) -> TokenStyle:
        document, (target, role, _), style = self._document, key, Style(key[2])
        link = None if target == NOWHERE else self._destinations.of(target, role, offset)
        if link is None:
            look = TokenStyle(style)
        else:
            if document.targets[target].linkage is Linkage.LINKED:
                style = STYLE_OF_KIND.get(document.kind_of(target), style)
            stored = document.links.get(target)
            identity = hash(stored.symbols) & 0xFFFFFFFF if stored and stored.symbols else target
            look = TokenStyle(style, link, identity, role == Role.DEFINITION)
        self._looks[key] = look
        return look


def unpainted(document: Document, start: int, end: int) -> Code:
    return Code(start, document.text[start:end])
