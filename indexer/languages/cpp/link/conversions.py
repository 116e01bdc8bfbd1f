"""Ranks how well an argument suits a parameter."""

from indexer.languages.cpp.link import classes, constructors, overloads, templates
from indexer.languages.cpp.link.entities import (
    BRACES,
    BUILTIN,
    CALLABLE,
    CONSTRUCTED,
    CONVERTED,
    DEPENDENT,
    IMPOSSIBLE,
    PARAMETER,
    SAME,
    STANDARD,
    UNLIKELY,
    UNSURE,
    VALUE,
    Type,
)
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import Trait
from indexer.model.records import Kind

_PROMOTED = CONVERTED + 1
_DERIVED = 80
"""A conversion to a base ranks lower for each class on the way."""
_GENERIC = 90
IN_PACK = _GENERIC - 1
SMALL_NUMBERS = {"bool", "char", "signed char", "unsigned char", "short", "unsigned short"}


def is_deduced(rank: int) -> bool:
    """Tells whether the rank is that of a parameter which takes any type."""
    return IN_PACK <= rank <= _GENERIC + 3


def rank(program: Program, argument: Type | None, parameter: Type | None) -> int:
    if argument is None or parameter is None:
        return UNSURE
    return SAME if argument == parameter else _rank(program, argument, parameter)


@memoized(UNSURE)
def _rank(program: Program, argument: Type, parameter: Type) -> int:
    if argument.origin in (PARAMETER, DEPENDENT) or parameter.origin == DEPENDENT:
        return UNSURE
    if argument.origin == BRACES:
        return _rank_braces(program, argument.arguments, parameter)
    if parameter.origin == PARAMETER:
        if argument.pointers < parameter.pointers:
            return IMPOSSIBLE
        # The more special template wins.
        if not parameter.pointers:
            return _GENERIC
        return _GENERIC + 2 + (argument.is_const == parameter.is_const)
    if argument.name == "nullptr":
        if parameter.pointers or parameter.name == "nullptr_t":
            return CONVERTED if parameter.pointers else SAME
    elif argument.pointers == parameter.pointers and (
        related := _rank_related(program, argument, parameter)
    ):
        return related
    if parameter.pointers:
        return _rank_for_pointer(program, argument, parameter)
    if parameter.origin == BUILTIN:
        return _rank_for_number(program, argument, parameter)
    if is_number(program, parameter):
        if argument.pointers or is_number(program, argument):
            return IMPOSSIBLE
    elif _may_construct(program, parameter, argument):
        return CONSTRUCTED
    return CONSTRUCTED if _converts_itself(program, argument, parameter) else UNLIKELY


def _rank_braces(program: Program, elements: tuple[Type | None, ...], parameter: Type) -> int:
    if parameter.origin == PARAMETER:
        return IMPOSSIBLE
    if parameter.name == "initializer_list":
        element, *_ = *parameter.arguments, None
        ranks = {rank(program, each, element) for each in elements}
        return SAME if ranks.isdisjoint((IMPOSSIBLE, UNLIKELY)) else UNLIKELY
    if parameter.pointers or is_number(program, parameter):
        if len(elements) > 1:
            return IMPOSSIBLE
        return rank(program, elements[0], parameter) if elements else SAME
    is_made = not parameter.scope or constructors.takes_braces(program, parameter, elements)
    return CONSTRUCTED if is_made else UNLIKELY


def _rank_related(program: Program, argument: Type, parameter: Type) -> int:
    """Returns 0 unless the parameter's class is the argument's, or one of its bases."""
    loses_const = argument.pointers and argument.is_const > parameter.is_const
    gains_const = bool(argument.pointers) and argument.is_const < parameter.is_const
    if argument.is_like(parameter):
        if loses_const:
            return UNLIKELY
        if argument.arguments != parameter.arguments:
            if templates.are_different(parameter, argument):
                return 0
            return _GENERIC + 4 if templates.is_dependent(parameter) else _DERIVED
        return SAME - gains_const
    if not (argument.scope and parameter.scope):
        return 0
    ancestors = classes.ancestors_of(program, argument.scope)
    if parameter.scope not in ancestors:
        return 0
    base = classes.as_base(program, argument, parameter.scope) if parameter.arguments else None
    if base and templates.are_different(parameter, base):
        return 0
    distance = 2 * ancestors.index(parameter.scope)
    return UNLIKELY if loses_const else max(_DERIVED - distance - gains_const, _PROMOTED)


def _rank_for_pointer(program: Program, argument: Type, parameter: Type) -> int:
    if not argument.pointers:
        if is_number(program, argument):
            return UNLIKELY if argument.name == "int" else IMPOSSIBLE
        return CONSTRUCTED if _converts_itself(program, argument, parameter) else UNLIKELY
    if parameter.name == "void":
        return CONVERTED
    is_open = argument.scope and classes.has_unknown_base(program, argument.scope)
    return UNLIKELY if is_open else IMPOSSIBLE


def _rank_for_number(program: Program, argument: Type, parameter: Type) -> int:
    if argument.pointers:
        return CONVERTED - 1 if parameter.name == "bool" else IMPOSSIBLE
    if not is_number(program, argument):
        return CONSTRUCTED if _converts_itself(program, argument, parameter) else UNLIKELY
    is_promoted = parameter.name == "int" and argument.name in SMALL_NUMBERS
    return _PROMOTED if is_promoted else CONVERTED


def is_number(program: Program, type_: Type) -> bool:
    if type_.scope is None:
        return type_.origin in (BUILTIN, VALUE) and type_.name != "nullptr"
    entity = classes.class_entity(program, type_.scope)
    return entity is not None and entity.kind == Kind.ENUM


def _converts_itself(program: Program, argument: Type, parameter: Type) -> bool:
    """Tells whether the argument's class has an implicit conversion to the parameter's type."""
    if argument.scope is None or argument.pointers:
        return False
    name = (parameter.scope.name if parameter.scope else parameter.name) + " *" * parameter.pointers
    spellings = [name, f"const {name}", f"std :: {name}"]
    if parameter.origin == BUILTIN and not parameter.pointers:
        spellings = ["unsigned", "int", "uint64_t", "bool"]
    return any(
        not entity.declaration.traits & Trait.EXPLICIT
        for spelling in spellings
        for entity in classes.find_member(program, argument, "operator " + spelling).entities
    )


def _may_construct(program: Program, type_: Type, argument: Type) -> bool:
    if type_.scope is None:
        is_text = argument.name == "char" and argument.pointers
        return type_.origin != STANDARD or type_.name != "string" or bool(is_text)
    plain = Type(type_.scope, arguments=type_.arguments)
    bindings = templates.bindings_of(program, plain)
    for constructor in constructors.constructors_of(program, plain):
        is_implicit = not constructor.declaration.traits & Trait.EXPLICIT
        if is_implicit and overloads.accepts(constructor, 1):
            source, *_ = *overloads.parameter_types(program, constructor), None
            if _takes(program, templates.instantiate(program, source, bindings), argument):
                return True
    return False


def _takes(program: Program, source: Type | None, argument: Type) -> bool:
    """Tells whether a constructor's parameter takes the argument with no further constructor."""
    if source is None or source.origin == DEPENDENT:
        return True
    if source.origin == PARAMETER:
        return argument.pointers >= source.pointers
    if argument.name == "nullptr":
        return bool(source.pointers) or source.name == "nullptr_t"
    if source.pointers != argument.pointers:
        return False
    if source.origin == BUILTIN and not source.pointers:
        return is_number(program, argument)
    is_call = argument.origin == CALLABLE and source.name == "function"
    return is_call or _rank_related(program, argument, source) > UNLIKELY
