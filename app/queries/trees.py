"""Symbols that lead to more of their sort: bases and overrides, callers and callees."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

import numpy as np

from app.queries.paging import Window
from app.queries.references import Certainty, references
from app.queries.resolving import meaning_of
from app.queries.symbols import SharedSymbol, Symbol, symbol_with_key
from indexer.model import NOWHERE, Kind, Relation, Resolution, Role

MAX_CHILDREN = 300
MAX_CALLS_READ = 300
OPEN_NODES = 40
"""A hierarchy is opened, nearest first, until it has this many."""
CALLABLE = (Kind.FUNCTION, Kind.METHOD)


@dataclass
class Node:
    symbol: Symbol
    is_guess: bool = False
    branch: "Branch | None" = None
    """None until it is opened."""


@dataclass
class Branch:
    nodes: list[Node] = field(default_factory=list)
    is_cut: bool = False


def along_edges(symbol: Symbol, relation: Relation, *, forward: bool) -> list[Symbol]:
    if not isinstance(symbol, SharedSymbol):
        return []
    index = symbol.project.index
    keys = (index.edges_from if forward else index.edges_to)(symbol.key, relation)
    found = filter(None, (symbol_with_key(symbol.project, key) for key in keys))
    return sorted(found, key=lambda each: (each.qualified_name, each.id))


def _hierarchy(relation: Relation, forward: bool, symbol: Symbol) -> Branch:
    return _branch(map(Node, along_edges(symbol, relation, forward=forward)))


def _branch(nodes: Iterable[Node], is_cut: bool = False) -> Branch:
    distinct = list({node.symbol.id: node for node in nodes}.values())
    return Branch(distinct[:MAX_CHILDREN], is_cut or len(distinct) > MAX_CHILDREN)


def _callers(symbol: Symbol) -> Branch:
    calls = references(symbol, Certainty.CERTAIN, Window("", 0, MAX_CALLS_READ), Role.CALL)
    functions = dict.fromkeys(
        (call.document, scope.target)
        for call in calls.items
        if (scope := call.document.scope_at(call.start)) and scope.target != NOWHERE
    )
    meanings = (meaning_of(symbol.project, document, target) for document, target in functions)
    return _branch((Node(m.symbols[0]) for m in meanings if m.symbols), bool(calls.next))


def _callees(symbol: Symbol) -> Branch:
    nodes = []
    for definition in symbol.definitions[:1]:
        document = definition.document
        if scope := document.scope_at(definition.offset):
            inside = document.spans_within(scope.start, scope.end)
            is_call = np.flatnonzero(document.spans.role[inside] == Role.CALL)
            called = dict.fromkeys(document.spans.target[inside][is_call].tolist())
            for target in islice(called, 2 * MAX_CHILDREN):
                meaning = meaning_of(symbol.project, document, target)
                is_guess = meaning.resolution is Resolution.CANDIDATES
                nodes += [
                    Node(each, is_guess) for each in meaning.symbols[:1] if each.kind in CALLABLE
                ]
    return _branch(nodes)


HIERARCHIES: dict[str, Callable[[Symbol], Branch]] = {
    "base": partial(_hierarchy, Relation.BASE, True),
    "derived": partial(_hierarchy, Relation.BASE, False),
    "overrides": partial(_hierarchy, Relation.OVERRIDES, True),
    "overridden_by": partial(_hierarchy, Relation.OVERRIDES, False),
}
CALLS: dict[str, Callable[[Symbol], Branch]] = {"callers": _callers, "callees": _callees}
TREES = HIERARCHIES | CALLS


def grow(symbol: Symbol, tree: str) -> Branch:
    root = TREES[tree](symbol)
    size, seen = len(root.nodes), {symbol.id}
    waiting = deque(root.nodes if tree in HIERARCHIES else ())
    while waiting:
        node = waiting.popleft()
        if node.symbol.id in seen:
            continue
        seen.add(node.symbol.id)
        branch = TREES[tree](node.symbol)
        if size + len(branch.nodes) <= OPEN_NODES or not branch.nodes:
            node.branch = branch
            size += len(branch.nodes)
            waiting += branch.nodes
    return root
