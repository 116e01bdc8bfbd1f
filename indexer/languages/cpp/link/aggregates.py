"""Works out what an element of braces initializes, so that its designators can be looked up."""

from msgspec.structs import replace

from indexer.languages.cpp.link import (
    classes,
    constructors,
    conversions,
    overloads,
    standard,
    templates,
)
from indexer.languages.cpp.link.entities import (
    BRACES,
    BUILTIN,
    IMPOSSIBLE,
    STANDARD,
    UNLIKELY,
    Type,
)
from indexer.languages.cpp.link.program import Program


def part_of(
    program: Program, whole: Type, position: int | None, earlier: list[Type | None]
) -> Type | None:
    """Takes the types of the earlier elements. In a list the position need not be known."""
    if whole.pointers:
        return replace(whole, pointers=whole.pointers - 1)
    parts: list[Type | None] = []
    if whole.origin == STANDARD:
        if whole.name == "array":  # It is an aggregate of one array, whose braces may be left out.
            return standard.member_type(whole, "data")
        if whole.name not in ("pair", "tuple"):
            return standard.member_type(whole, "value_type")
        parts = list(whole.arguments)
    elif whole.scope:
        plain = Type(whole.scope, arguments=whole.arguments)
        if constructors.constructors_of(program, plain):
            return _parameter(program, plain, position)
        parts = [*classes.direct_bases(program, plain), *classes.field_types(program, plain)]
    if position is None or position >= len(parts) or not are_in_step(program, parts, earlier):
        return None
    return parts[position]


def are_in_step(program: Program, parts: list[Type | None], elements: list[Type | None]) -> bool:
    """An element that does not suit its part starts one whose braces are left out."""
    return all(
        conversions.rank(program, element, part) not in (IMPOSSIBLE, UNLIKELY)
        for part, element in zip(parts, elements, strict=False)
        if element and element.origin != BRACES
    )


def _parameter(program: Program, made: Type, position: int | None) -> Type | None:
    """Returns the element of a list that a constructor takes, or the class that all agree on."""
    declared = constructors.constructors_of(program, made)
    if lists := [each for each in declared if constructors.takes_list(each)]:
        listed = overloads.parameter_types(program, lists[0])[0]
        types = {listed and standard.member_type(listed, "value_type")}
    elif position is None:
        return None
    else:
        types = {
            type_
            for each in declared
            if not overloads.is_copy(each, each.owner)
            for type_ in overloads.parameter_types(program, each)[position : position + 1]
            if not (type_ and type_.pointers) and not (type_ and type_.origin == BUILTIN)
        }
    if len(types) != 1:
        return None
    return templates.instantiate(program, types.pop(), templates.bindings_of(program, made))
