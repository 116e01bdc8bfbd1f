"""Single lines out of files, with their matches in bold and the rest of a long line cut away."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from markupsafe import Markup

from app.queries.document import Document
from app.queries.project import Project
from app.queries.references import Occurrence
from app.queries.search.matches import Line
from app.queries.symbols import Location
from app.rendering.annotations import Annotations
from app.rendering.code import Painter, Underline
from app.rendering.urls import Urls
from indexer.model import Kind, Resolution, Role

WHOLE_LINE = 160
"""A line of up to this many characters is never cut."""
AROUND_MATCH = 40
SHORTEST_CUT = 12
MAX_SHOWN = 300

_WORD = re.compile(r"[\w.-]+")

Range = tuple[int, int]


@dataclass(frozen=True)
class Row:
    """It keeps no hold on its file."""

    number: int
    role: Role
    kind: Kind | None
    scope: str | None
    is_context: bool
    html: Markup
    mark: str
    boxes: Markup


@dataclass(frozen=True)
class FileRows:
    path: str
    rows: list[Row]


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


def file_rows(urls: Urls, project: Project, document: Document, lines: Sequence[Line]) -> FileRows:
    kept = [kept_ranges(*document.lines.extent(line.number), line.ranges) for line in lines]
    painter = Painter(urls, project, document, (each for ranges in kept for each in ranges))
    annotations = Annotations(urls, project, document)
    rows = []
    for line, ranges in zip(lines, kept, strict=True):
        html = _html(painter, line, ranges, annotations.underlines(line.number))
        about = (
            line.number,
            line.role,
            line.kind,
            line.scope,
            line.role is Role.TEXT and not line.ranges,
        )
        rows.append(
            Row(*about, html, annotations.mark(line.number), annotations.boxes(line.number))
        )
    return FileRows(document.path, rows)


def occurrence_rows(urls: Urls, occurrences: Iterable[Occurrence]) -> list[FileRows]:
    """One row for each occurrence, grouped by file."""
    groups = []
    for _, in_file in groupby(occurrences, lambda occurrence: occurrence.document.path):
        found = list(in_file)
        lines = [
            Line(
                each.document,
                each.position[0],
                [(each.start, each.end)],
                each.role,
                None,
                each.scope,
            )
            for each in found
        ]
        groups.append(file_rows(urls, found[0].project, found[0].document, lines))
    return groups


def location_rows(urls: Urls, locations: Iterable[Location]) -> list[FileRows]:
    """The same for whatever stands at each place."""

    def occurrence(at: Location) -> Occurrence:
        document, start = at.document, at.offset
        span = document.span_at(start)
        is_name = span is not None and document.spans.start[span] == start
        word = _WORD.match(document.text, start)
        end = int(document.spans.end[span]) if is_name else word.end() if word else start
        end = min(end, document.lines.extent(at.line)[1])
        return Occurrence(at.project, document, start, end, Role.REFERENCE, Resolution.EXACT)

    return occurrence_rows(urls, map(occurrence, locations))


def _html(painter: Painter, line: Line, kept: list[Range], underlines: list[Underline]) -> Markup:
    position, line_end = line.document.lines.extent(line.number)
    pieces = []
    for start, end in kept:
        if position < start:
            pieces.append(_cut(position, start))
        pieces.append(painter.paint_marked(start, end, line.ranges, underlines))
        position = end
    if position < line_end:
        pieces.append(_cut(position, line_end))
    return Markup("".join(pieces))


def _cut(start: int, end: int) -> str:
    return (
        f'<button class="cut" data-start="{start}" data-end="{end}"'
        f' title="Show {end - start:,} more characters">…</button>'
    )
