"""Looks up qualified and unqualified names.

A bare name is sought in the enclosing classes and their bases, and then in the enclosing namespaces
and those that using-directives nominate. No file sees what another source file declares. A
declaration that the file does not include counts only if no other is found, since without a build
some includes are unknown. In `std` it does not count at all, as the library is then meant.
"""

from indexer.languages.cpp.link import classes, members, sight, usings
from indexer.languages.cpp.link.entities import (
    ALIAS,
    FUNCTION_KINDS,
    NOTHING,
    TYPE_KINDS,
    Entity,
    LookupResult,
    Meaning,
    Place,
    Scope,
    Type,
    has_alias,
)
from indexer.languages.cpp.link.files import is_source
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import USING_ENUM
from indexer.model.records import Kind


def unqualified(program: Program, place: Place, name: str, types: bool) -> LookupResult:
    """Looks a bare name up from the inside out. With `types`, only types and namespaces count."""
    path = place.path
    if not (sites := program.catalog.sites(name)):
        return NOTHING
    unseen = NOTHING
    with_enums = () if types else program.catalog.sites(USING_ENUM)
    for level in usings.lookup_levels(program, path, place.scopes):
        if level[0].name in with_enums:
            found = usings.used_enumerator(program, path, level[0], name)
            if found.entities:
                return found
        if level[0].is_class:
            if classes.may_have_member(program, level[0], name):
                found = classes.class_member(program, level[0], name)
                if found.entities and (not types or found.entities[0].kind in TYPE_KINDS):
                    return found
            continue
        if len(level) == 1 and level[0].name not in sites:
            continue
        found = _visible_in(program, level, name, path, types)
        if not found.entities:
            continue
        if len(sites) == 1 or is_included(program, found.entities, path):
            return found
        unseen = unseen if unseen.entities else found
    return unseen


def qualified(program: Program, type_: Type, name: str, path: str) -> LookupResult:
    """Looks up `type::name`, as the file at `path` sees it."""
    scope = type_.scope
    assert scope
    if scope.name in program.catalog.sites(USING_ENUM):
        found = usings.used_enumerator(program, path, scope, name)
        if found.entities:
            return found
    if not scope.is_class:
        return _in_namespace(program, scope, name, path)
    found = classes.find_member(program, type_, name)
    if not found.entities and scope.parent:
        entity = classes.class_entity(program, scope)
        if entity and entity.kind == Kind.ENUM:
            around = members.declared_in(program, scope.parent, name)
            enumerators = [each for each in around if each.kind == Kind.ENUMERATOR]
            return LookupResult(_prefer_included(program, enumerators, path))
    return found


def by_arguments(
    program: Program, name: str, arguments: list[Meaning], path: str
) -> tuple[Entity, ...]:
    """Looks a function up in the namespaces of its arguments' classes."""
    scopes: dict[Scope, None] = {}
    for argument in arguments:
        if (type_ := argument.type) and (type_.scope or type_.arguments):
            scopes.update(_associated(program, type_))
    found = _visible_in(program, tuple(scopes), name, path, False).entities if scopes else ()
    return tuple([entity for entity in found if entity.kind in FUNCTION_KINDS])


@memoized({})
def _associated(program: Program, type_: Type) -> dict[Scope, None]:
    """Returns the namespaces of the class, of its bases and of its template arguments, in order."""
    found: dict[Scope, None] = {}
    for scope in classes.ancestors_of(program, type_.scope) if type_.scope else ():
        while scope.is_class and scope.parent:
            scope = scope.parent
        found[scope] = None
    for argument in filter(None, type_.arguments):
        found.update(_associated(program, argument))
    return found


def _in_namespace(program: Program, scope: Scope, name: str, path: str) -> LookupResult:
    found = _visible_in(program, (scope,), name, path, False)
    if found.entities:
        return found
    nominated = usings.nominated_by_headers(program, scope)
    directives = usings.directives_of(program, path, "")
    nominated += tuple([used for where, used in directives if where is scope])
    return _visible_in(program, tuple(dict.fromkeys(nominated)), name, path, False)


def _visible_in(
    program: Program, scopes: tuple[Scope, ...], name: str, path: str, types: bool
) -> LookupResult:
    sites = program.catalog.sites(name)
    entities = []
    for scope in scopes:
        if scope.name in sites:
            is_library = scope.prefix.startswith("std::")
            for entity in members.declared_in(program, scope, name):
                if is_library and not _is_library_in_sight(program, entity, path):
                    continue
                is_wanted = not types or entity.kind in TYPE_KINDS or entity.kind == ALIAS
                if is_wanted and (entity.is_shared or path in entity.paths):
                    entities.append(entity)
    if not entities:
        return NOTHING
    visible = _prefer_included(program, entities, path)
    if has_alias(visible):
        return usings.follow_declarations(program, visible, {})
    return LookupResult(visible)


def _is_library_in_sight(program: Program, entity: Entity, path: str) -> bool:
    """A declaration of the library's class says nothing for a definition that lies far off."""
    in_sight, best = program.files.in_sight(path), entity.sites[0][0]
    if in_sight.isdisjoint(entity.paths):
        return False
    if entity.kind != Kind.CLASS or best in in_sight:
        return True
    files = program.files
    sees_all = is_source(path) and not files.is_excerpt(path) and files.finds_all_includes(path)
    return not sees_all and files.may_reach(path, best)


def _prefer_included(program: Program, entities: list[Entity], path: str) -> tuple[Entity, ...]:
    """Keeps the namesakes that the file declares or includes, if there are any."""
    if len(entities) > 1:
        reachable = program.files.in_sight(path)
        if included := [e for e in entities if not reachable.isdisjoint(e.paths)]:
            return tuple(sight.one_of_rivals(included, reachable))
        entities = [entity for entity in entities if not entity.is_rival] or entities
    return tuple(entities)


def is_included(program: Program, entities: tuple[Entity, ...], path: str) -> bool:
    """Tells whether the file declares or includes any of the entities."""
    if path in entities[0].paths:
        return True
    reachable = program.files.reachable(path)
    if not reachable.isdisjoint(entities[0].paths):
        return True
    return any(not reachable.isdisjoint(entity.paths) for entity in entities[1:])
