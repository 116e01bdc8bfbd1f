"""Symbols that lead to more of their sort: bases and overrides, callers and callees."""

from collections import deque
from dataclasses import dataclass

from app.errors import NotFoundError
from app.queries.symbols import calls
from app.queries.symbols.edges import along_edges, called_bases
from app.queries.symbols.symbol import Symbol
from app.queries.workspace.paging import Window
from app.values.places import Page
from app.values.symbols import Branch, TreeNode
from indexer.model.records import Relation, Resolution, Role

CHILDREN_ON_PAGE = 300
"""For callers, it counts the calls."""
OPEN_NODES = 40
"""A hierarchy is opened, the nearest first, until it has this many nodes."""

HIERARCHIES = {
    "base": (Relation.BASE, True),
    "derived": (Relation.BASE, False),
    "overrides": (Relation.OVERRIDES, True),
    "overridden_by": (Relation.OVERRIDES, False),
}
"""The edges of each, and whether it follows them forward."""
CALLS = ("callers", "callees")
TREES = (*HIERARCHIES, *CALLS)


@dataclass(frozen=True)
class Relative:
    symbol: Symbol
    is_in_instance: bool = False
    """Whether it is related only in some instances of a mixin."""


def relatives(symbol: Symbol, hierarchy: str) -> list[Relative]:
    relation, forward = HIERARCHIES[hierarchy]
    found = [Relative(each) for each in along_edges(symbol, relation, forward=forward)]
    if relation is Relation.OVERRIDES:
        mixed_in = along_edges(symbol, Relation.OVERRIDES_IN_INSTANCE, forward=forward)
        found += (Relative(each, is_in_instance=True) for each in mixed_in)
    return found


def grow(symbol: Symbol, tree: str, generation: str, cursor: str | None = None) -> Branch:
    if tree not in TREES:
        raise NotFoundError(f"there is no tree of {tree}")
    window = Window.at(generation, cursor, CHILDREN_ON_PAGE)
    if tree in HIERARCHIES:
        return _hierarchy(symbol, tree, window)
    return _callers(symbol, window) if tree == "callers" else _callees(symbol, window)


def _node(symbol: Symbol, root: Symbol) -> TreeNode:
    project = "" if symbol.project is root.project else symbol.project.name
    return TreeNode(symbol.as_ref(), symbol.signature, project=project)


def _hierarchy(root: Symbol, name: str, window: Window) -> Branch:
    """No path leads through a mixin's method from one of its instances into another."""
    is_upward = HIERARCHIES[name][1]
    waiting: deque[tuple[TreeNode, Symbol]] = deque()

    def opened(children: Page[Relative]) -> Branch:
        branch = Branch([], children.previous, children.next)
        for child in children.items:
            node = _node(child.symbol, root)
            node.is_in_instance = child.is_in_instance
            branch.nodes.append(node)
            if child.is_in_instance and not is_upward:
                node.branch = Branch()
            else:
                waiting.append((node, child.symbol))
        return branch

    top = opened(window.cut(relatives(root, name)))
    size, seen = len(top.nodes), {root.id}
    while waiting:
        node, symbol = waiting.popleft()
        if symbol.id in seen:
            continue
        seen.add(symbol.id)
        children = relatives(symbol, name)
        if is_upward:
            children = [each for each in children if not each.is_in_instance]
        if size + len(children) <= OPEN_NODES or not children:
            node.branch = opened(Window.first(OPEN_NODES).cut(children))
            size += len(children)
    return top


def _callers(root: Symbol, window: Window) -> Branch:
    page = calls.incoming(root, window)
    branch = Branch([], page.previous, page.next)
    for group in calls.grouped(page.items):
        if function := group[0].function:
            branch.nodes.append(_node(function, root))
        else:
            owner = group[0].use.range.project
            node = TreeNode(group[0].other_end(), None, branch=Branch())
            node.project = "" if owner is root.project else owner.name
            node.calls = [each.use.range.position.location for each in group]
            branch.nodes.append(node)
    branch.called_bases = [(base.as_ref(), count) for base, count in called_bases(root)]
    branch.possible_calls = root.count_uses(Role.CALL).possible.total()
    branch.unrecorded = root.unrecorded_uses
    return branch


def _callees(root: Symbol, window: Window) -> Branch:
    page = window.cut(calls.grouped(calls.outgoing(root)))
    branch = Branch([], page.previous, page.next)
    for group in page.items:
        assert group[0].function
        node = _node(group[0].function, root)
        node.is_guess = all(each.use.resolution is Resolution.CANDIDATES for each in group)
        branch.nodes.append(node)
    return branch
