"""Compares what an index answers for a use with the truth."""

import re
from enum import Enum

from app.queries.symbols.resolve import Meaning
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import Symbol
from app.queries.workspace import positions
from app.queries.workspace.catalog import Catalog
from app.values.places import Location
from bench.accuracy.uses import CONSTRUCTION, Maker, Position, Use
from indexer.model.records import Kind, Resolution

_MACRO_USE = re.compile(r"\b[A-Z][A-Z\d_]+\s*\(")
_CALLED_NAME = re.compile(r"\w+$")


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
    answer = _ask(catalog, _call_of(catalog, use.at) if use.kind == CONSTRUCTION else use.at)
    if not answer.symbols:
        return Grade.NOTHING
    is_sure = answer.resolution is not Resolution.CANDIDATES
    is_right = [_is_meant(use, symbol, _prefix(catalog)) for symbol in answer.symbols]
    if is_right[0]:
        return Grade.RIGHT if is_sure else Grade.FIRST
    declared = [symbol for at in use.declarations[:1] for symbol in _ask(catalog, at).symbols]
    meant = {_overload_set(symbol) for symbol in declared if symbol.name == use.name}
    are_overloads = {_overload_set(symbol) for symbol in answer.symbols} <= meant - {None}
    if is_sure:
        return Grade.OTHER_OVERLOAD if are_overloads else Grade.WRONG
    if not any(is_right):
        return Grade.UNLISTED
    return Grade.OVERLOADS if are_overloads else Grade.LISTED


def _ask(catalog: Catalog, at: Position) -> Meaning:
    path = _prefix(catalog) + at.path
    return Subject.named(catalog, Location(path, at.line, at.column)).meaning


def _prefix(catalog: Catalog) -> str:
    """With several projects, the paths of the truth begin with their names already."""
    first, *others = catalog.projects
    return "" if others else f"{first}/"


def _call_of(catalog: Catalog, bracket: Position) -> Position:
    """In `T(1)` the name leads to the constructor, and elsewhere the bracket."""
    if _ask(catalog, bracket).symbols:
        return bracket
    _, document = catalog.locate(_prefix(catalog) + bracket.path)
    before = document.line_text(bracket.line)[: bracket.column - 1]
    name = _CALLED_NAME.search(before)
    return Position(bracket.path, bracket.line, name.start() + 1) if name else bracket


def _is_meant(use: Use, symbol: Symbol, prefix: str) -> bool:
    places = (each.location for each in symbol.definitions + symbol.declarations)
    sites = [Position(at.path.removeprefix(prefix), at.line, at.column) for at in places]
    if use.maker is Maker.TABLEGEN:
        return _has_name(use, symbol) and any(map(_is_made, symbol.definitions))
    if use.maker is Maker.MACRO:
        lines = {(each.path, each.line) for each in use.declarations}
        return _has_name(use, symbol) and any((at.path, at.line) in lines for at in sites)
    return any(at in use.declarations for at in sites)


def _has_name(use: Use, symbol: Symbol) -> bool:
    """One line of a .def file may declare a name in several scopes, so the qualifier counts."""
    if use.kind in ("constructor", CONSTRUCTION):
        return symbol.qualified_name in (use.qualified_name, f"{use.qualified_name}::{use.name}")
    return symbol.qualified_name == (use.name if use.is_local else use.qualified_name)


def _is_made(site: positions.Position) -> bool:
    """Whether it lies in TableGen, or on a line that uses a macro."""
    is_record = site.file.path.endswith(".td")
    return is_record or bool(_MACRO_USE.search(site.document.line_text(site.line)))


def _overload_set(symbol: Symbol) -> str | None:
    return symbol.qualified_name if symbol.kind in (Kind.FUNCTION, Kind.METHOD) else None
