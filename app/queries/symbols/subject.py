"""What a question is about: a symbol, a position or a folder."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from app.errors import NotFoundError
from app.queries.files.folders import files_under
from app.queries.search.evaluation import Evaluation, OutOfTimeError
from app.queries.symbols.quoted_names import quoted_names
from app.queries.symbols.resolve import NOTHING, Meaning, meaning_at, symbol_with_id
from app.queries.symbols.symbol import Symbol
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.document import Document
from app.queries.workspace.positions import Position, TextRange
from app.queries.workspace.previews import previewed
from app.queries.workspace.project import Project
from app.query_language import tree
from app.values.places import Item, Location, Where
from indexer.languages.syntax import QuotedName
from indexer.model.records import Resolution

SECONDS = 3.0
"""The time that all the searches about one subject may take together."""


@dataclass(frozen=True)
class Subject:
    project: Project
    meaning: Meaning
    at: Position | None = None
    """The position, unless a symbol was asked for by its id."""
    folder: str | None = None
    """The path within the project, if a folder is asked about."""
    deadline: float = field(default_factory=lambda: time.monotonic() + SECONDS)
    is_made: bool = False
    """It is one of the records of the statement that was asked about."""

    @staticmethod
    def of(symbol: Symbol) -> "Subject":
        return Subject(symbol.project, Meaning(Resolution.EXACT, [symbol], symbol.definitions))

    @staticmethod
    def named(catalog: Catalog, where: Where) -> "Subject":
        if not isinstance(where, Location):
            return Subject.of(symbol_with_id(catalog, where))
        project, inner = catalog.split(where.path)
        file = files_under(project, inner)[0]
        if file.path != inner:
            return Subject(project, NOTHING, folder=inner)
        project, file = previewed(project, file)
        document = project.document(file)
        if (offset := document.lines.offset(where.line, where.column)) is None:
            return Subject(project, NOTHING)
        at = Position(project, file, where.line, where.column)
        return Subject(project, meaning_at(project, document, offset), at)

    @property
    def symbol(self) -> Symbol | None:
        return self.meaning.best

    @property
    def token(self) -> TextRange | None:
        """The span at the position."""
        if self.at is None:
            return None
        document = self.at.document.view_of_repeat(self.at.offset)
        if (span := document.spans.at(self.at.offset)) is None:
            return None
        extent = document.spans.start.item(span), document.spans.end.item(span)
        return TextRange(self.project, document, *extent)

    @property
    def quoted_name(self) -> QuotedName | None:
        """The name at the position, if that is in a string of code."""
        at = self.at
        return next(iter(quoted_names(at.document, at.offset, at.offset + 1)), None) if at else None

    def in_time(self, items: Iterable[Item]) -> Iterator[Item]:
        """Passes them on, and raises OutOfTimeError when late."""
        for item in items:
            if time.monotonic() > self.deadline:
                raise OutOfTimeError
            yield item

    def find(self, term: tree.Term, *filters: tree.Node) -> Iterator[TextRange]:
        """Yields the term's matches, sources before tests. Raises OutOfTimeError when late."""
        evaluation = Evaluation(self.project, self.deadline)
        for file in evaluation.in_order(tree.And((*filters, term))):
            for start, end in evaluation.ranges(term, file).tolist():
                yield TextRange(self.project, self.project.document(file), start, end)

    def documents(self, *conditions: tree.Node) -> Iterator[Document]:
        """Yields the files that meet all the conditions, in the order and time of `find`."""
        evaluation, query = Evaluation(self.project, self.deadline), tree.And(conditions)
        for file in evaluation.in_order(query):
            if evaluation.holds(query, file):
                yield self.project.document(file)


def meaning_asked(catalog: Catalog, where: Where) -> Meaning:
    subject = Subject.named(catalog, where)
    if subject.folder is not None:
        raise NotFoundError("the path is that of a folder")
    return subject.meaning
