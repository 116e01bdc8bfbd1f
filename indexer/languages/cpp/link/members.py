"""Finds what a scope itself declares, and merges redeclarations into entities.

A class, an enum, a namespace or a variable is one symbol by its qualified name. A function is one
by its parameter types and `const` too, and an out-of-line definition that spells them otherwise
joins the most similar declaration. A specialization's member is not the template's. A macro, and
anything static, anonymous or local, belongs to its file, and so does what `rivals` finds.
"""

from indexer.languages.cpp.link import places, rivals
from indexer.languages.cpp.link.entities import (
    ALIAS,
    CLASS,
    FUNCTION_KINDS,
    MACRO,
    NAMESPACE,
    TYPE_KINDS,
    EntitiesByScope,
    Entity,
    Place,
    Scope,
    Site,
    key_of,
)
from indexer.languages.cpp.link.files import is_source
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import TEMPLATE_MARK, Declaration, Frame, Trait
from indexer.model.records import Kind

_PRIVATE_IN_SOURCES = frozenset({Kind.TYPE, Kind.ENUMERATOR, Kind.ALIAS})


def _rank(site: Site) -> tuple[bool, bool, bool]:
    """Sorts first a class's primary definition, and a header, which has a function's defaults."""
    path, declaration = site
    is_bare = declaration.kind == CLASS and not declaration.traits & Trait.DEFINED
    return bool(declaration.traits & Trait.SPECIALIZATION), is_bare, is_source(path)


def _signature(declaration: Declaration) -> str:
    return repr(declaration.type) if declaration.kind == ALIAS else declaration.signature


def home_of(path: str, declaration: Declaration, place: Place) -> str:
    """Returns what sets a private symbol apart from other files' namesakes, or else nothing."""
    if declaration.kind == NAMESPACE:
        return ""
    is_private = declaration.traits & Trait.STATIC or declaration.kind == MACRO
    if place.scopes[0].is_class:
        return place.home
    if declaration.kind in _PRIVATE_IN_SOURCES:
        is_private = is_source(path)
    return place.home or (path if is_private else "")


def is_rival(
    program: Program, path: str, owner: Scope, name: str, declaration: Declaration
) -> bool:
    """Takes a declaration that has no home otherwise."""
    family = rivals.family_of(declaration)
    return not owner.is_class and path in rivals.rivals_of(program, owner, name, family)


def declared_in(program: Program, scope: Scope, name: str) -> tuple[Entity, ...]:
    """Returns what the scope itself declares, without its bases or its using-directives."""
    group = program.catalog.sites(name).get(scope.name)
    if group is None:
        return ()
    if group.entities is None:
        return by_scope(program, scope.name, name).get(scope, ())
    program.memo.names_read.update(group.names_behind_entities)
    return group.entities.get(scope, ())


def by_scope(program: Program, owner_name: str, name: str) -> EntitiesByScope:
    """Returns the entities of that name in each scope that is called `owner_name`."""
    group = program.catalog.sites(name).get(owner_name)
    if group is None:
        return {}
    if group.entities is None:
        for _, declaration in group.sites:
            if Frame.QUALIFIER in declaration.context:
                return _by_qualified_scope(program, owner_name, name)
        with program.memo.tracing() as names:
            group.entities = _merge_sites(program, name, group.sites)
        group.names_behind_entities = tuple(names - {name})
    program.memo.names_read.update(group.names_behind_entities)
    return group.entities


@memoized({})
def _by_qualified_scope(program: Program, owner_name: str, name: str) -> EntitiesByScope:
    return _merge_sites(program, name, program.catalog.sites(name)[owner_name].sites)


def _merge_sites(program: Program, name: str, sites: list[Site]) -> EntitiesByScope:
    symbols: dict[tuple[Scope, str, object, bool], list[Site]] = {}
    rival_paths = set()
    for site in sorted(sites, key=_rank) if len(sites) > 1 else sites:
        path, declaration = site
        place, kind = places.place_of(program, path, declaration.context), declaration.kind
        home = home_of(path, declaration, place)
        if not home and is_rival(program, path, place.scopes[0], name, declaration):
            home = path
            rival_paths.add(path)
        family = kind if kind in TYPE_KINDS else _signature(declaration)
        identity = (place.scopes[0], home, family, kind in FUNCTION_KINDS)
        symbols.setdefault(identity, []).append(site)
    by_owner: dict[Scope, list[Entity]] = {}
    for (owner, home, _, _), own in symbols.items():
        path, first = own[0]
        if len(own) == 1:
            paths, is_shared = program.only(path), not is_source(path)
        else:
            paths = frozenset([path for path, _ in own])
            is_shared = not all(map(is_source, paths))
        signature = _signature(first)
        # A key stays the same between releases, so it has the mark only where that is needed.
        if (owner, home, signature.removeprefix(TEMPLATE_MARK), True) not in symbols:
            signature = signature.removeprefix(TEMPLATE_MARK)
        key = key_of(owner, name, first.kind, signature, home)
        entity = Entity(name, key, first.kind, first, owner, home, tuple(own), paths, is_shared)
        entity.is_rival = home in rival_paths
        by_owner.setdefault(owner, []).append(entity)
    if rival_paths:
        for found in by_owner.values():
            _introduce_rivals(program, found)
    return {owner: tuple(found) for owner, found in by_owner.items()}


def _introduce_rivals(program: Program, entities: list[Entity]) -> None:
    """A function or a variable that has a common definition leaves no doubt, but a class may."""
    by_family: dict[Kind | str, list[Entity]] = {}
    for entity in entities:
        if entity.is_rival:
            by_family.setdefault(rivals.family_of(entity.declaration), []).append(entity)
    for entity in entities:
        others = by_family.get(rivals.family_of(entity.declaration))
        if entity.home or not others:
            continue
        entity.defined_in = rivals.defining_files(entity.sites)
        is_defined = entity.defined_in or rivals.has_qualified_definition(
            program, entity.owner.name, entity.name
        )
        if entity.kind in TYPE_KINDS or not is_defined:
            entity.rivals = tuple(others)
