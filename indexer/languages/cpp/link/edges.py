"""Finds what a declared symbol derives from or overrides, and whether it is used implicitly.

A method overrides the nearest virtual method with its parameters along each line of bases. In
`struct A : Visitor<A>`, it overrides its namesake in that base, virtual or not. What can be called
with no name in the text, such as a destructor, is marked so that it is never shown as unreferenced.
"""

import re

from indexer.languages.cpp.link import (
    classes,
    inference,
    members,
    mixins,
    overloads,
    places,
    templates,
)
from indexer.languages.cpp.link.entities import FUNCTION_KINDS, Entity, Place, Scope, Type
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import Declaration, Trait
from indexer.model.records import Relation

Edge = tuple[int, Relation, int]
_is_called_by_the_language = re.compile(
    r"~.*|operator\W.*|begin|end"
    r"|await_(ready|suspend|resume|transform)|(initial|final)_suspend"
    r"|get_return_object|unhandled_exception|return_(void|value)|yield_value"
).fullmatch


def most_alike(functions: list[Entity], signature: str) -> Entity | None:
    """Returns the function whose signature shares the most words with this one."""

    def words(signature: str) -> set[str]:
        return set(signature.replace(",", " ").split())

    wanted = words(signature)
    return max(functions, key=lambda f: len(wanted & words(f.declaration.signature)), default=None)


def has_shape_of(function: Entity, other: Declaration) -> bool:
    """Tells whether the two have as many parameters, and agree on `const`."""
    own = function.declaration
    return len(own.parameters) == len(other.parameters) and not (
        (own.traits ^ other.traits) & Trait.CONST
    )


def class_edges(program: Program, key: int, scope: Scope) -> list[Edge]:
    """A class's bases are those that it names, and those that it gives to a mixin."""
    bases: list[Scope] = []
    in_instances: list[Edge] = []
    for base in classes.bases_of(program, scope):
        if base and base.scope:
            bases.append(base.scope)
            if base.arguments:
                bases += mixins.given_bases(program, base)
                in_instances += _edges_in_instance(program, base)
    entities = (classes.class_entity(program, base) for base in bases)
    edges = [(key, Relation.BASE, each.key) for each in entities if each and each.key != key]
    return edges + in_instances


def instance_edges(program: Program, type_: Type | None) -> tuple[Edge, ...]:
    """Returns what a mixin's methods override in an instance that is written anywhere."""
    if type_ and type_.scope and mixins.is_mixin(program, type_.scope):
        return _edges_in_instance(program, type_)
    return ()


@memoized(())
def _edges_in_instance(program: Program, instance: Type) -> tuple[Edge, ...]:
    edges = []
    for mixin, method in mixins.mixed_in_methods(program, instance):
        path, declaration = method.sites[0]
        place = places.place_of(program, path, declaration.context)
        in_every_instance = classes.ancestors_of(program, method.owner)
        edges += [
            (method.key, Relation.OVERRIDES_IN_INSTANCE, overridden.key)
            for overridden in _overridden(program, mixin, method.name, declaration, place)
            if overridden.owner not in in_every_instance
        ]
    return tuple(edges)


def function_edges(
    program: Program, key: int, name: str, function: Declaration, place: Place
) -> list[Edge]:
    owner, traits = place.scopes[0], function.traits
    if traits & Trait.CONSTRUCTOR:
        return [(key, Relation.USED_UNSEEN, key)]
    overridden = _overridden(program, Type(owner), name, function, place) if owner.is_class else []
    edges = [(key, Relation.OVERRIDES, method.key) for method in overridden]
    may_override = traits & Trait.OVERRIDE or (
        traits & Trait.VIRTUAL and classes.has_unknown_base(program, owner)
    )
    is_main = name == "main" and owner is program.root
    if is_main or _is_called_by_the_language(name) or (may_override and not overridden):
        edges.append((key, Relation.USED_UNSEEN, key))
    return edges


@memoized(())
def _base_types(program: Program, class_: Type) -> tuple[Type, ...]:
    """Returns every base, direct or not, with the template arguments that the class gives it."""
    lineage = classes.lineage_of(program, class_).classes
    return tuple([variant for variants in lineage[1:] for variant in variants])


@memoized(frozenset())
def _static_bases(program: Program, scope: Scope) -> frozenset[Scope | None]:
    """Returns the bases that are given the class itself, and so can call it without `virtual`.

    What they inherit counts too, since that is where they keep their defaults.
    """

    def is_own(argument: Type | None) -> bool:
        return argument is not None and argument.scope is scope and not argument.pointers

    bases = _base_types(program, Type(scope))
    given = (base.scope for base in bases if base.scope and any(map(is_own, base.arguments)))
    return frozenset([each for base in given for each in classes.ancestors_of(program, base)])


def _overridden(
    program: Program, class_: Type, name: str, method: Declaration, place: Place
) -> list[Entity]:
    """Returns the nearest counterpart along each line of bases that is virtual, or is CRTP's.

    A mixin's method does not hide the one in the base that the mixin is given.
    """
    owner, sites = place.scopes[0], program.catalog.sites(name)
    is_destructor = name.startswith("~")
    bases = [
        base
        for base in _base_types(program, class_)
        if base.scope and (is_destructor or base.scope.name in sites)
    ]
    if not bases:
        return []
    is_special = is_destructor or name == "operator="
    static = frozenset() if is_special else _static_bases(program, owner)
    counterparts = [
        (base, counterpart)
        for base in bases
        if (counterpart := _counterpart(program, class_, base, name, method, place))
        or (base.scope in static and (counterpart := _hidden(program, base, name, method)))
    ]
    marked = {base.scope for base, each in counterparts if each.declaration.traits & Trait.VIRTUAL}
    virtual = [
        each
        for base, each in counterparts
        if each.owner in static
        or base.scope in marked
        or any(further.scope in marked for further in _base_types(program, base))
    ]
    hidden = {scope for each in virtual for scope in classes.ancestors_of(program, each.owner)[1:]}
    return [each for each in virtual if each.owner not in hidden]


def _hidden(program: Program, base: Type, name: str, method: Declaration) -> Entity | None:
    """A call through CRTP needs only the name and as many arguments, not the same types."""
    assert base.scope
    rivals = [
        entity
        for entity in members.declared_in(program, base.scope, name)
        if entity.kind in FUNCTION_KINDS and overloads.accepts(entity, len(method.parameters))
    ]
    return most_alike(rivals, method.signature)


def _counterpart(
    program: Program, class_: Type, base: Type, name: str, method: Declaration, place: Place
) -> Entity | None:
    """Returns the base's method with the same parameters, however they are spelled."""
    assert base.scope
    own_name = "~" + base.scope.name if name.startswith("~") else name
    rivals = [
        entity
        for entity in members.declared_in(program, base.scope, own_name)
        if entity.kind in FUNCTION_KINDS and has_shape_of(entity, method)
    ]
    for rival in rivals:
        if rival.declaration.signature == method.signature:
            return rival
    if not rivals or not method.parameters:
        return None
    own_bindings = templates.bindings_of(program, class_)
    types = [
        templates.instantiate(program, inference.type_of_tree(program, tree, place), own_bindings)
        for tree in method.parameters
    ]
    bindings = templates.bindings_of(program, base)

    def agrees(rival: Entity) -> bool:
        """An unknown type agrees with any, if the method says that it overrides."""
        written = overloads.parameter_types(program, rival)
        theirs = [templates.instantiate(program, each, bindings) for each in written]
        return all(
            a.is_like(b) and a.pointers == b.pointers if a and b else method.traits & Trait.OVERRIDE
            for a, b in zip(types, theirs, strict=True)
        )

    return most_alike(list(filter(agrees, rivals)), method.signature)
