"""Finds a class's bases and template parameters, and looks members up through them."""

from indexer.linking.cpp import inference, members, places, usings
from indexer.linking.cpp.entities import (
    NOTHING,
    PARAMETER,
    Entity,
    LookupResult,
    Scope,
    Type,
    has_alias,
    substitute,
)
from indexer.linking.cpp.memo import memoized
from indexer.linking.cpp.program import Program
from indexer.model import Kind


@memoized(None)
def class_entity(program: Program, scope: Scope) -> Entity | None:
    for entity in members.declared_in(program, scope.parent, scope.name) if scope.parent else ():
        if entity.kind in (Kind.CLASS, Kind.ENUM) and entity.home == scope.home:
            return entity
    return None


@memoized(())
def bases_of(program: Program, scope: Scope) -> tuple[Type | None, ...]:
    """Returns the direct bases in terms of the class's own parameters. An unknown one is None."""
    entity = class_entity(program, scope)
    bases: list[Type | None] = []
    for path, declaration in entity.sites if entity else ():
        for tree in declaration.bases:
            place = places.place_of(program, path, declaration.context)
            base = inference.type_of_tree(program, tree, place)
            if not (base and (base.scope is scope or base in bases)):
                bases.append(base)
    return tuple(bases)


@memoized(())
def _effective_bases(program: Program, scope: Scope) -> tuple[Type | None, ...]:
    """Returns the bases, and any template argument that a base derives from, as a mixin does."""
    bases = list(bases_of(program, scope))
    for base in bases_of(program, scope):
        if base and base.scope and base.arguments:
            mixed = [
                b for b in _effective_bases(program, base.scope) if b and b.origin == PARAMETER
            ]
            bases += [substitute(each, bindings_of(program, base)) for each in mixed]
    return tuple(dict.fromkeys(bases))


@memoized(False)
def has_unknown_base(program: Program, scope: Scope) -> bool:
    """A base that is an ancestor's template parameter is known, since it has an argument."""
    return any(
        not base or not (base.scope or (base.origin == PARAMETER and ancestor is not scope))
        for ancestor in ancestors_of(program, scope)
        for base in _effective_bases(program, ancestor)
    )


@memoized(())
def ancestors_of(program: Program, scope: Scope) -> tuple[Scope, ...]:
    """Returns the class and its bases, level by level."""
    scopes = [scope]
    for ancestor in scopes:
        scopes += [
            b.scope
            for b in _effective_bases(program, ancestor)
            if b and b.scope and b.scope not in scopes
        ]
    return tuple(scopes)


@memoized(())
def _template_parameters(program: Program, scope: Scope) -> tuple[tuple[str, Type | None], ...]:
    entity = class_entity(program, scope)
    if entity is None:
        return ()
    path, declaration = entity.sites[0]
    place = places.place_of(program, path, declaration.context)
    return tuple(
        (name, inference.type_of_tree(program, tree, place)) for name, tree in declaration.template
    )


def bindings_of(program: Program, type_: Type | None) -> dict[str, Type | None]:
    """Returns what each template parameter of the type's class stands for."""
    bindings: dict[str, Type | None] = {}
    if type_ and type_.scope and (arguments := type_.arguments):
        for i, (name, default) in enumerate(_template_parameters(program, type_.scope)):
            bindings[name] = arguments[i] if i < len(arguments) else substitute(default, bindings)
    return bindings


def class_member(program: Program, scope: Scope, name: str) -> LookupResult:
    """The result's `owner` is a base, in terms of the class's parameters, or None for the class."""
    entities = members.declared_in(program, scope, name)
    if entities and not has_alias(entities):
        return LookupResult(entities)
    return _indirect_member(program, scope, name)


@memoized(NOTHING)
def _indirect_member(program: Program, scope: Scope, name: str) -> LookupResult:
    if entities := members.declared_in(program, scope, name):
        return usings.follow_declarations(program, entities)
    if name == scope.name and (entity := class_entity(program, scope)):
        return LookupResult((entity,))
    if not program.catalog.sites(name):
        return NOTHING
    for base in _effective_bases(program, scope):
        if base and base.scope and (found := find_member(program, base, name)).entities:
            return found
    return NOTHING


def may_have_member(program: Program, scope: Scope, name: str) -> bool:
    """This cheap test keeps most failed lookups, which outnumber the others, out of the memo."""
    lineage = _ancestor_names(program, scope)
    return name in lineage or not program.catalog.sites(name).keys().isdisjoint(lineage)


@memoized(())
def _ancestor_names(program: Program, scope: Scope) -> tuple[str, ...]:
    return tuple([ancestor.name for ancestor in ancestors_of(program, scope)])


def find_member(program: Program, type_: Type, name: str) -> LookupResult:
    """Looks a name up in a class and its bases."""
    assert type_.scope
    found = class_member(program, type_.scope, name)
    entities, owner = found.entities, found.owner
    if not entities:
        return NOTHING
    if owner is None:
        return LookupResult(entities, type_)
    if owner.arguments and type_.arguments:
        owner = substitute(owner, bindings_of(program, type_))
    return LookupResult(entities, owner)
