"""From a name to its definitions, its uses and its hierarchies."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from lsprotocol import types

from app.lsp.edited_symbols import LOCAL_KINDS, is_new, replaced_by
from app.lsp.kinds import symbol_kind
from app.lsp.protocol import RefusalError
from app.lsp.texts import View
from app.lsp.workspace import Workspace
from app.queries.browser import Browser
from app.rendering.prose import counted
from app.values.places import Location, SymbolId, Where
from app.values.symbols import Occurrence, SymbolFilter, SymbolRef
from indexer.model.records import Kind

MAX_PLACES = 5000
MAX_JOINS = 200
MAX_SYMBOLS = 100

Item = TypeVar("Item", types.CallHierarchyItem, types.TypeHierarchyItem)
AtPosition = types.TextDocumentPositionParams


@dataclass(frozen=True)
class Navigation:
    workspace: Workspace
    warn: Callable[[str], None]

    def _asked(self, params: AtPosition) -> Iterator[tuple[View, Location]]:
        views = list(self.workspace.views(params.text_document.uri))
        found = [(view, at) for view in views if (at := view.location_of(params.position))]
        if views and not found:
            self.warn("This code was edited after it was indexed, so LLXR cannot be sure of it.")
        return (each for each in found if each[0] is views[0] or _leads_out(*each))

    def _located(
        self, view: View, places: Sequence[tuple[Location, int]], total: int = 0
    ) -> list[types.Location]:
        """A use comes with its length, and any other place with 0. `total` counts all there are."""
        located = [self.workspace.locate(at, view, length) for at, length in places]
        if missing := located.count(None):
            self.warn(f"LLXR leaves out {counted(missing, 'place')} in code that has changed.")
        using = (self.workspace.view_of(path, view) for path in {at.path for at, n in places if n})
        if outdated := sum(each.is_outdated for each in using if each):
            self.warn(f"The uses in {counted(outdated, 'edited file')} are as they were indexed.")
        if total > len(places):
            self.warn(f"LLXR lists the first {len(places):,} of {total:,}.")
        return [each for each in located if each]

    def _before_edit(self, view: View, where: Where) -> list[tuple[Browser, SymbolId]]:
        """Gives what other files know the symbol as, if the edit has made it another.

        Of what these tell, leave out the buffer's own file, where the buffer knows better.
        """
        indexed = self.workspace.browser()
        for symbol in view.browser.symbols.resolve(where).symbols[:1]:
            if is_new(symbol, view, indexed):
                self.warn(f"Other files were not linked against the edit of {symbol.name}.")
                return [(indexed, id) for id in replaced_by(symbol, view, indexed)]
        return []

    def definition(self, params: AtPosition) -> list[types.Location]:
        """What has no definition leads to what it stands for, such as an intrinsic's record."""
        asked = list(self._asked(params))
        for view, at in asked:
            page = view.browser.symbols.definitions(at, limit=MAX_JOINS)
            relations = ("declared_by", "tests") if view is asked[0][0] else ()
            if places := page.items or _joined(view.browser, at, *relations):
                return self._located(view, [(each, 0) for each in places], page.total)
        return self._declarations(asked)

    def declaration(self, params: AtPosition) -> list[types.Location]:
        return self._declarations(self._asked(params)) or self.definition(params)

    def _declarations(self, asked: Iterable[tuple[View, Location]]) -> list[types.Location]:
        for view, at in asked:
            for symbol in view.browser.symbols.resolve(at).symbols[:1]:
                if own := [(each, 0) for each in symbol.declarations if each.path == at.path]:
                    return self._located(view, own)
                places = [(each, 0) for each in symbol.declarations]
                return self._located(view, places, symbol.declaration_count)
        return []

    def implementation(self, params: AtPosition) -> list[types.Location]:
        for view, at in self._asked(params):
            relations = "overridden_by", "handled_by", "selected_by"
            places = _joined(view.browser, at, *relations)
            for indexed, id in self._before_edit(view, at):
                places += [e for e in _joined(indexed, id, *relations) if e.path != view.path]
            if places:
                return self._located(view, [(each, 0) for each in places[:MAX_JOINS]], len(places))
        return []

    def references(self, params: types.ReferenceParams) -> list[types.Location]:
        for view, at in self._asked(AtPosition(params.text_document, params.position)):
            resolved = view.browser.symbols.resolve(at)
            if len(resolved.symbols) > 1:
                name = resolved.symbols[0].qualified_name
                self.warn(f"Several symbols could be meant. These are the uses of {name}.")
            for symbol in resolved.symbols[:1]:
                page = view.browser.symbols.references(at, limit=MAX_PLACES)
                if symbol.kind not in LOCAL_KINDS:
                    self._warn_of_new_uses(symbol.name, view)
                sites = [*symbol.definitions, *symbol.declarations]
                places = [(each, 0) for each in sites if params.context.include_declaration]
                total = page.total + len(places)
                places += [(each.location, each.length) for each in page.items]
                for indexed, id in self._before_edit(view, at):
                    page = indexed.symbols.references(id, limit=MAX_PLACES)
                    uses = _elsewhere(page.items, view)
                    total += len(uses) + page.total - len(page.items)
                    places += [(each.location, each.length) for each in uses]
                return self._located(view, places, total)
        return []

    def _warn_of_new_uses(self, name: str, asked: View) -> None:
        if count := self.workspace.others_adding(name, asked):
            self.warn(f"{name} is also on new lines in {counted(count, 'file')}: index again.")

    def symbols(self, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        """Editors ask at each key, so a list that is only the best of many gets no message."""
        typed = params.query.strip()[:1000]
        browser = self.workspace.browser()
        found = (
            browser.symbols.find(typed, SymbolFilter(), limit=MAX_SYMBOLS).items if typed else []
        )
        located = [(each, self.workspace.locate(each.home, None)) for each in found if each.home]
        if moved := [each.qualified_name for each, at in located if not at and each.name == typed]:
            self.warn(f"LLXR leaves out {moved[0]}, whose line has changed.")
        knows_all = self.workspace.abilities.all_kinds_in_workspace
        return [
            types.SymbolInformation(
                at, each.qualified_name, symbol_kind(each.kind, knows_all=knows_all)
            )
            for each, at in located
            if at
        ]

    def _item(self, kind: type[Item], symbol: SymbolRef, view: View) -> Item | None:
        """It remembers the buffer that was asked about, whose own symbols are in no index."""
        if not (symbol.home and (at := self.workspace.locate(symbol.home, view))):
            return None
        data = {"id": symbol.id, "asked": view.uri, "path": view.path}
        about = symbol.qualified_name, symbol_kind(symbol.kind), at.uri, at.range, at.range
        return kind(*about, data=data)

    def _prepared(self, params: AtPosition, kind: type[Item], *kinds: Kind) -> list[Item]:
        for view, at in self._asked(params):
            symbols = (
                each for each in view.browser.symbols.resolve(at).symbols if each.kind in kinds
            )
            return [item for each in symbols if (item := self._item(kind, each, view))]
        return []

    def _behind(self, item: Item) -> Iterator[tuple[View, SymbolId]]:
        match item.data:
            case {"id": str(id), "asked": str(uri), "path": str(path)}:
                views = self.workspace.views(uri)
                return ((view, SymbolId(id)) for view in views if view.path == path)
        raise RefusalError(
            "the item lacks the data that LLXR gave it", types.ErrorCodes.InvalidParams
        )

    def prepare_calls(self, params: AtPosition) -> list[types.CallHierarchyItem]:
        return self._prepared(params, types.CallHierarchyItem, Kind.FUNCTION, Kind.METHOD)

    def _listed_calls(
        self, browser: Browser, id: SymbolId, *, incoming: bool
    ) -> list[tuple[SymbolRef, list[Occurrence]]]:
        page = browser.symbols.calls(id, incoming=incoming, limit=MAX_PLACES)
        if page.next:
            self.warn(f"LLXR lists the first {MAX_PLACES:,} of {page.total:,} calls.")
        return list(page.items)

    def _calls(
        self, item: types.CallHierarchyItem, *, incoming: bool
    ) -> Iterator[tuple[types.CallHierarchyItem, list[types.Range]]]:
        if item.kind == types.SymbolKind.File:  # It stands for its calls outside functions.
            return
        for view, id in self._behind(item):
            found = self._listed_calls(view.browser, id, incoming=incoming)
            for earlier in self._before_edit(view, id):
                listed = self._listed_calls(*earlier, incoming=incoming)
                found += [(symbol, _elsewhere(calls, view)) for symbol, calls in listed]
            for symbol, calls in found:
                located = self._located(view, [(each.location, each.length) for each in calls])
                if located and (other := self._item(types.CallHierarchyItem, symbol, view)):
                    yield other, [each.range for each in located]

    def incoming(
        self, params: types.CallHierarchyIncomingCallsParams
    ) -> list[types.CallHierarchyIncomingCall]:
        found = self._calls(params.item, incoming=True)
        return [types.CallHierarchyIncomingCall(*each) for each in found]

    def outgoing(
        self, params: types.CallHierarchyOutgoingCallsParams
    ) -> list[types.CallHierarchyOutgoingCall]:
        found = self._calls(params.item, incoming=False)
        return [types.CallHierarchyOutgoingCall(*each) for each in found]

    def prepare_types(self, params: AtPosition) -> list[types.TypeHierarchyItem]:
        kinds = Kind.CLASS, Kind.RECORD, Kind.MULTICLASS
        return self._prepared(params, types.TypeHierarchyItem, *kinds)

    def _listed_relatives(self, browser: Browser, id: SymbolId, relation: str) -> list[SymbolRef]:
        page = browser.joins.related(id, relation, limit=MAX_PLACES)
        if page.next:
            self.warn(f"LLXR lists only the first {len(page.items):,}.")
        return [each.symbol for each in page.items if each.symbol]

    def _relatives(
        self, item: types.TypeHierarchyItem, relation: str
    ) -> list[types.TypeHierarchyItem]:
        for view, id in self._behind(item):
            symbols = self._listed_relatives(view.browser, id, relation)
            for earlier in self._before_edit(view, id):
                listed = self._listed_relatives(*earlier, relation)
                symbols += [each for each in listed if each.home and each.home.path != view.path]
            return [e for s in symbols if (e := self._item(types.TypeHierarchyItem, s, view))]
        return []

    def supertypes(
        self, params: types.TypeHierarchySupertypesParams
    ) -> list[types.TypeHierarchyItem]:
        return self._relatives(params.item, "base")

    def subtypes(self, params: types.TypeHierarchySubtypesParams) -> list[types.TypeHierarchyItem]:
        return self._relatives(params.item, "derived")


def _elsewhere(uses: Iterable[Occurrence], view: View) -> list[Occurrence]:
    return [each for each in uses if each.location.path != view.path]


def _leads_out(view: View, at: Location) -> bool:
    """Within its own file, the buffer's reading knows better than the index."""
    homes = (each.home for each in view.browser.symbols.resolve(at).symbols)
    return any(home and home.path != at.path for home in homes)


def _joined(browser: Browser, where: Where, *relations: str) -> list[Location]:
    """Gives the places of the first of these relations that has any."""
    for relation in relations:
        found = browser.joins.related(where, relation, limit=MAX_PLACES).items
        if places := [each.location for each in found if not each.is_folder]:
            return places
    return []
