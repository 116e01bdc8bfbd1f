"""Symbols that lead to more of their sort: bases and overrides, callers and callees."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

import numpy as np

from app.errors import NotFoundError
from app.queries.symbols.references import Certainty, Use, references
from app.queries.symbols.resolve import NOTHING, meaning_of
from app.queries.symbols.symbol import SharedSymbol, Symbol, symbol_with_key
from app.queries.workspace.paging import Window
from app.queries.workspace.positions import TextRange
from app.values.places import Page
from app.values.symbols import Branch, Occurrence, SymbolRef, TreeNode
from indexer.model.records import NOWHERE, Kind, Relation, Resolution, Role

CHILDREN_ON_PAGE = 300
"""For callers, it counts the calls."""
OPEN_NODES = 40
"""A hierarchy is opened, the nearest first, until it has this many nodes."""
CALLABLE = (Kind.FUNCTION, Kind.METHOD)


_Children = Page[tuple[Symbol, bool]]
"""Each symbol, and whether it is only a guess."""


def _as_branch(children: _Children, root: Symbol) -> Branch:
    nodes = [
        TreeNode(
            e.as_ref(), e.signature, guess, "" if e.project is root.project else e.project.name
        )
        for e, guess in children.items
    ]
    return Branch(nodes, children.previous, children.next)


def along_edges(symbol: Symbol, relation: Relation, *, forward: bool) -> list[Symbol]:
    if not isinstance(symbol, SharedSymbol):
        return []
    found = [
        other
        for project in symbol.projects
        for key in (project.index.uses.edges_from if forward else project.index.uses.edges_to)(
            symbol.key, relation
        )
        if (other := symbol_with_key(project, key))
    ]
    return sorted(
        found, key=lambda each: (each.project is symbol.project, each.qualified_name, each.id)
    )


def _distinct(found: Iterable[tuple[Symbol, bool]]) -> list[tuple[Symbol, bool]]:
    return list({each[0].id: each for each in found}.values())


def _hierarchy(relation: Relation, forward: bool, symbol: Symbol, window: Window) -> _Children:
    return window.cut(_distinct((e, False) for e in along_edges(symbol, relation, forward=forward)))


_Call = tuple[Symbol, Use]
"""A call, and the function at its other end."""


def _incoming(symbol: Symbol, window: Window) -> Page[_Call]:
    calls, total = references(symbol, Certainty.CERTAIN, window, Role.CALL)
    function_of = cache(lambda document, target: meaning_of(symbol.project, document, target).best)
    scoped = ((call, call.range.document.scope_at(call.range.start)) for call in calls)
    found = [
        (caller, call)
        for call, scope in scoped
        if scope and scope.target != NOWHERE
        if (caller := function_of(call.range.document, scope.target))
    ]
    return window.page(found, total)


def _outgoing(symbol: Symbol) -> Iterator[_Call]:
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
                    yield meaning.best, Use(at, Role.CALL, meaning.resolution)


def _callers(symbol: Symbol, window: Window) -> _Children:
    page = _incoming(symbol, window)
    return page.holding(_distinct((caller, False) for caller, _ in page.items))


def _callees(symbol: Symbol, window: Window) -> _Children:
    found = ((each, call.resolution is Resolution.CANDIDATES) for each, call in _outgoing(symbol))
    return window.cut(_distinct(found))


def calls(
    symbol: Symbol, window: Window, incoming: bool
) -> Page[tuple[SymbolRef, list[Occurrence]]]:
    """Gives each caller or callee with its calls. The window counts those."""
    page = _incoming(symbol, window) if incoming else window.take(_outgoing(symbol))
    groups: dict[str, tuple[SymbolRef, list[Occurrence]]] = {}
    for other, call in page.items:
        groups.setdefault(other.id, (other.as_ref(), []))[1].append(call.as_occurrence())
    return page.holding(list(groups.values()))


HIERARCHIES: dict[str, Callable[[Symbol, Window], _Children]] = {
    "base": partial(_hierarchy, Relation.BASE, True),
    "derived": partial(_hierarchy, Relation.BASE, False),
    "overrides": partial(_hierarchy, Relation.OVERRIDES, True),
    "overridden_by": partial(_hierarchy, Relation.OVERRIDES, False),
}
CALLS: dict[str, Callable[[Symbol, Window], _Children]] = {"callers": _callers, "callees": _callees}
TREES = HIERARCHIES | CALLS


def grow(symbol: Symbol, tree: str, generation: str, cursor: str | None = None) -> Branch:
    if tree not in TREES:
        raise NotFoundError(f"there is no tree of {tree}")
    waiting: deque[tuple[TreeNode, tuple[Symbol, bool]]] = deque()

    def opened(children: _Children) -> Branch:
        branch = _as_branch(children, symbol)
        waiting.extend(zip(branch.nodes, children.items, strict=True))
        return branch

    root = opened(TREES[tree](symbol, Window.at(generation, cursor, CHILDREN_ON_PAGE)))
    size, seen = len(root.nodes), {symbol.id}
    while waiting and tree in HIERARCHIES:
        node, (child, _) = waiting.popleft()
        if child.id in seen:
            continue
        seen.add(child.id)
        children = TREES[tree](child, Window(generation, 0, CHILDREN_ON_PAGE))
        if size + len(children.items) <= OPEN_NODES or not children.items:
            node.branch = opened(children)
            size += len(children.items)
    return root
