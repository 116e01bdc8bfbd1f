"""Lists the symbols that a name might mean, where lookup has failed."""

from indexer.languages.cpp.link import members, overloads
from indexer.languages.cpp.link.entities import (
    ALIAS,
    FUNCTION_KINDS,
    NAMESPACE,
    Entity,
    Meaning,
    Place,
)
from indexer.languages.cpp.link.files import is_fragment
from indexer.languages.cpp.link.foreign import is_foreign, is_partly_foreign
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import Node, Op
from indexer.languages.linking.links import OUTSIDE_TREE, UNRESOLVED, link_to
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
    """Ranks the file's own symbols first, then those that it includes, then the nearest."""
    by_path = _namesakes(program, name, is_member, count)
    if not by_path:
        return UNRESOLVED
    seen = by_path.keys() & program.files.reachable(path)
    paths = seen or [p for p, entities in by_path.items() if entities[0].is_shared] or by_path
    ranked = sorted(paths, key=lambda other: (other != path, -nearness(path, other), other))
    keys = list({entity.key: 0 for other in ranked for entity in by_path[other]})
    link = link_to(keys, Resolution.CANDIDATES)
    return Link(link.resolution, link.symbols, link.open or len(ranked) < len(by_path))


@memoized({})
def _namesakes(program: Program, name: str, is_member: bool, count: int) -> dict[str, list[Entity]]:
    by_path: dict[str, list[Entity]] = {}
    for owner_name in program.catalog.sites(name):
        for owner, entities in members.by_scope(program, owner_name, name).items():
            for entity in entities if owner.is_class or not is_member else ():
                kind = entity.kind
                fits = count < 0 or kind not in FUNCTION_KINDS or overloads.accepts(entity, count)
                if fits and kind != ALIAS and (count < 0 or kind != NAMESPACE):
                    by_path.setdefault(entity.sites[0][0], []).append(entity)
    return by_path
