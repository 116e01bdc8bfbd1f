"""The part of the facade that knows symbols, their definitions and their uses."""

from dataclasses import replace

from app.queries.symbols import calls, symbol_page, trees
from app.queries.symbols.hover import hover
from app.queries.symbols.lookup import find_symbols, symbols_named
from app.queries.symbols.references import Certainty, references
from app.queries.symbols.resolve import symbol_with_id
from app.queries.symbols.subject import Subject, meaning_asked
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.paging import LIMIT
from app.values.caveats import passing_on_caveats
from app.values.places import Location, Page, SymbolId, Where
from app.values.symbols import (
    Branch,
    DefinitionsPage,
    Hover,
    Occurrence,
    Resolved,
    SymbolFilter,
    SymbolInfo,
    SymbolPage,
    SymbolRef,
)
from indexer.model.records import Role


@passing_on_caveats
class Symbols:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def find(
        self, typed: str, only: SymbolFilter, cursor: str | None = None, limit: int = LIMIT
    ) -> Page[SymbolInfo]:
        """Finds symbols by name, prefix, initials or substring, the best first."""
        page = find_symbols(self._catalog, typed, only, self._catalog.window(cursor, limit))
        return page.map(lambda symbol: symbol.as_info())

    def named(self, name: str, limit: int, within: str = "") -> list[SymbolInfo]:
        """Gives the shared symbols of exactly that name, the best first."""
        return [each.as_info() for each in symbols_named(self._catalog, name, limit, within)]

    def resolve(self, where: Where) -> Resolved:
        meaning = meaning_asked(self._catalog, where)
        return Resolved(meaning.resolution, [symbol.as_info() for symbol in meaning.symbols])

    def hover(self, where: Where) -> Hover:
        return hover(Subject.named(self._catalog, where))

    def definitions(
        self, where: Where, cursor: str | None = None, limit: int = LIMIT
    ) -> Page[Location]:
        found = meaning_asked(self._catalog, where).definitions
        return (
            self._catalog.window(cursor, limit).cut(found).map(lambda position: position.location)
        )

    def references(
        self,
        where: Where,
        cursor: str | None = None,
        limit: int = LIMIT,
        *,
        possible: bool = False,
        role: Role | None = None,
        project: str = "",
    ) -> Page[Occurrence]:
        """Where there are candidates, the first is meant. `possible` adds uncertain uses."""
        if project:
            self._catalog.project(project)
        if not (symbol := meaning_asked(self._catalog, where).best):
            return Page([], 0)
        certainty = Certainty.CERTAIN | Certainty.POSSIBLE if possible else Certainty.CERTAIN
        window = self._catalog.window(cursor, limit)
        uses, total = references(symbol, certainty, window, role, project)
        page = window.page([use.as_occurrence() for use in uses], total)
        return replace(page, remarks=calls.remarks_on_uses(symbol, role))

    def tree(self, id: SymbolId, name: str) -> Branch:
        """`name` is a relation of a hierarchy, such as "derived", or "callers" or "callees"."""
        return trees.grow(symbol_with_id(self._catalog, id), name, self._catalog.generation)

    def calls(
        self, id: SymbolId, incoming: bool, limit: int = LIMIT
    ) -> Page[tuple[SymbolRef, list[Occurrence]]]:
        """Gives each caller, or each callee, with its calls. Outside functions, a file calls."""
        return calls.with_calls(
            symbol_with_id(self._catalog, id), self._catalog.window(None, limit), incoming
        )

    def page(
        self,
        id: SymbolId,
        show: str = "",
        role: Role | None = None,
        cursor: str | None = None,
        project: str = "",
    ) -> SymbolPage:
        symbol = symbol_with_id(self._catalog, id)
        return symbol_page.symbol_page(
            symbol, show, role, self._catalog.generation, cursor, project
        )

    def definitions_page(self, at: Location, cursor: str | None = None) -> DefinitionsPage:
        return symbol_page.definitions_page(
            meaning_asked(self._catalog, at), self._catalog.generation, cursor
        )
