"""Binds a template's parameters, picks its specialization, and settles dependent names."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from indexer.languages.cpp.link import classes, inference, places, traits
from indexer.languages.cpp.link.entities import (
    BRACES,
    DEPENDENT,
    PACK,
    PARAMETER,
    STANDARD,
    VALUE,
    Bindings,
    Scope,
    Type,
    bind,
    substitute,
    unpacked,
    with_arguments,
)
from indexer.languages.cpp.link.files import is_source
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import PACK_SUFFIX, Declaration

_MAX_VARIANTS = 12
"""It is more than a link holds, so that a list that was cut is still known to be open."""


class _Specialization(Struct, frozen=True, gc=False):
    scope: Scope
    names: tuple[str, ...]
    pattern: tuple[Type | None, ...]
    is_constrained: bool


def is_dependent(type_: Type | None) -> bool:
    """Tells whether a template's parameter is part of the type."""
    if type_ is None:
        return False
    return type_.origin == PARAMETER or any(map(is_dependent, type_.arguments))


@memoized(())
def _parameters(program: Program, scope: Scope) -> tuple[tuple[str, Type | None], ...]:
    """Returns the name and the default of each of a class's template parameters."""
    sites = classes.sites_of(program, scope)
    parameters: dict[int, tuple[str, Type | None]] = {}
    for path, declaration in sites:
        place = places.place_of(program, path, declaration.context)
        for i, (name, tree) in enumerate(declaration.template):
            name, default = parameters.get(i, (name, None))  # Any declaration may give a default.
            parameters[i] = name, default or inference.type_of_tree(program, tree, place)
    if not parameters and not scope.primary and scope.parent and scope.parent.is_class:
        return _parameters(program, scope.parent)
    return tuple(parameters.values())


@memoized(None)
def nested_class(program: Program, scope: Scope) -> Type | None:
    """A plain class inside a template takes that template's parameters for its own."""
    names = [name for name, _ in _parameters(program, scope)]
    return Type(scope, arguments=tuple([Type(name=name, origin=PARAMETER) for name in names]))


def bindings_of(program: Program, type_: Type | None) -> Bindings:
    """Returns what each template parameter of the type's class stands for."""
    return _bindings(program, type_) if type_ and type_.scope and type_.arguments else {}


@memoized({})
def _bindings(program: Program, type_: Type) -> Bindings:
    assert type_.scope
    return bind_parameters(program, _parameters(program, type_.scope), type_.arguments)


def bind_parameters(
    program: Program,
    parameters: Iterable[tuple[str, Type | None]],
    arguments: tuple[Type | None, ...],
) -> Bindings:
    """Takes each parameter's name and default."""
    bindings: Bindings = {}
    arguments = unpacked(arguments)
    for i, (name, default) in enumerate(parameters):
        if name.endswith(PACK_SUFFIX):
            given: Type | None = Type(arguments=arguments[i:], origin=PACK)
        else:
            given = arguments[i] if i < len(arguments) else instantiate(program, default, bindings)
        bindings[name or str(i)] = given
    return bindings


def copied(type_: Type) -> Type:
    """Returns the type of a copy, which is not const. What it points to still is."""
    return replace(type_, is_const=False) if type_.is_const and not type_.pointers else type_


def deduce(
    program: Program, parameter: Type | None, argument: Type | None, bindings: Bindings
) -> None:
    """Fills in those of the bindings that the argument decides."""
    if parameter is None or argument is None or argument.origin == BRACES:
        return
    if parameter.origin == PARAMETER:
        if parameter.name in bindings and argument.pointers >= parameter.pointers:
            deduced = replace(argument, pointers=argument.pointers - parameter.pointers)
            deduced = copied(deduced) if parameter.is_const else deduced
            bindings[parameter.name] = bindings[parameter.name] or deduced
    elif parameter.arguments:
        if parameter.scope and argument.scope and parameter.scope is not argument.scope:
            argument = classes.as_base(program, argument, parameter.scope) or argument
        if parameter.is_like(argument):
            for inner, given in zip(parameter.arguments, argument.arguments, strict=False):
                deduce(program, inner, given, bindings)


def has_constraints(program: Program, path: str, declaration: Declaration) -> bool:
    """Tells whether a concept or a `requires`, which are not evaluated, may rule it out."""
    place = places.place_of(program, path, declaration.context)
    types = [inference.type_of_tree(program, tree, place) for tree in declaration.constraints]
    return any(each is None or each.origin == STANDARD for each in types)


def instantiate(program: Program, type_: Type | None, bindings: Bindings) -> Type | None:
    """Substitutes the bindings, and then looks up the names that depended on them."""
    if type_ is None or not bindings:
        return type_
    if type_.origin != DEPENDENT and not any(map(_has_dependent_name, type_.arguments)):
        return substitute(type_, bindings)
    arguments = tuple([instantiate(program, each, bindings) for each in type_.arguments])
    if type_.origin != DEPENDENT:
        return with_arguments(type_, arguments)
    if type_.name == traits.BOTH:
        return traits.both(arguments)
    owner = arguments[0] if arguments else None
    return bind(type_, owner and inference.nested_name(program, owner, type_.name).type)


def _has_dependent_name(type_: Type | None) -> bool:
    if type_ is None:
        return False
    return type_.origin == DEPENDENT or any(map(_has_dependent_name, type_.arguments))


def scope_of(primary: Scope, path: str, specialization: str) -> Scope:
    """Returns the scope that holds a specialization's members."""
    return primary.specialized(specialization, path if is_source(path) else "")


@memoized(())
def specializations_of(
    program: Program, scope: Scope
) -> tuple[tuple[Scope, str, Declaration], ...]:
    entity = None if scope.primary else classes.class_entity(program, scope)
    return tuple(
        (scope_of(scope, path, declaration.specialization), path, declaration)
        for path, declaration in (entity.sites if entity else ())
        if declaration.specialization
    )


@memoized(())
def _patterns(program: Program, scope: Scope) -> tuple[_Specialization, ...]:
    patterns = {}
    for own, path, declaration in specializations_of(program, scope):
        place = places.place_of(program, path, declaration.context)
        types = [inference.type_of_tree(program, tree, place) for tree in declaration.parameters]
        names = tuple([name for name, _ in declaration.template])
        is_constrained = has_constraints(program, path, declaration)
        patterns[own] = _Specialization(own, names, tuple(types), is_constrained)
    return tuple(patterns.values())


def variants_of(program: Program, type_: Type) -> tuple[Type, ...]:
    """Returns the template and the specializations that the type may be, the likeliest first.

    A specialization's arguments are those of its own parameters.
    """
    if type_.arguments and type_.scope and specializations_of(program, type_.scope):
        return _variants(program, type_) or (type_,)
    return (type_,)


@memoized(())
def _variants(program: Program, type_: Type) -> tuple[Type, ...]:
    assert type_.scope
    given, own = unpacked(type_.arguments), bindings_of(program, type_)
    arguments = unpacked((*given, *list(own.values())[len(given) :]))
    is_variadic = any(name.endswith(PACK_SUFFIX) for name in own)
    certain: list[tuple[int, Type]] = []
    possible: list[tuple[int, Type]] = []
    for each in _patterns(program, type_.scope):
        bindings: Bindings = {}
        fits = _match_all(each.pattern, arguments, bindings, is_variadic)
        if fits is not False:
            variant = Type(each.scope, arguments=tuple(map(bindings.get, each.names)))
            detail = sum(map(_detail, each.pattern)) + each.is_constrained
            (certain if fits and not each.is_constrained else possible).append((detail, variant))
    detail, best = max(certain, key=lambda pair: pair[0], default=(-1, type_))
    return (best, *[variant for more, variant in possible if more > detail])[:_MAX_VARIANTS]


def _detail(pattern: Type | None) -> int:
    """Of two specializations that fit, the one that says more is the more special."""
    if pattern is None:
        return 0
    own = 2 * (pattern.origin != PARAMETER) + pattern.pointers + pattern.is_const
    return own + sum(map(_detail, pattern.arguments))


def _match_all(
    patterns: tuple[Type | None, ...],
    arguments: tuple[Type | None, ...],
    bindings: Bindings,
    is_variadic: bool = False,
) -> bool | None:
    """None means that it cannot be told. Unless they are variadic, defaults fill up either list."""
    if arguments and _is_pack(arguments[-1]):
        return None
    if patterns and (pack := patterns[-1]) and _is_pack(pack):
        patterns = patterns[:-1]
        arguments, rest = arguments[: len(patterns)], arguments[len(patterns) :]
        bindings[pack.name] = Type(arguments=rest, origin=PACK)
    if is_variadic and len(patterns) != len(arguments):
        return False
    fits: bool | None = True
    for pattern, argument in zip(patterns, arguments, strict=False):
        one = _match(pattern, argument, bindings)
        if one is False:
            return False
        fits = fits and one
    return fits


def _is_pack(type_: Type | None) -> bool:
    return type_ is not None and type_.origin == PARAMETER and type_.name.endswith(PACK_SUFFIX)


def are_different(pattern: Type, argument: Type) -> bool:
    """Tells whether two instances of one template certainly have different arguments."""
    return _match_all(unpacked(pattern.arguments), unpacked(argument.arguments), {}) is False


def _match(pattern: Type | None, argument: Type | None, bindings: Bindings) -> bool | None:
    if pattern is None or pattern.origin == DEPENDENT:
        return None
    is_open = argument is None or argument.origin in (PARAMETER, DEPENDENT)
    if pattern.origin == PARAMETER:
        if argument is None:
            return None if pattern.pointers or pattern.is_const else True
        if argument.pointers < pattern.pointers or pattern.is_const > argument.is_const:
            return None if is_open else False
        pointers, is_const = argument.pointers - pattern.pointers, argument.is_const
        deduced = replace(argument, pointers=pointers, is_const=is_const and not pattern.is_const)
        if bindings.setdefault(pattern.name, deduced) == deduced:
            return True
        return None if is_open else False
    if argument is None or is_open or (pattern.origin == VALUE) != (argument.origin == VALUE):
        return None
    if not pattern.is_like(argument) or pattern.pointers != argument.pointers:
        return False
    if pattern.is_const != argument.is_const:
        return False
    return _match_all(unpacked(pattern.arguments), unpacked(argument.arguments), bindings)
