"""Who calls a function, and what it calls."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from app.queries.symbols.edges import called_bases
from app.queries.symbols.references import Certainty, Use, references
from app.queries.symbols.resolve import NOTHING, meaning_of
from app.queries.symbols.symbol import CALLABLE, Symbol
from app.queries.workspace.paging import Window
from app.queries.workspace.positions import TextRange
from app.values.places import Page, SymbolId
from app.values.symbols import Occurrence, SymbolRef
from indexer.model.records import NOWHERE, Kind, Role

BASES_IN_REMARK = 3


@dataclass(frozen=True)
class Call:
    use: Use
    function: Symbol | None
    """The function at the other end. A call in an initializer or a macro's body has no caller."""

    @property
    def group(self) -> str:
        """Calls that share it are listed together."""
        at = self.use.range
        return self.function.id if self.function else at.project.file_id(at.document.file)

    def other_end(self) -> SymbolRef:
        """Where there is no function, the file stands for it, and has its home at the call."""
        if self.function:
            return self.function.as_ref()
        home = self.use.range.position.location
        name = home.path.rpartition("/")[2]
        return SymbolRef(SymbolId(self.group), name, name, Kind.FILE, home)


def incoming(symbol: Symbol, window: Window) -> Page[Call]:
    uses, total = references(symbol, Certainty.CERTAIN, window, Role.CALL)
    function_of = cache(lambda document, target: meaning_of(symbol.project, document, target).best)
    calls = []
    for use in uses:
        document = use.range.document
        scope = document.scope_at(use.range.start)
        caller = function_of(document, scope.target) if scope and scope.target != NOWHERE else None
        calls.append(Call(use, caller))
    return window.page(calls, total)


def outgoing(symbol: Symbol) -> Iterator[Call]:
    for definition in symbol.definitions[:1]:
        document, spans = definition.document, definition.document.spans
        meaning_for = cache(partial(meaning_of, symbol.project, document))
        if scope := document.scope_at(definition.offset):
            inside = spans.within(scope.start, scope.end)
            for span in (np.flatnonzero(spans.role[inside] == Role.CALL) + inside.start).tolist():
                target = spans.target.item(span)
                meaning = NOTHING if document.is_void(target) else meaning_for(target)
                if meaning.best and meaning.best.kind in CALLABLE:
                    extent = spans.start.item(span), spans.end.item(span)
                    at = TextRange(symbol.project.owner_of(document.file), document, *extent)
                    yield Call(Use(at, Role.CALL, meaning.resolution), meaning.best)


def grouped(calls: Iterable[Call]) -> list[list[Call]]:
    groups: dict[str, list[Call]] = {}
    for call in calls:
        groups.setdefault(call.group, []).append(call)
    return list(groups.values())


def with_calls(
    symbol: Symbol, window: Window, is_incoming: bool
) -> Page[tuple[SymbolRef, list[Occurrence]]]:
    """Gives each caller or callee with its calls. The window counts those."""
    if is_incoming:
        remarks = remarks_on_uses(symbol) + _remarks_on_possible_calls(symbol)
        page = replace(incoming(symbol, window), remarks=remarks)
    else:
        page = window.take(outgoing(symbol))
    return page.holding(
        [
            (calls[0].other_end(), [each.use.as_occurrence() for each in calls])
            for calls in grouped(page.items)
        ]
    )


def remarks_on_uses(symbol: Symbol, role: Role | None = None) -> list[str]:
    """Says what a list of the symbol's uses in that role leaves out."""
    if role not in (None, Role.CALL):
        return []
    remarks = _remarks_on_bases(symbol)
    if symbol.unrecorded_uses:
        remarks.append(f"Some uses are not recorded: {symbol.unrecorded_uses}.")
    return remarks


def _remarks_on_bases(symbol: Symbol) -> list[str]:
    bases = called_bases(symbol)
    if not bases:
        return []
    if not bases[0][1]:
        return [f"It overrides {bases[0][0].qualified_name}, so unknown calls may reach it."]
    bases.sort(key=lambda each: -each[1])
    parts = [f"{calls:,} of {base.qualified_name}" for base, calls in bases[:BASES_IN_REMARK]]
    if rest := sum(calls for _, calls in bases[BASES_IN_REMARK:]):
        parts.append(f"{rest:,} of others")
    return [f"Besides its own calls, those of what it overrides may reach it: {', '.join(parts)}."]


def _remarks_on_possible_calls(symbol: Symbol) -> list[str]:
    count = symbol.count_uses(Role.CALL).possible.total()
    return [f"Calls that only might mean it are not listed: {count:,}."] if count else []
