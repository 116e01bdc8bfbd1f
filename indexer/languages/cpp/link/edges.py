"""Finds what a declared symbol derives from or overrides, and whether it is used implicitly.

A method overrides the nearest virtual method with its parameters along each line of bases. In
`struct A : Visitor<A>`, it overrides its namesake in that base, virtual or not. What can be called
with no name in the text, such as a destructor, is marked so that it is never shown as unreferenced.
"""

import re

from indexer.languages.cpp.link import classes, inference, members, overloads, templates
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
    return [
        (key, Relation.BASE, entity.key)
        for base in classes.bases_of(program, scope)
        if base and base.scope and (entity := classes.class_entity(program, base.scope))
    ]


def function_edges(
    program: Program, key: int, name: str, function: Declaration, place: Place
) -> list[Edge]:
    owner, traits = place.scopes[0], function.traits
    if traits & Trait.CONSTRUCTOR:
        return [(key, Relation.USED_UNSEEN, key)]
    overridden = _overridden(program, name, function, place) if owner.is_class else []
    edges = [(key, Relation.OVERRIDES, method.key) for method in overridden]
    may_override = traits & Trait.OVERRIDE or (
        traits & Trait.VIRTUAL and classes.has_unknown_base(program, owner)
    )
    is_main = name == "main" and owner is program.root
    if is_main or _is_called_by_the_language(name) or (may_override and not overridden):
        edges.append((key, Relation.USED_UNSEEN, key))
    return edges


@memoized(())
def _base_types(program: Program, scope: Scope) -> tuple[Type, ...]:
    """Returns every base, direct or not, with the template arguments that the class gives it."""
    lineage = classes.lineage_of(program, Type(scope)).classes
    return tuple([variant for variants in lineage[1:] for variant in variants])


@memoized(frozenset())
def _static_bases(program: Program, scope: Scope) -> frozenset[Scope | None]:
    """Returns the bases that are given the class itself, and so can call it without `virtual`.

    What they inherit counts too, since that is where they keep their defaults.
    """

    def is_own(argument: Type | None) -> bool:
        return argument is not None and argument.scope is scope and not argument.pointers

    bases = _base_types(program, scope)
    given = (base.scope for base in bases if base.scope and any(map(is_own, base.arguments)))
    return frozenset([each for base in given for each in classes.ancestors_of(program, base)])


def _overridden(program: Program, name: str, method: Declaration, place: Place) -> list[Entity]:
    """Returns the nearest counterpart along each line of bases that is virtual, or is CRTP's."""
    owner, sites = place.scopes[0], program.catalog.sites(name)
    is_destructor = name.startswith("~")
    bases = [
        base
        for base in _base_types(program, owner)
        if base.scope and (is_destructor or base.scope.name in sites)
    ]
    if not bases:
        return []
    is_special = is_destructor or name == "operator="
    static = frozenset() if is_special else _static_bases(program, owner)
    counterparts = [
        counterpart
        for base in bases
        if (counterpart := _counterpart(program, base, name, method, place))
        or (base.scope in static and (counterpart := _hidden(program, base, name, method)))
    ]
    marked = {
        each.owner.primary or each.owner
        for each in counterparts
        if each.declaration.traits & Trait.VIRTUAL
    }
    virtual = [
        each
        for each in counterparts
        if each.owner in static or not marked.isdisjoint(classes.ancestors_of(program, each.owner))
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
    program: Program, base: Type, name: str, method: Declaration, place: Place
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
    types = [inference.type_of_tree(program, tree, place) for tree in method.parameters]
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
