"""Single lines out of files, with the rest of a long line cut away around its matches."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby

from app.queries.files.code.annotations import Annotations
from app.queries.files.code.paint import Painter, unpainted
from app.queries.search.matches import MatchingLine
from app.queries.workspace.document import Document, version_of
from app.queries.workspace.positions import Position, TextRange
from app.queries.workspace.project import Project
from app.values.code import Code, Range, Row
from indexer.model.records import Role

WHOLE_LINE = 160
"""A line of up to this many characters is never cut."""
AROUND_MATCH = 40
SHORTEST_CUT = 12
MAX_SHOWN = 300
MAX_LEXED_BYTES = 20_000
"""Pygments has to read a whole file to colour one line, so a larger file's rows stay plain."""


def kept_ranges(start: int, end: int, matches: Sequence[Range]) -> list[Range]:
    """The parts of a line to show."""
    if end - start <= WHOLE_LINE:
        return [(start, end)]
    kept: list[Range] = []
    for first, last in matches or [(start, start + WHOLE_LINE - AROUND_MATCH)]:
        first, last = first - AROUND_MATCH, min(last, first + MAX_SHOWN) + AROUND_MATCH
        last = end if end - last < SHORTEST_CUT else last
        if kept and first - kept[-1][1] < SHORTEST_CUT:
            kept[-1] = kept[-1][0], last
        else:
            kept.append((start if first - start < SHORTEST_CUT else first, last))
        if sum(last - first for first, last in kept) >= MAX_SHOWN:
            break
    return kept


def _painting(
    project: Project, document: Document, ranges: list[Range]
) -> Callable[[int, int], Code]:
    if not document.is_analyzed and document.file.size > MAX_LEXED_BYTES:
        return partial(unpainted, document)
    return Painter(project, document, ranges).paint


def line_rows(project: Project, document: Document, lines: Sequence[MatchingLine]) -> list[Row]:
    project = project.owner_of(document.file)
    extents = [document.lines.extent(line.number) for line in lines]
    kept = [kept_ranges(*extent, line.ranges) for extent, line in zip(extents, lines, strict=True)]
    paint = _painting(project, document, [each for ranges in kept for each in ranges])
    annotations = Annotations(project, document)
    return [
        Row(
            document.path,
            version_of(document.file),
            line.number,
            extent,
            [paint(*each) for each in ranges],
            line.ranges,
            line.role,
            line.kind,
            line.scope,
            annotations.on(line.number),
            line.by_spelling,
            document.section_title(extent[0]) if line.ranges else None,
        )
        for line, extent, ranges in zip(lines, extents, kept, strict=True)
    ]


def range_rows(ranges: Iterable[tuple[TextRange, Role]]) -> list[Row]:
    """Makes a row of each range. Only one file is in memory at a time."""
    rows = []
    by_file = groupby(ranges, lambda each: (each[0].project, each[0].document))
    for (project, document), found in by_file:
        lines = [
            MatchingLine(at.position.line, [_extent(at)], role, None, at.scope)
            for at, role in found
        ]
        rows += line_rows(project, document, lines)
    return rows


def _extent(at: TextRange) -> Range:
    """An empty range is a second use of the token that starts there, if one does."""
    spans = at.document.spans
    span = spans.at(at.start) if at.start == at.end else None
    is_token = span is not None and spans.start[span] == at.start
    return at.start, int(spans.end[span]) if is_token else at.end


def position_rows(positions: Iterable[tuple[Position, int]]) -> list[Row]:
    """Each comes with the length to mark. With 0, the token that starts there is marked."""
    return range_rows((_marked(*each), Role.REFERENCE) for each in positions)


def _marked(at: Position, length: int) -> TextRange:
    document, start = at.document, at.offset
    span = document.spans.at(start)
    is_token = not length and span is not None and document.spans.start[span] == start
    end = int(document.spans.end[span]) if is_token else start + length
    return TextRange(at.project, document, start, min(end, document.lines.extent(at.line)[1]))
