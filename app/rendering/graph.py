"""A control-flow graph as boxes of coloured rows, ready for the SVG template."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from textwrap import shorten

from app.rendering.code import CLASS_OF_STYLE
from app.rendering.graph_geometry import Arrow, Layout, Point
from app.rendering.graph_layout import lay_out
from app.values.graphs import ControlFlow, Edge, GraphLine
from indexer.model.findings import Finding
from indexer.model.records import Style

MAX_COLUMNS = 80
MAX_LABEL = 28
CHARACTER_WIDTH = 7.55
ROW_HEIGHT = 18

Piece = tuple[str, str]
"""A token's class, and its text."""


@dataclass(frozen=True)
class BoxRow:
    line: int
    pieces: list[Piece]
    findings: list[Finding]


@dataclass(frozen=True)
class Box:
    rows: list[BoxRow]
    gutter: float

    @property
    def size(self) -> Point:
        columns = max(sum(len(text) for _, text in row.pieces) for row in self.rows)
        return round(self.gutter + columns * CHARACTER_WIDTH + 12), len(self.rows) * ROW_HEIGHT


@dataclass(frozen=True)
class Drawing:
    boxes: list[Box]
    edges: list[tuple[Edge, str]]
    """Each edge, and its label as it is shown."""
    layout: Layout


def draw(graph: ControlFlow) -> Drawing:
    """It must have blocks."""
    gutter = len(str(graph.blocks[-1].label.line + 9)) * CHARACTER_WIDTH + 18
    exits = Counter(edge.source for edge in graph.edges)
    cases: defaultdict[int, list[Edge]] = defaultdict(list)
    edges = []
    for edge in graph.edges:
        is_case = exits[edge.source] > 2
        if is_case and edge.label:
            cases[edge.target].append(edge)
        edges.append((edge, "" if is_case else shorten(edge.label, MAX_LABEL, placeholder="…")))
    boxes = [Box(_rows(graph, place, cases[place]), gutter) for place in range(len(graph.blocks))]
    arrows = [Arrow(e.source, e.target, len(s) * CHARACTER_WIDTH, e.is_back) for e, s in edges]
    return Drawing(boxes, edges, lay_out(tuple(box.size for box in boxes), tuple(arrows)))


def _rows(graph: ControlFlow, place: int, cases: list[Edge]) -> list[BoxRow]:
    """The many edges of a switch run close together, so each block names its own cases."""
    block = graph.blocks[place]
    named = []
    for edge in cases:
        source = graph.blocks[edge.source]
        words = f"; from {source.label.pieces[0][1]} {edge.label}"
        line = (source.instructions or [source.label])[-1].line
        named.append(GraphLine(line, [(Style.COMMENT, words)], []))
    return [_row(block.label, " def"), *(_row(each, "") for each in (*named, *block.instructions))]


def _row(line: GraphLine, more_classes: str) -> BoxRow:
    kept: list[Piece] = []
    room = MAX_COLUMNS
    for style, text in line.pieces:
        classes = CLASS_OF_STYLE[style] + more_classes if style else ""
        if len(text) > room:
            kept += (classes, text[:room]), (CLASS_OF_STYLE[Style.COMMENT], "…")
            break
        if text:
            kept.append((classes, text))
        room -= len(text)
    return BoxRow(line.line, kept, line.findings)
