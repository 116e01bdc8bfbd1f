"""From a search by shape to the `PatternMatch` expressions and the visitors that look for it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pyroaring import BitMap

from app.queries.files.code.rows import line_rows
from app.queries.search.matches import MatchingLine
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from app.query_language import tree
from app.query_language.shapes import shape_query
from app.values.code import Range, Row
from app.values.places import Location, Page
from app.values.search import Matchers
from indexer.caching import cached
from indexer.deadline import check_deadline
from indexer.languages.shapes.folds import folds_in, visited_opcode
from indexer.languages.shapes.likeness import looser_shapes, occurs_in
from indexer.languages.shapes.pattern import Instruction, instructions_in
from indexer.languages.shapes.pattern_match import Expression, expressions_in, is_of_other_library
from indexer.model.records import Role
from indexer.registry import C_FAMILY
from indexer.store.parts import File, Part

MAX_MATCHERS = 50
_COMMONEST_MATCHERS = "m_Value", "m_Specific", "m_APInt", "m_Constant", "m_Zero"


@dataclass(frozen=True)
class _Matching:
    """What one file looks for."""

    expressions: list[Expression] = field(default_factory=list)
    """Those of fewer parts come first."""
    visitors: dict[str, tuple[str, int]] = field(default_factory=dict)
    """The opcode and the line of each, by its name."""


@dataclass(frozen=True)
class _Found:
    project: Project
    file: File
    expression: Expression
    size: int
    """The number of instructions in the shape of it that fits."""


def matchers_like(catalog: Catalog, query: tree.Node) -> Matchers | None:
    """It is None for a query with no shape. Expressions that are no more than it come first."""
    if not (sought := list(tree.wanted_shapes(query))):
        return None
    projects = list(catalog.projects.values())
    found = list(_having(projects, sought))
    found.sort(key=lambda each: (each.project.paths.standing(each.file), each.size))
    looser = [] if found else [each for shape in sought for each in looser_shapes(shape)]
    counts = {shape_query(each): len(list(_having(projects, [each]))) for each in looser}
    return Matchers(
        Page([_rows(each) for each in found[:MAX_MATCHERS]], len(found)),
        [
            (name, Location(project.path_of(file), line, 1))
            for project in projects
            for file, matching in _matching(project).items()
            for name, (opcode, line) in matching.visitors.items()
            if any(opcode == each.opcode for each in sought)
        ],
        [(text, count) for text, count in counts.items() if count],
    )


def _having(projects: Sequence[Project], sought: Sequence[Instruction]) -> Iterator[_Found]:
    """An expression is left out if some of its parts have the shape by themselves."""
    for project in projects:
        for file, matching in _matching(project).items():
            check_deadline()
            taken: list[Expression] = []
            for each in matching.expressions:
                shape = next((e for e in each.shapes for s in sought if occurs_in(s, e)), None)
                if shape and not any(each.holds(other) for other in taken):
                    taken.append(each)
                    yield _Found(project, file, each, len(instructions_in(shape)))


@cached
def _matching(project: Project) -> dict[File, _Matching]:
    index, ids = project.index, BitMap()
    for name in _COMMONEST_MATCHERS:
        ids.update(index.names.files_naming(name))
    files = (file for file in index.files if file.id in ids and file.language in C_FAMILY)
    keys = project.with_records(Part.SPANS, files)
    found = project.kept.each(_Matching, keys, lambda key: _read(Document(index, key[0])))
    return {file: matching for (file, _), matching in found.items()}


def _read(document: Document) -> _Matching:
    found, spans = _Matching(), document.spans
    if is_of_other_library(document.text):
        return found
    for each in expressions_in(document.text):
        span = spans.at(each.extents[0][0])
        if span is None or spans.role[span] < Role.COMMENT:
            found.expressions.append(each)
    for scope in document.scopes:
        found.expressions.extend(folds_in(document.text, scope.start, scope.end, scope.name))
        if opcode := visited_opcode(scope.name):
            name = document.scope_name(scope) or scope.name
            found.visitors.setdefault(name, (opcode, document.lines.line_of(scope.start)))
    found.expressions.sort(key=lambda each: len(each.extents))
    return found


def _rows(found: _Found) -> list[Row]:
    document, extents = found.project.document(found.file), found.expression.extents
    marked: dict[int, list[Range]] = {}
    for first, last in sorted(extents):
        for number in range(document.lines.line_of(first), document.lines.line_of(last - 1) + 1):
            start, end = document.lines.extent(number)
            start += len(text := document.text[start:end]) - len(text.lstrip())
            marked.setdefault(number, []).append((max(start, first), min(end, last)))
    scope = document.scope_name(document.scope_at(extents[0][0]))
    lines = [
        MatchingLine(number, ranges, Role.CALL, None, None if place else scope)
        for place, (number, ranges) in enumerate(marked.items())
    ]
    return line_rows(found.project, document, lines)
