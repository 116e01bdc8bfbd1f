"""Chooses among overloads by the number of arguments, and by their types where known."""

from functools import partial

from indexer.languages.cpp.records import Trait, constructor_name
from indexer.linking.cpp import classes, inference, members, places
from indexer.linking.cpp.entities import BUILTIN, CALLABLE, PARAMETER, Entity, Type
from indexer.linking.cpp.memo import memoized
from indexer.linking.cpp.program import Program
from indexer.model import Kind

# How well an argument suits a parameter: higher is better. UNSURE compares with nothing.
_UNSURE, _IMPOSSIBLE, _UNLIKELY, _CONSTRUCTED, _CONVERTED, _GENERIC, _SAME = -1, 0, 1, 2, 3, 90, 99
_DERIVED = 80
"""A conversion to a base ranks lower for each class on the way."""


def accepts(entity: Entity, count: int) -> bool:
    declaration = entity.declaration
    if count > len(declaration.parameters):
        return bool(declaration.traits & Trait.VARIADIC)
    return count >= declaration.required or any(count >= each.required for _, each in entity.sites)


def _beats(ranks: list[int], others: list[int], is_alike: list[bool]) -> bool:
    is_better = False
    for rank, other, alike in zip(ranks, others, is_alike, strict=True):
        if alike:
            continue
        if rank < other or (_UNSURE in (rank, other) and rank != _SAME):
            return False
        is_better |= rank > other
    return is_better


@memoized(())
def parameter_types(program: Program, entity: Entity) -> tuple[Type | None, ...]:
    path, declaration = entity.sites[0]
    place = places.place_of(program, path, declaration.context)
    return tuple([inference.type_of_tree(program, tree, place) for tree in declaration.parameters])


@memoized(())
def best_overloads(
    program: Program,
    entities: tuple[Entity, ...],
    arguments: tuple[Type | None, ...],
    is_const: bool,
) -> tuple[Entity, ...]:
    """Returns the overloads that no other is known to beat, the likeliest first."""
    count, rank = len(arguments), partial(_rank, program)
    types = {e: (parameter_types(program, e) + (None,) * count)[:count] for e in entities}
    ranks = {e: list(map(rank, arguments, types[e])) for e in entities}
    viable = [e for e in entities if _IMPOSSIBLE not in ranks[e]] or list(entities)
    viable.sort(key=lambda e: -sum(ranks[e]))

    def loses(entity: Entity, rival: Entity) -> bool:
        mine, theirs = entity.declaration, rival.declaration
        if mine.signature.removesuffix(" const") == theirs.signature.removesuffix(" const"):
            return bool(mine.traits & Trait.CONST) != is_const == bool(theirs.traits & Trait.CONST)
        alike = [a == b and a is not None for a, b in zip(types[entity], types[rival], strict=True)]
        return _beats(ranks[rival], ranks[entity], alike)

    best = [e for e in viable if not any(r is not e and loses(e, r) for r in viable[:16])]
    return tuple(best or viable)


def _rank(program: Program, argument: Type | None, parameter: Type | None) -> int:
    if argument is None or parameter is None or argument.origin == PARAMETER:
        return _UNSURE
    if parameter.origin == PARAMETER:
        if argument.pointers < parameter.pointers:
            return _IMPOSSIBLE
        # The more special template wins.
        return _GENERIC + 2 * bool(parameter.pointers) + (argument.is_const == parameter.is_const)
    if argument.name == "nullptr" and parameter.pointers:
        return _CONVERTED
    if argument.pointers == parameter.pointers:
        loses_const = argument.is_const and not parameter.is_const and argument.pointers
        if argument.is_like(parameter):
            if loses_const:
                return _UNLIKELY
            if argument.arguments != parameter.arguments:
                return _DERIVED
            return _SAME - (argument.is_const != parameter.is_const)
        ancestors = classes.ancestors_of(program, argument.scope) if argument.scope else ()
        if parameter.scope in ancestors:
            distance = 2 * ancestors.index(parameter.scope)
            is_alike = argument.is_const == parameter.is_const
            return _UNLIKELY if loses_const else max(_DERIVED - distance + is_alike, _CONVERTED)
    if parameter.pointers:
        if not argument.pointers:
            return (
                _IMPOSSIBLE
                if _is_number(program, argument) and argument.name != "int"
                else _UNLIKELY
            )
        if parameter.name == "void":
            return _CONVERTED
        is_open = argument.scope and classes.has_unknown_base(program, argument.scope)
        return _UNLIKELY if is_open else _IMPOSSIBLE
    if parameter.origin == BUILTIN:
        if argument.pointers:
            return _CONVERTED if parameter.name == "bool" else _IMPOSSIBLE
        return _CONVERTED if _is_number(program, argument) else _UNLIKELY
    if _is_number(program, parameter):
        return _IMPOSSIBLE if argument.pointers or _is_number(program, argument) else _UNLIKELY
    return _CONSTRUCTED if _may_construct(program, parameter, argument) else _UNLIKELY


def _is_number(program: Program, type_: Type) -> bool:
    if type_.scope is None:
        return type_.origin == BUILTIN
    entity = classes.class_entity(program, type_.scope)
    return entity is not None and entity.kind == Kind.ENUM


def _may_construct(program: Program, type_: Type, argument: Type) -> bool:
    if type_.scope is None or argument.origin == CALLABLE:
        return True
    sources = classes.ancestors_of(program, argument.scope) if argument.scope else ()
    name = constructor_name(type_.scope.name)
    for constructor in members.declared_in(program, type_.scope, name):
        if accepts(constructor, 1) and (parameters := parameter_types(program, constructor)):
            source = parameters[0]
            if source is None or source.origin == PARAMETER:
                return True
            is_number = _is_number(program, source) and _is_number(program, argument)
            is_related = source.is_like(argument) or source.scope in sources or is_number
            if is_related and source.pointers == argument.pointers:
                return True
    return False
