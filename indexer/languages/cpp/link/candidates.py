"""Lists the symbols that a name might mean, where lookup has failed."""

from collections.abc import Iterable, Iterator

from indexer.languages.cpp.library import LIBRARY_NAMES
from indexer.languages.cpp.link import members, sight
from indexer.languages.cpp.link.entities import (
    ALIAS,
    NAMESPACE,
    Entity,
    Meaning,
    Place,
)
from indexer.languages.cpp.link.files import (
    folders_around,
    is_fragment,
    is_generated,
    is_source,
    search_level,
)
from indexer.languages.cpp.link.foreign import is_foreign, is_partly_foreign
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import Declaration, Frame, Node, Op, Trait
from indexer.languages.linking.links import MAX_CANDIDATES, OUTSIDE_TREE, UNRESOLVED, link_to
from indexer.model.paths import nearness
from indexer.model.records import Link, Resolution


def guess(
    program: Program,
    path: str,
    places: list[Place],
    nodes: list[Node],
    meanings: list[Meaning],
    index: int,
) -> Link:
    """Lookup has failed, so whatever has the name and the right shape is a candidate."""
    node, count = nodes[index], -1
    if node[0] in (Op.CALL, Op.CREATE):
        count = -1 if node[1] else len(node) - 3
        node = nodes[node[2]]
    if node[0] == Op.INSTANCE:
        node = nodes[node[2]]
    if node[0] in (Op.NAME, Op.TYPE, Op.GLOBAL) and node[1] in LIBRARY_NAMES:
        return OUTSIDE_TREE
    if node[0] == Op.UNKNOWN or not program.catalog.sites(node[1]):
        return UNRESOLVED
    if node[0] == Op.SCOPED and (owner := meanings[node[2]].type) and owner.scope:
        # The scope is known and lacks the name, so only a fragment or a macro can have added it.
        top_level = members.declared_in(program, program.root, node[1])
        keys = [entity.key for entity in top_level if is_fragment(entity.sites[0][0])]
        return link_to(keys, Resolution.CANDIDATES)
    is_member = node[0] in (Op.MEMBER, Op.ARROW)
    is_message = nodes[index][1] == "[]"  # Objective-C sends one to a receiver of any type.
    if is_member and not is_message and is_foreign(program, nodes, meanings, node):
        return OUTSIDE_TREE
    around = places[node[2]].scopes if node[0] == Op.NAME else ()
    if any(is_partly_foreign(program, scope) for scope in around):
        return OUTSIDE_TREE  # It is probably inherited.
    return _ranked(program, path, node[1], is_member, count)


@memoized(UNRESOLVED)
def _ranked(program: Program, path: str, name: str, is_member: bool, count: int) -> Link:
    """Lists what the file declares, and then what it includes, the nearest first.

    If there is nothing, what its includers see counts, and failing that other headers.
    """
    owners = _owners_by_path(program, name, is_member, count)
    if not owners:
        return UNRESOLVED
    files = program.files
    reachable = files.in_sight(path)
    paths = owners.keys() & reachable or owners.keys() & files.seen_by_includers(path)
    ranked: Iterable[str]
    if paths:
        ranked = sorted(paths, key=lambda other: (other != path, -nearness(path, other), other))
    else:
        ranked = _unseen_headers(program, path, name, is_member, count)
    keys: dict[int, None] = {}
    listed = 0
    for other in ranked:
        listed += 1
        for entity in _namesakes(program, other, owners[other], name):
            is_wanted = entity.owner.is_class or not is_member
            is_possible = other in reachable or not sight.is_library(entity)
            if is_wanted and is_possible and any(_fits(d, count) for _, d in entity.sites):
                keys[entity.key] = None
        if len(keys) > MAX_CANDIDATES:
            break
    link = link_to(list(keys), Resolution.CANDIDATES)
    return Link(link.resolution, link.symbols, link.open or listed < len(owners))


def _unseen_headers(
    program: Program, path: str, name: str, is_member: bool, count: int
) -> Iterator[str]:
    """Yields the headers with the name that the file may get unnoticed, the nearest first."""
    files = program.files
    is_anywhere = files.is_excerpt(path)
    if is_member and not is_anywhere and is_source(path) and files.finds_all_includes(path):
        yield from _generated(program, name, count)  # Any other member is the library's.
        return
    if not is_member and len(_owners_by_path(program, name, is_member, count)) == 1:
        is_anywhere = files.may_force_includes(path)
    headers = _headers_by_folder(program, name, is_member, count, is_anywhere)
    seen = set()
    for folder in reversed(folders_around(path)):
        for header in headers.get(folder, ()):
            if header not in seen:
                seen.add(header)
                yield header


@memoized(())
def _generated(program: Program, name: str, count: int) -> list[str]:
    return sorted(filter(is_generated, _owners_by_path(program, name, True, count)))


@memoized({})
def _headers_by_folder(
    program: Program, name: str, is_member: bool, count: int, is_anywhere: bool
) -> dict[str, list[str]]:
    """Lists each header under the folders around it from which a build may find it."""
    headers: dict[str, list[str]] = {}
    for path in sorted(_owners_by_path(program, name, is_member, count)):
        if not is_source(path):
            level = 0 if is_anywhere or is_generated(path) else search_level(path)
            for folder in folders_around(path)[level:]:
                headers.setdefault(folder, []).append(path)
    return headers


@memoized({})
def _owners_by_path(
    program: Program, name: str, is_member: bool, count: int
) -> dict[str, dict[str, None]]:
    """Returns the names of the scopes in which each file declares something that fits.

    It makes no entities, or each file with a guess would depend on every class that has the name.
    """
    owners: dict[str, dict[str, None]] = {}
    for owner_name, group in program.catalog.sites(name).items():
        for path, declaration in group.sites:
            frame = declaration.context.rpartition(Frame.SEPARATOR)[2][:1]
            is_in_class = Frame.SEPARATOR + frame in (Frame.CLASS, Frame.QUALIFIER)
            if (is_in_class or not is_member) and _fits(declaration, count):
                owners.setdefault(path, {})[owner_name] = None
    return owners


def _fits(declaration: Declaration, count: int) -> bool:
    """Tells whether it can be called with so many arguments. A negative count is for no call."""
    if declaration.kind == ALIAS or count < 0:
        return declaration.kind != ALIAS
    if declaration.is_function:
        is_variadic = bool(declaration.traits & Trait.VARIADIC)
        return declaration.required <= count and (
            is_variadic or count <= len(declaration.parameters)
        )
    return declaration.kind != NAMESPACE


def _namesakes(program: Program, path: str, owner_names: Iterable[str], name: str) -> list[Entity]:
    return [
        entity
        for owner_name in owner_names
        for entity in _by_path(program, owner_name, name).get(path, ())
    ]


@memoized({})
def _by_path(program: Program, owner_name: str, name: str) -> dict[str, list[Entity]]:
    found: dict[str, list[Entity]] = {}
    for entities in members.by_scope(program, owner_name, name).values():
        for entity in entities:
            for path in entity.paths:
                found.setdefault(path, []).append(entity)
    return found
