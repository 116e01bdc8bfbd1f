"""Giving each span of a range its colour and its link."""

from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from app.queries.files.code.destinations import Destinations
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from app.values.code import Action, Code, Range, TokenStyle
from indexer.model.records import NOWHERE, STYLE_OF_KIND, Kind, Link, Linkage, Role, Style
from indexer.model.repeats import Piece

_STYLES = {style.value: style for style in Style}  # Calling an enum is slow.
_DEFINITION, _LINKED = Role.DEFINITION, Linkage.LINKED


class Painter:
    """It paints any part of the ranges that it was made for."""

    def __init__(self, project: Project, document: Document, ranges: Iterable[Range]) -> None:
        self._document = document
        targets: set[int] = set()
        for start, end, _ in (e for each in ranges for e in document.repeats.pieces(*each)):
            targets.update(document.spans.target[document.spans.within(start, end)].tolist())
        implicit = targets.intersection(document.stored_targets.of_kind(Kind.IMPLICIT))
        void = set(filter(document.is_void, implicit))
        self._is_void = np.zeros(len(document.targets) + 1, np.bool_) if void else None
        """For each target, and for NOWHERE, whether its spans stay plain text."""
        if self._is_void is not None:
            self._is_void[list(void)] = True
        self._destinations = Destinations(project, document, targets - void - {NOWHERE})
        self._by_span: dict[int, TokenStyle] = {}
        """The key has a span's target, role and style in its bytes."""
        self._by_link: dict[tuple[Link | None, int], TokenStyle] = {}
        """Each distinct expression in C++ is a target, but many lead to the same symbol."""

    def paint(self, start: int, end: int) -> Code:
        if not self._document.repeats:
            return self._paint(start, end)
        starts: list[int] = []
        ends: list[int] = []
        styles: list[TokenStyle] = []
        for piece in self._document.repeats.pieces(start, end):
            code = self._paint(piece.start, piece.end)
            starts += (each + piece.shift for each in code.starts)
            ends += (each + piece.shift for each in code.ends)
            styles += map(self._moved(code.styles, piece).__getitem__, code.styles)
        return Code(start, self._document.text[start:end], starts, ends, styles)

    def _moved(self, styles: Iterable[TokenStyle], piece: Piece) -> dict[TokenStyle, TokenStyle]:
        """A jump within a repeat's original becomes one within the repeat."""
        document, moved = self._document, {each: each for each in styles}
        at, line_of = piece.start + piece.shift, document.lines.line_of
        for start, end, original in document.repeats.within(at, at + 1):
            lines = range(line_of(original), line_of(original + end - start - 1) + 1)
            further = line_of(start) - lines.start
            for style in moved:
                if (to := style.destination) and to.path == document.path and to.line in lines:
                    moved[style] = replace(style, destination=replace(to, line=to.line + further))
        return moved

    def _paint(self, start: int, end: int) -> Code:
        spans, known = self._document.spans, self._by_span
        within = spans.within(start, end)
        is_shown = spans.end[within] > spans.start[within]
        if self._is_void is not None:
            is_shown &= ~self._is_void[spans.target[within]]
        chosen = np.flatnonzero(is_shown) + within.start
        roles = spans.role[chosen]
        roles[(roles > Role.REFERENCE) & (roles < Role.TEXT)] = Role.REFERENCE  # Uses link alike.
        keys = (spans.target[chosen].astype(np.int64) << 8 | roles) << 8 | spans.style[chosen]
        starts = spans.start[chosen].tolist()
        styles = [
            known.get(key) or self._learn(key, offset)
            for key, offset in zip(keys.tolist(), starts, strict=True)
        ]
        text = self._document.text[start:end]
        return Code(start, text, starts, spans.end[chosen].tolist(), styles)

    def _learn(self, key: int, offset: int) -> TokenStyle:
        link = self._document.links.get(key >> 16)
        alike = link, key & 0xFFFF
        style = self._by_link.get(alike) or self._make(key, link, offset)
        if link and style.destination and style.destination.action is Action.JUMP:
            self._by_link[alike] = style
        # A list of definitions names the line that it was reached from.
        if not (style.destination and style.destination.action is Action.CHOOSE):
            self._by_span[key] = style
        return style

    def _make(self, key: int, link: Link | None, offset: int) -> TokenStyle:
        document, target, role, style = (
            self._document,
            key >> 16,
            key >> 8 & 255,
            _STYLES[key & 255],
        )
        destination = None if target == NOWHERE else self._destinations.of(target, role, offset)
        if destination is None:
            return TokenStyle(style)
        if document.targets[target].linkage is _LINKED:
            style = STYLE_OF_KIND.get(document.kind_of(target), style)
        identity = hash(link.symbols) & 0xFFFFFFFF if link and link.symbols else target
        return TokenStyle(style, destination, identity, role == _DEFINITION)


def unpainted(document: Document, start: int, end: int) -> Code:
    return Code(start, document.text[start:end])
