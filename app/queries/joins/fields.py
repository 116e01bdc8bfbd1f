"""A record's fields as TableGen would evaluate them, from the syntax that the index keeps."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import cache, partial
from itertools import groupby

from app.queries.joins.generated import records_named
from app.queries.symbols.symbol import RecordSymbol, Symbol, symbol_from
from app.queries.workspace.positions import Position
from app.queries.workspace.project import Project
from app.values.places import SymbolId
from app.values.records import Piece, RecordField, RecordFields
from indexer.caching import cached
from indexer.languages.linking.table import Table
from indexer.languages.tablegen.evaluate.catalog import Catalog, key_of
from indexer.languages.tablegen.evaluate.inspection import Inspector, Word, leading_to
from indexer.languages.tablegen.evaluate.values import Record
from indexer.languages.tablegen.tree import Node, statements_in
from indexer.model.records import Kind
from indexer.registry import TABLEGEN
from indexer.stages.tables import LazyTable, Shelf
from indexer.store.link_state import Told
from indexer.store.parts import File

MAX_MADE = 500
"""The most records that are listed for one statement."""
LEADING = (
    *("OutOperandList", "InOperandList", "Predicates", "Pattern", "AsmString"),
    *("Operands", "Fragments", "RetTypes", "ParamTypes", "IntrProperties"),
)
"""The fields that say most about an instruction, a fragment or an intrinsic."""

_OUTDATED = "An earlier release wrote this index. Index the tree again to see the fields."
_LATE = "The evaluation ran out of time, so some values are unknown."
_UNKNOWN = "LLXR could not evaluate the statement that makes this record."


def fields_of(symbol: Symbol | None) -> RecordFields | None:
    """A `defm` has no fields, and lists the records that it makes."""
    if not isinstance(symbol, RecordSymbol):
        return None
    project, site = symbol.project, symbol.sites[0]
    made = [each for each in symbol.generated if each.kind is Kind.RECORD]
    listed = [symbol_from(project, [each]).as_ref() for each in made[:MAX_MADE]]
    answer = partial(RecordFields, made=listed, made_count=len(made))
    statements = _Statements(project)
    if statements.of(site.file) is None:
        return answer([], problem=_OUTDATED)
    with (
        closing(Catalog(_table(project), site.file.path)) as catalog,
        closing(Inspector(catalog, statements.homes, statements.making)) as inspector,
    ):
        if (record := inspector.record(site.file.path, symbol.name)) is None:
            return answer([], problem=_LATE if inspector.is_late else None if made else _UNKNOWN)
        fields = [
            RecordField(name, type_, list(_pieces(project, words)), name in LEADING)
            for name, type_, words in inspector.fields(record)
        ]
        missing = ", ".join(inspector.missing_classes(record))
        problem = missing and f"Some fields are missing: the tree has no class {missing}."
        problem = _LATE if inspector.is_late else problem
    fields.sort(key=lambda each: LEADING.index(each.name) if each.is_leading else len(LEADING))
    return answer(fields, problem=problem or None)


def _pieces(project: Project, words: list[Word]) -> Iterator[Piece]:
    for is_text, run in groupby(words, lambda word: isinstance(word, str)):
        if is_text:
            yield Piece("".join(map(str, run)))
        else:
            yield from (_piece(project, word) for word in run)


def _piece(project: Project, word: Word) -> Piece:
    if not isinstance(word, Record):
        return Piece("<unknown>", is_unknown=True)
    key = key_of(word.path, Kind.RECORD, word.name)
    return Piece(word.name, SymbolId(project.id_of(key)) if word.has_name else None)


@cached
def _table(project: Project) -> Table:
    return LazyTable([Shelf(Told.EXPORTS, frozenset({TABLEGEN.name}))], [project.index])


class _Statements:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.of = cache(partial(_statements, project))

    def homes(self, name: str) -> list[str]:
        return [each.home.file.path for each in records_named(self._project, name)]

    def making(self, path: str, name: str) -> Sequence[Node]:
        """A `defm` may have the name of a record that another statement makes."""
        homes = (each.home for each in records_named(self._project, name))
        return [node for at in homes if at.file.path == path for node in self._at(at)]

    def _at(self, at: Position) -> list[Node]:
        target = at.document.target_at(at.offset)
        return [] if target is None else leading_to(target, self.of(at.file) or ())


def _statements(project: Project, file: File) -> list[Node] | None:
    questions = project.index.link_state.questions(file)
    return statements_in(questions) if questions else None
