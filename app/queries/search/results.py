"""Search results as plain lines for programs, and as painted rows for pages."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from app.queries.files.code.rows import line_rows
from app.queries.search.facets import count_facets
from app.queries.search.matches import MatchingLine, on_first_line, with_context
from app.queries.search.run import Search
from app.queries.search.shapes import ShapeMatch, reads_checks
from app.queries.symbols.lookup import symbols_named
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.document import Document
from app.queries.workspace.paging import Window
from app.queries.workspace.project import Project
from app.query_language import tree
from app.values.code import InShape, Row
from app.values.search import Line, MatchedShape, Results, SearchPage
from indexer.model.records import Role

LINES_PER_FILE = 10
SYMBOLS_ON_TOP = 5
COUNTING_SECONDS = 0.015
"""The time for reading files just to count them. The page asks for the rest later."""


def plain_lines(project: Project, document: Document, lines: list[MatchingLine]) -> list[Line]:
    plain = []
    for line in lines:
        start, end = document.lines.extent(line.number)
        columns = [(first - start + 1, last - start + 1) for first, last in line.ranges]
        text = document.text[start:end]
        about = line.role, line.kind, line.scope, line.by_spelling, document.section_title(start)
        shape = _plain_shape(document, line.shape) if line.shape else None
        plain.append(Line(line.number, text, columns, *about, shape))
    return plain


def _plain_shape(document: Document, match: ShapeMatch) -> MatchedShape:
    numbers = [document.lines.line_of(start) for start, _ in match.inner]
    names = {name: document.text[start:end] for name, _, (start, end) in match.bindings}
    return MatchedShape([(each, document.line_text(each)) for each in numbers], names)


def all_results(search: Search) -> Iterator[Results[Line]]:
    """Yields each file as it is found. The last result is empty, and tells if any was cut."""
    is_fruitless = True
    for _, evaluation, file in search.matching():
        is_fruitless = False
        yield Results([search.hit(evaluation, file, 0, plain_lines)], search.is_cut, None)
    hints = search.instead() if is_fruitless else []
    yield Results([], search.is_cut, None, hints, reads_checks(search.query))


def search_page(
    catalog: Catalog, search: Search, window: Window, skip: int, context: int
) -> SearchPage:
    results = search.page(window, LINES_PER_FILE, partial(painted_rows, context), skip)
    is_first = not (window.start or skip)
    name = search.name if is_first and isinstance(search.query, tree.Term) else None
    symbols = symbols_named(catalog, name, SYMBOLS_ON_TOP) if name else []
    facets = count_facets(search, COUNTING_SECONDS)
    return SearchPage(results, facets, [symbol.as_ref() for symbol in symbols])


def painted_rows(
    context: int, project: Project, document: Document, lines: list[MatchingLine]
) -> list[Row]:
    """The match of a shape brings its other instructions, so a line may come several times."""
    parts: list[tuple[MatchingLine, InShape | None]] = []
    for is_shape, run in groupby(lines, lambda line: line.shape is not None):
        if is_shape:
            parts += (each for line in run for each in _lines_of_shape(document, line, context))
        else:
            parts += ((each, None) for each in with_context(document, list(run), context))
    rows = line_rows(project, document, [line for line, _ in parts])
    return [
        replace(row, in_shape=own) if own else row
        for row, (_, own) in zip(rows, parts, strict=True)
    ]


def _lines_of_shape(
    document: Document, root: MatchingLine, context: int
) -> Iterator[tuple[MatchingLine, InShape | None]]:
    assert root.shape
    lines, bindings = {}, root.shape.bindings
    for extent in [*(each[2] for each in bindings), *root.shape.inner]:
        number = document.lines.line_of(extent[0])
        lines[number] = MatchingLine(
            number, [on_first_line(document, extent)], Role.TEXT, None, None
        )
    lines[root.number] = replace(root, kind=None)
    shown = with_context(document, [lines[number] for number in sorted(lines)], context)
    for line in shown:
        start, end = document.lines.extent(line.number)
        names = [each for each in bindings if start <= each[2][0] < end]
        yield line, InShape(line is shown[0], line.number == root.number, names)
