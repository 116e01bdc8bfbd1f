"""The stored edges between symbols: bases and overrides."""

from app.queries.symbols.symbol import SharedSymbol, Symbol, symbol_with_key
from indexer.model.records import Relation, Role


def along_edges(symbol: Symbol, relation: Relation, *, forward: bool) -> list[Symbol]:
    """Those in projects that use the symbol's come first."""
    if not isinstance(symbol, SharedSymbol):
        return []
    found = {
        other.id: other
        for project in symbol.projects
        for key in (project.index.uses.edges_from if forward else project.index.uses.edges_to)(
            symbol.key, relation
        )
        if (other := symbol_with_key(project, key))
    }
    return sorted(
        found.values(),
        key=lambda each: (each.project is symbol.project, each.qualified_name, each.id),
    )


def called_bases(method: Symbol) -> list[tuple[Symbol, int]]:
    """Gives each called method that it overrides, directly or not, with the number of its calls.

    If none is known to be called, it gives the nearest: a template may dispatch through that.
    What a mixin's method overrides in an instance counts only for that method itself. One that
    overrides it in turn has edges of its own, to the bases of the one instance that it extends.
    """
    reached = [method, *along_edges(method, Relation.OVERRIDES_IN_INSTANCE, forward=True)]
    seen = {each.id for each in reached}
    for each in reached:  # It grows, so the nearest come first.
        for base in along_edges(each, Relation.OVERRIDES, forward=True):
            if base.id not in seen:
                seen.add(base.id)
                reached.append(base)
    counted = [(base, base.count_uses(Role.CALL).certain.total()) for base in reached[1:]]
    return [(base, calls) for base, calls in counted if calls] or counted[:1]
