"""What every rule takes and gives."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field

from app.queries.catalog import Catalog
from app.queries.document import Document
from app.queries.folders import files_under
from app.queries.project import Project
from app.queries.resolving import NOTHING, Meaning, meaning_at
from app.queries.search import tree
from app.queries.search.evaluation import Evaluation
from app.queries.symbols import Location, Symbol
from indexer.model import Resolution, Role

SECONDS = 3.0
"""For all the searches that the rules make about one subject."""


@dataclass(frozen=True)
class Subject:
    project: Project
    meaning: Meaning
    at: Location | None = None
    """None when a symbol is asked for by its id."""
    folder: str | None = None
    """Within the project, when a folder is asked about."""
    deadline: float = field(default_factory=lambda: time.monotonic() + SECONDS)

    @staticmethod
    def of(symbol: Symbol) -> "Subject":
        return Subject(symbol.project, Meaning(Resolution.EXACT, [symbol], symbol.definitions))

    @staticmethod
    def at_position(catalog: Catalog, path: str, line: int, column: int) -> "Subject":
        project, inner = catalog.split(path)
        file = files_under(project, inner)[0]
        if file.path != inner:
            return Subject(project, NOTHING, folder=inner)
        exists = project.document(file).lines.offset(line, column) is not None
        at = Location(project, file, line, column) if exists else None
        return Subject(project, meaning_at(catalog, path, line, column), at)

    @property
    def symbol(self) -> Symbol | None:
        return self.meaning.symbols[0] if self.meaning.symbols else None

    @property
    def ir_symbol(self) -> Symbol | None:
        return self.symbol if self.symbol and self.symbol.language == "llvm" else None

    @property
    def token(self) -> "Found | None":
        """The span at the position."""
        if self.at is None or (span := self.at.document.span_at(self.at.offset)) is None:
            return None
        spans = self.at.document.spans
        return Found(self.project, self.at.document, int(spans.start[span]), int(spans.end[span]))

    def find(self, term: tree.Term, *filters: tree.Node) -> Iterator["Found"]:
        """Its matches, sources before tests. Raises OutOfTimeError at the deadline."""
        project, query = self.project, tree.And((*filters, term))
        evaluation = Evaluation(project, self.deadline)
        for id in sorted(evaluation.candidates(query).maybe, key=project.file_order.item):
            file = project.index.file_by_id[id]
            for start, end in evaluation.ranges(term, file).tolist():
                yield Found(project, project.document(file), start, end)


IN_IR = tree.InLanguage("llvm")
IN_CPP = tree.Or(tuple(map(tree.InLanguage, ("cpp", "c", "objc"))))


def exactly(text: str) -> tree.Text:
    return tree.Text(text, match_case=True)


def regex(pattern: str) -> tree.Text:
    return tree.Text(pattern, is_regex=True, match_case=True)


@dataclass(frozen=True)
class Found:
    """A piece of a file's text."""

    project: Project
    document: Document
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.document.text[self.start : self.end]

    @property
    def role(self) -> Role:
        span = self.document.span_at(self.start)
        return Role.TEXT if span is None else Role(self.document.spans.role[span])

    @property
    def scope(self) -> str:
        return self.document.scope_name(self.document.scope_at(self.start)) or ""

    def before(self, characters: int) -> str:
        return self.document.text[max(self.start - characters, 0) : self.start]

    def after(self, characters: int) -> str:
        return self.document.text[self.end : self.end + characters]

    def location(self, shift: int = 0) -> Location:
        position = self.document.lines.position(self.start + shift)
        return Location(self.project, self.document.file, *position)


@dataclass(frozen=True)
class Related:
    relation: str
    """Read as: the subject is `emitted_by` this."""
    location: Location
    symbol: Symbol | None = None
    resolution: Resolution = Resolution.EXACT
    label: str = ""
    """A few words on what is there."""
    folder: str | None = None
    """A path. If it is set, the folder is meant, and `location` only says why."""

    @staticmethod
    def to(relation: str, symbol: Symbol, resolution: Resolution = Resolution.EXACT) -> "Related":
        return Related(relation, symbol.home, symbol, resolution)
