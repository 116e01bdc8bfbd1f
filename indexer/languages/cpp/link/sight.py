"""Holds an answer against what the file includes. What it does not reach is never sure."""

from collections.abc import Sequence

from indexer.languages.cpp.link.entities import Entity, Meaning
from indexer.languages.cpp.link.files import is_generated
from indexer.languages.cpp.link.library import LIBRARY_NAMES
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.link.rivals import family_of
from indexer.languages.linking.links import OUTSIDE_TREE, link_to
from indexer.model.records import Link, Resolution


def link_in_sight(program: Program, path: str, meaning: Meaning) -> Link | None:
    """Returns None if the file can mean none of the entities."""
    entities, files = meaning.entities, program.files
    reachable = files.in_sight(path)
    found = [each for each in entities if _is_seen(each, reachable)]
    is_sure = len(found) == len(entities)
    if not found:
        if any(map(is_library, entities)):
            return OUTSIDE_TREE
        found = [e for e in entities if any(files.may_reach(path, other) for other in e.paths)]
    if not found:
        return None
    keys = [each.key for each in one_of_rivals(found, reachable)]
    if not is_sure:
        return link_to(keys, Resolution.CANDIDATES)
    return link_to(keys, Resolution.INFERRED if meaning.is_inferred else Resolution.EXACT)


def _is_seen(entity: Entity, reachable: frozenset[str]) -> bool:
    return not reachable.isdisjoint(entity.paths) or any(map(is_generated, entity.paths))


def is_library(entity: Entity) -> bool:
    """Tells whether the standard library has it, so that the tree's is only one version of it."""
    prefix = entity.owner.prefix
    return prefix.startswith("std::") if prefix else entity.name in LIBRARY_NAMES


def one_of_rivals(entities: Sequence[Entity], reachable: frozenset[str]) -> Sequence[Entity]:
    """Of a symbol and its rivals, keeps those whose definitions are reached, if any is."""
    if len(entities) < 2 or not any(each.is_rival for each in entities):
        return entities
    defined = {
        (each.owner, family_of(each.declaration))
        for each in entities
        if each.is_rival and each.home in reachable
    }
    return [
        each
        for each in entities
        if each.is_rival or (each.owner, family_of(each.declaration)) not in defined
    ]
