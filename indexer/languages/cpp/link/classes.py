"""Finds a class's bases and fields, and looks members up through them."""

from msgspec import Struct

from indexer.languages.cpp.link import inference, members, places, templates, usings
from indexer.languages.cpp.link.entities import (
    NOTHING,
    Entity,
    LookupResult,
    Scope,
    Site,
    Type,
    has_alias,
    unpacked,
)
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import Trait, fields_name
from indexer.model.records import Kind

_MAX_LINEAGE = 96
"""A template can derive from ever new instances of itself."""


class Lineage(Struct, frozen=True, gc=False):
    """A class and all its bases, depth first, with the template arguments that they are given."""

    classes: tuple[tuple[Type, ...], ...] = ()
    """For each, the specializations that it may be."""
    names: frozenset[str] = frozenset()
    outside: tuple[Type | None, ...] = ()
    """The bases that are unknown, or not of the tree."""
    written: tuple[Type, ...] = ()
    """Each of the classes as its template, with that one's arguments."""


@memoized(None)
def class_entity(program: Program, scope: Scope) -> Entity | None:
    scope = scope.primary or scope
    for entity in members.declared_in(program, scope.parent, scope.name) if scope.parent else ():
        if entity.kind in (Kind.CLASS, Kind.ENUM) and entity.home == scope.home:
            return entity
    return None


def sites_of(program: Program, scope: Scope) -> list[Site]:
    """Returns the declarations of a class without its specializations, or of one of those."""
    if scope.primary:
        found = templates.specializations_of(program, scope.primary)
        return [(path, declaration) for own, path, declaration in found if own is scope]
    entity = class_entity(program, scope)
    sites = entity.sites if entity else ()
    return [site for site in sites if not site[1].traits & Trait.SPECIALIZATION]


@memoized(())
def bases_of(program: Program, scope: Scope) -> tuple[Type | None, ...]:
    """Returns the direct bases in terms of the class's own parameters. An unknown one is None."""
    bases: list[Type | None] = []
    for path, declaration in sites_of(program, scope):
        for tree in declaration.bases:
            place = places.place_of(program, path, declaration.context)
            base = inference.type_of_tree(program, tree, place)
            if not (base and (base.scope is scope or base in bases)):
                bases.append(base)
    return tuple(bases)


def direct_bases(program: Program, type_: Type) -> tuple[Type | None, ...]:
    assert type_.scope
    bases = bases_of(program, type_.scope)
    if not (bases and type_.arguments):
        return bases
    bindings = templates.bindings_of(program, type_)
    return unpacked(tuple([templates.instantiate(program, base, bindings) for base in bases]))


def field_types(program: Program, type_: Type) -> list[Type | None]:
    """Returns the types of the class's own fields, in order."""
    assert type_.scope
    for entity in members.declared_in(program, type_.scope, fields_name(type_.scope.name)):
        path, declaration = entity.sites[0]
        place = places.place_of(program, path, declaration.context)
        types = [inference.type_of_tree(program, tree, place) for tree in declaration.parameters]
        bindings = templates.bindings_of(program, type_)
        return [templates.instantiate(program, each, bindings) for each in types]
    return []


def lineage_of(program: Program, type_: Type) -> Lineage:
    if type_.pointers or type_.is_const:
        type_ = Type(type_.scope, arguments=type_.arguments)
    return _lineage(program, type_)


@memoized(Lineage())
def _lineage(program: Program, type_: Type) -> Lineage:
    found: dict[Type, tuple[Type, ...]] = {}
    outside = []
    waiting: list[Type | None] = [type_]
    while waiting and len(found) < _MAX_LINEAGE:
        each = waiting.pop()
        if each is None or each.scope is None:
            outside.append(each)
        elif each not in found:
            found[each] = templates.variants_of(program, each)
            for variant in reversed(found[each]):
                waiting += reversed(direct_bases(program, variant))
    names = frozenset([each.scope.name for each in found if each.scope])
    return Lineage(tuple(found.values()), names, tuple(outside), tuple(found))


def as_base(program: Program, type_: Type, scope: Scope) -> Type | None:
    """Returns that base of the class with its template arguments, unless it has several such."""
    bases = [each for each in lineage_of(program, type_).written if each.scope is scope]
    return bases[0] if len(bases) == 1 else None


@memoized(Lineage())
def _own_lineage(program: Program, scope: Scope) -> Lineage:
    return _lineage(program, Type(scope))


def has_unknown_base(program: Program, scope: Scope) -> bool:
    return bool(_own_lineage(program, scope).outside)


@memoized(())
def ancestors_of(program: Program, scope: Scope) -> tuple[Scope, ...]:
    """Returns the class and its bases. A specialization counts as its template."""
    scopes = [variants[0].scope for variants in _own_lineage(program, scope).classes]
    return tuple(dict.fromkeys([each.primary or each for each in scopes if each]))


def may_have_member(program: Program, scope: Scope, name: str) -> bool:
    """This cheap test keeps most failed lookups, which outnumber the others, out of the memo."""
    sites = program.catalog.sites(name)
    if scope.name in sites or scope.name == name:
        return True
    names = _own_lineage(program, scope).names
    return name in names or not sites.keys().isdisjoint(names)


def class_member(program: Program, scope: Scope, name: str) -> LookupResult:
    """Looks a name up from inside a class."""
    entities = members.declared_in(program, scope, name)
    if entities and not has_alias(entities):
        return LookupResult(entities)
    return _indirect_member(program, scope, name)


@memoized(NOTHING)
def _indirect_member(program: Program, scope: Scope, name: str) -> LookupResult:
    return find_member(program, Type(scope), name)


def find_member(program: Program, type_: Type, name: str) -> LookupResult:
    """Looks a name up in a class and its bases."""
    if not (sites := program.catalog.sites(name)):
        return NOTHING
    # The bases are not asked for before they are needed, since they may depend on a member.
    variants = templates.variants_of(program, type_)
    if (found := own_member(program, variants, name)).entities:
        return found
    for variants in lineage_of(program, type_).classes[1:]:
        scope = variants[0].scope
        assert scope
        is_hopeful = scope.name in sites or scope.name == name
        if is_hopeful and (found := own_member(program, variants, name)).entities:
            return found
    return NOTHING


def own_member(program: Program, variants: tuple[Type, ...], name: str) -> LookupResult:
    """Gathers what the specializations that a class may be declare, without their bases."""
    if len(variants) == 1:
        return _declared_member(program, variants[0], name)
    results = [_declared_member(program, variant, name) for variant in variants]
    entities = dict.fromkeys(entity for result in results for entity in result.entities)
    owner = next((result.owner for result in results if result.entities), None)
    return LookupResult(tuple(entities), owner)


def _declared_member(program: Program, type_: Type, name: str) -> LookupResult:
    scope = type_.scope
    assert scope
    entities = members.declared_in(program, scope, name)
    if not entities:
        is_own_name = name == scope.name and (entity := class_entity(program, scope))
        return LookupResult((entity,), type_) if is_own_name and entity else NOTHING
    if not has_alias(entities):
        return LookupResult(entities, type_)
    found = usings.follow_declarations(program, entities, templates.bindings_of(program, type_))
    return found if found.owner else LookupResult(found.entities, type_)
