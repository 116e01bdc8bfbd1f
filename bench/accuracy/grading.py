"""Compares what an index answers for a use with the truth."""

from enum import Enum

from app.queries import positions
from app.queries.catalog import Catalog
from app.queries.resolve import Meaning
from app.queries.subject import Subject
from app.queries.symbols import Symbol
from app.values.places import Location
from bench.accuracy.truth import Position, Use
from indexer.model import Kind, Resolution


class Grade(Enum):
    RIGHT = "sure and right"
    FIRST = "candidates, the right one first"
    OVERLOADS = "candidates, all of the right overload set"
    OTHER_OVERLOAD = "sure of another overload"
    WRONG = "sure of another symbol"
    LISTED = "candidates, the right one further down"
    UNLISTED = "candidates, without the right one"
    NOTHING = "no answer"


RIGHT_SYMBOL = (Grade.RIGHT, Grade.FIRST)
RIGHT_OVERLOAD_SET = (*RIGHT_SYMBOL, Grade.OVERLOADS)
SURE_AND_WRONG = (Grade.OTHER_OVERLOAD, Grade.WRONG)


def grade(catalog: Catalog, use: Use) -> Grade:
    answer = _ask(catalog, use.at)
    if not answer.symbols:
        return Grade.NOTHING
    is_sure = answer.resolution is not Resolution.CANDIDATES
    is_right = [any(_is_site(use, at) for at in _sites(symbol)) for symbol in answer.symbols]
    if is_right[0]:
        return Grade.RIGHT if is_sure else Grade.FIRST
    meant = {_overload_set(symbol) for symbol in _ask(catalog, use.declarations[0]).symbols}
    are_overloads = {_overload_set(symbol) for symbol in answer.symbols} <= meant - {None}
    if is_sure:
        return Grade.OTHER_OVERLOAD if are_overloads else Grade.WRONG
    if not any(is_right):
        return Grade.UNLISTED
    return Grade.OVERLOADS if are_overloads else Grade.LISTED


def _ask(catalog: Catalog, at: Position) -> Meaning:
    (project,) = catalog.projects
    return Subject.named(catalog, Location(f"{project}/{at.path}", at.line, at.column)).meaning


def _sites(symbol: Symbol) -> list[positions.Position]:
    return symbol.definitions + symbol.declarations


def _is_site(use: Use, site: positions.Position) -> bool:
    """libclang puts what a macro declares at the macro's name, so there the line has to do."""
    for truth in use.declarations:
        if (truth.path, truth.line) == (site.file.path, site.line):
            line = site.project.document(site.file).line_text(site.line)
            if truth.column == site.column or not line.startswith(use.name, truth.column - 1):
                return True
    return False


def _overload_set(symbol: Symbol) -> str | None:
    return symbol.qualified_name if symbol.kind in (Kind.FUNCTION, Kind.METHOD) else None
