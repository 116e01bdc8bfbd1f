"""The ways to a search by shape, and from one to the `PatternMatch` expressions like it."""

from collections.abc import Iterator

from pyroaring import BitMap

from app.queries.files.code.rows import line_rows
from app.queries.search.matches import MatchingLine
from app.queries.symbols.subject import Subject
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from app.query_language import tree
from app.query_language.shapes import shape_query
from app.values.code import Row
from app.values.places import Page
from app.values.symbols import Note
from indexer.caching import cached
from indexer.languages.shapes import pattern_match
from indexer.languages.shapes.examples import shape_at
from indexer.languages.shapes.likeness import occurs_in
from indexer.languages.shapes.pattern import instructions_in
from indexer.languages.shapes.pattern_match import Expression
from indexer.model.records import Kind, Role, Side
from indexer.registry import C_FAMILY
from indexer.store.parts import File, Part

MAX_MATCHERS = 50
SHAPES_IN_CARD = 3
_COMMONEST_MATCHERS = "m_Value", "m_Specific", "m_APInt", "m_Constant", "m_Zero"


def shape_notes(subject: Subject) -> list[Note]:
    """A value stands for the instruction that defines it, and an opcode for its own."""
    if not (at := subject.at):
        return []
    symbol, token = subject.symbol, subject.token
    if token and at.file.language in C_FAMILY:
        expression = pattern_match.expression_at(at.document.text, token.start)
        if shapes := expression.shapes[:SHAPES_IN_CARD] if expression else []:
            return [Note("It probably matches this shape:", query=shape_query(e)) for e in shapes]
    if symbol and symbol.kind not in (Kind.LOCAL, Kind.KEYWORD, Kind.FUNCTION):
        return []
    at = symbol.home if symbol and symbol.kind is Kind.LOCAL and symbol.definitions else at
    index, offset = at.document.index, at.document.repeats.original_of(at.offset)
    for side in Side:
        flow = index.shapes.dataflow(at.file, side)
        found = flow.instruction_at(offset) if flow else None
        if flow and found is not None and (shape := shape_at(flow, found)):
            query = shape_query(shape) + " role:comment" * (side is Side.CHECKS)
            return [Note("Find this shape:", query=query)]
    return []


def matchers_like(catalog: Catalog, query: tree.Node) -> Page[list[Row]]:
    """Gives the lines of each expression. Those that are no more than the shape come first."""
    sought = tree.wanted_shapes(query)
    found = [
        (len(instructions_in(shape)), project, file, expression)
        for project in (catalog.projects.values() if sought else ())
        for file, expression in _expressions(project)
        if (shape := next((e for e in expression.shapes for s in sought if occurs_in(s, e)), None))
    ]
    found.sort(key=lambda each: (each[1].paths.standing(each[2]), each[0]))
    rows = [_rows(*each[1:]) for each in found[:MAX_MATCHERS]]
    return Page(rows, len(found))


@cached
def _expressions(project: Project) -> list[tuple[File, Expression]]:
    index, ids = project.index, BitMap()
    for name in _COMMONEST_MATCHERS:
        ids.update(index.names.files_naming(name))
    files = (file for file in index.files if file.id in ids and file.language in C_FAMILY)
    keys = project.with_records(Part.SPANS, files)
    found = project.kept.each(Expression, keys, lambda key: [*_in_code(Document(index, key[0]))])
    return [(file, each) for (file, _), own in found.items() for each in own]


def _in_code(document: Document) -> Iterator[Expression]:
    for each in pattern_match.expressions_in(document.text):
        span = document.spans.at(each.start)
        if span is None or document.spans.role[span] < Role.COMMENT:
            yield each


def _rows(project: Project, file: File, expression: Expression) -> list[Row]:
    document = project.document(file)
    lines, scope = list[MatchingLine](), document.scope_name(document.scope_at(expression.start))
    first, last = map(document.lines.line_of, (expression.start, expression.end - 1))
    for number in range(first, last + 1):
        start, end = document.lines.extent(number)
        start += len(text := document.text[start:end]) - len(text.lstrip())
        extent = max(start, expression.start), min(end, expression.end)
        lines.append(MatchingLine(number, [extent], Role.CALL, None, None if lines else scope))
    return line_rows(project, document, lines)
