"""What every rule takes and gives."""

from dataclasses import dataclass

from app.queries.catalog import Catalog
from app.queries.project import Project
from app.queries.resolving import Meaning, meaning_at
from app.queries.symbols import Location, Symbol
from indexer.model import Resolution


@dataclass(frozen=True)
class Subject:
    project: Project
    meaning: Meaning
    at: Location | None = None
    """None when a symbol is asked for by its id."""

    @staticmethod
    def of(symbol: Symbol) -> "Subject":
        return Subject(symbol.project, Meaning(Resolution.EXACT, [symbol], symbol.definitions))

    @staticmethod
    def at_position(catalog: Catalog, path: str, line: int, column: int) -> "Subject":
        project, document = catalog.locate(path)
        exists = document.lines.offset(line, column) is not None
        at = Location(project, document.file, line, column) if exists else None
        return Subject(project, meaning_at(catalog, path, line, column), at)

    @property
    def symbol(self) -> Symbol | None:
        return self.meaning.symbols[0] if self.meaning.symbols else None


@dataclass(frozen=True)
class Related:
    relation: str
    """What it is to the subject."""
    location: Location
    symbol: Symbol | None = None
    resolution: Resolution = Resolution.EXACT
    label: str = ""
    """A few words on what is there."""

    @staticmethod
    def to(relation: str, symbol: Symbol, resolution: Resolution = Resolution.EXACT) -> "Related":
        return Related(relation, symbol.home, symbol, resolution)
