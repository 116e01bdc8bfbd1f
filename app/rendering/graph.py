"""A control-flow graph as boxes of coloured rows, ready for the SVG template."""

import re
from dataclasses import dataclass
from textwrap import shorten

from pygments.token import STANDARD_TYPES

from app.queries.document import Document
from app.queries.ir.graph import Block, Edge, Graph
from app.rendering.graph_geometry import Arrow, Layout, Point
from app.rendering.graph_layout import lay_out
from indexer.findings import Finding, Placement
from indexer.languages.plain import TOKEN_OF_STYLE
from indexer.model import Style
from indexer.processes.child import Failure

MAX_INSTRUCTIONS = 1500
"""Past this, only the names of blocks are shown."""
MAX_BLOCKS = 1000
MAX_COLUMNS = 80
CHARACTER_WIDTH = 7.55
ROW_HEIGHT = 18

Piece = tuple[str, str]
"""A token class and some text."""


@dataclass(frozen=True)
class Row:
    line: int
    pieces: list[Piece]
    findings: list[Finding]


@dataclass(frozen=True)
class Box:
    rows: list[Row]
    gutter: float

    @property
    def size(self) -> Point:
        columns = max(sum(len(text) for _, text in row.pieces) for row in self.rows)
        return round(self.gutter + columns * CHARACTER_WIDTH + 12), len(self.rows) * ROW_HEIGHT


@dataclass(frozen=True)
class Drawing:
    boxes: list[Box]
    edges: list[tuple[Edge, str]]
    """Each with its label, cut to size."""
    layout: Layout
    names_only: bool


def draw(document: Document, graph: Graph | None, findings: list[Finding]) -> Drawing | Failure:
    if graph is None:
        return Failure("the function's text is too long")
    if not graph.blocks:
        return Failure("the function has no body")
    if len(graph.blocks) > MAX_BLOCKS:
        return Failure(f"it has {len(graph.blocks):,} blocks, and the limit is {MAX_BLOCKS:,}")
    names_only = sum(len(block.instructions) for block in graph.blocks) > MAX_INSTRUCTIONS
    placed = [each for each in findings if each.placement is Placement.EXACT]
    gutter = len(str(document.lines.line_of(graph.blocks[-1].start) + 9)) * CHARACTER_WIDTH + 18
    boxes = [Box(_rows(document, block, placed, names_only), gutter) for block in graph.blocks]
    edges = [(edge, shorten(edge.label, 28, placeholder="…")) for edge in graph.edges]
    arrows = [Arrow(e.source, e.target, len(s) * CHARACTER_WIDTH, e.is_back) for e, s in edges]
    layout = lay_out(tuple(box.size for box in boxes), tuple(arrows))
    return Drawing(boxes, edges, layout, names_only)


def _rows(document: Document, block: Block, findings: list[Finding], names_only: bool) -> list[Row]:
    def row(start: int, end: int, pieces: list[Piece]) -> Row:
        first, last = document.lines.line_of(start), document.lines.line_of(end)
        return Row(first, _cut(pieces), [each for each in findings if first <= each.line <= last])

    end = block.instructions[-1][1] if names_only and block.instructions else block.start
    heading = row(block.start, end, [("nl def", f"{block.name}:")])
    shown = [] if names_only else block.instructions
    return [heading, *(row(*extent, _pieces(document, *extent)) for extent in shown)]


def _pieces(document: Document, start: int, end: int) -> list[Piece]:
    """On one line, without comments."""
    spans, text = document.spans, document.text
    within = document.spans_within(start, end)
    pieces = []
    for span in range(within.start, within.stop)[:MAX_COLUMNS]:
        pieces.append(("", re.sub(r"\s+", " ", text[start : spans.start[span]])))
        start, style = int(spans.end[span]), Style(spans.style[span])
        if style is not Style.COMMENT:
            pieces.append((STANDARD_TYPES[TOKEN_OF_STYLE[style]], text[spans.start[span] : start]))
    return [*pieces, ("", re.sub(r"\s+", " ", text[start:end]))]


def _cut(pieces: list[Piece]) -> list[Piece]:
    kept: list[Piece] = []
    room = MAX_COLUMNS
    for colour, text in pieces:
        if len(text) > room:
            return [*kept, (colour, text[:room]), ("c", "…")]
        if text:
            kept.append((colour, text))
        room -= len(text)
    return kept
