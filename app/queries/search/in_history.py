"""Asks git what the `hist:` filters of a query stand for."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from app.errors import BadQueryError, NotFoundError
from app.queries.history.log import paths_changed
from app.queries.history.repository import Repository, repository_of
from app.queries.workspace.catalog import Catalog
from app.query_language import tree
from app.values.history import CommitSearch
from app.values.search import Hint


def with_history(node: tree.Node, catalog: Catalog, checkouts: Sequence[Path]) -> tree.Node:
    match node:
        case tree.And() | tree.Or():
            return type(node)(tuple(with_history(e, catalog, checkouts) for e in node.children))
        case tree.Not():
            return tree.Not(with_history(node.child, catalog, checkouts))
        case tree.InHistory():
            found = dict(_repositories(catalog, checkouts))
            having = [each for each in found.values() if isinstance(each, Repository)]
            if not having:
                raise BadQueryError(f"hist: searches commits, but {next(iter(found.values()))}")
            changed = (paths_changed(each, CommitSearch(node.message)) for each in having)
            return tree.InHistory(node.message, frozenset[str]().union(*changed))
    return node


def gaps_in_history(query: tree.Node, catalog: Catalog, checkouts: Sequence[Path]) -> list[Hint]:
    if not any(isinstance(leaf, tree.InHistory) for leaf, _ in tree.leaves(query)):
        return []
    hints = []
    for name, found in _repositories(catalog, checkouts):
        if not isinstance(found, Repository):
            hints.append(Hint(f"No commit of {name} was searched, since {found}"))
        elif found.clone.is_shallow:
            hints.append(
                Hint(f"The clone of {name} is shallow, so older commits were not searched")
            )
    return hints


def _repositories(
    catalog: Catalog, checkouts: Sequence[Path]
) -> Iterator[tuple[str, Repository | NotFoundError]]:
    for name, project in catalog.projects.items():
        try:
            yield name, repository_of(project, checkouts)
        except NotFoundError as error:
            yield name, error
