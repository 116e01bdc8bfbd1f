"""Holds an answer against what the file includes. What it does not reach is never sure."""

from collections.abc import Sequence
from heapq import nsmallest

from indexer.languages.cpp.library import LIBRARY_NAMES
from indexer.languages.cpp.link.entities import Entity, Meaning
from indexer.languages.cpp.link.files import is_generated
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.link.rivals import family_of
from indexer.languages.linking.links import MAX_CANDIDATES, OUTSIDE_TREE, link_to
from indexer.model.paths import nearness
from indexer.model.records import Link, Resolution


def link_in_sight(program: Program, path: str, meaning: Meaning) -> Link | None:
    """Returns None if the file can mean none of the entities."""
    entities, files = meaning.entities, program.files
    reachable = files.in_sight(path)
    found = [each for each in entities if _is_seen(each, reachable)]
    is_sure = len(found) == len(entities)
    found = found or _unseen_but_possible(program, path, entities)
    if not found:
        return OUTSIDE_TREE if any(map(is_library, entities)) else None
    keys = [
        each.key
        for entity in one_of_rivals(found, reachable)
        for each in (possible_definitions(program, path, entity) if entity.rivals else (entity,))
    ]
    keys = list(dict.fromkeys(keys))
    if not is_sure:
        return link_to(keys, Resolution.CANDIDATES)
    return link_to(keys, Resolution.INFERRED if meaning.is_inferred else Resolution.EXACT)


def _unseen_but_possible(program: Program, path: str, entities: Sequence[Entity]) -> list[Entity]:
    """Prefers what the file's includers see, and then the headers that its build may find."""
    files = program.files
    close = [e for e in entities if any(files.may_reach(path, other) for other in e.paths)]
    is_standard = any(map(is_library, entities))
    if is_standard and not close:
        return []
    around = files.seen_by_includers(path)
    relied_on = [each for each in entities if not around.isdisjoint(each.paths)]
    if relied_on or is_standard:
        return relied_on
    if not close and files.may_force_includes(path):
        return [each for each in entities if each.is_shared and not each.is_rival]
    return close


@memoized(())
def possible_definitions(program: Program, path: str, entity: Entity) -> tuple[Entity, ...]:
    """Returns the rivals that the file may mean by the entity, the nearest first, and then it."""
    reachable = program.files.in_sight(path)
    if not reachable.isdisjoint(entity.defined_in) or is_library(entity):
        return (entity,)
    rivals = _nearest_rivals(program, path[: path.rfind("/") + 1], entity)
    if entity.defined_in:
        declaring = entity.paths & reachable
        rivals = [each for each in rivals if _completes(program, each.home, declaring, entity)]
    return (*rivals, entity)


@memoized([])
def _nearest_rivals(program: Program, folder: str, entity: Entity) -> list[Entity]:
    return nsmallest(MAX_CANDIDATES, entity.rivals, lambda each: -nearness(folder, each.home))


def _completes(program: Program, rival: str, declaring: frozenset[str], common: Entity) -> bool:
    """Tells whether the rival file may define the class that one of these files declares.

    It must be nearer than the common definition, and lie in that file's folder or include the file.
    """
    return any(
        nearness(path, rival) > max(nearness(path, other) for other in common.defined_in)
        and (nearness(path, rival) == path.count("/") or path in program.files.closure(rival))
        for path in declaring
    )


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
        if each.is_rival
        or (each.owner, family_of(each.declaration)) not in defined
        or not reachable.isdisjoint(each.defined_in)
    ]
