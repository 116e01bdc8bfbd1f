"""Works out which constructor makes an object."""

from indexer.languages.cpp.link import classes, inference, members, overloads, places, templates
from indexer.languages.cpp.link.entities import (
    ALIAS,
    BRACES,
    IMPOSSIBLE,
    OUTSIDE,
    UNLIKELY,
    Argument,
    Entity,
    Meaning,
    Type,
)
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import Trait, constructor_name


@memoized(())
def constructors_of(program: Program, type_: Type) -> tuple[Entity, ...]:
    """Returns those that the class declares, and those that it inherits with `using`."""
    found: list[Entity] = []
    for variant in templates.variants_of(program, type_):
        assert variant.scope
        declared = members.declared_in(program, variant.scope, constructor_name(variant.scope.name))
        own = [entity for entity in declared if entity.kind != ALIAS]
        hidden = {entity.declaration.signature for entity in own}
        found += own
        for path, using in [entity.sites[0] for entity in declared if entity.kind == ALIAS]:
            place = places.place_of(program, path, using.context)
            base = inference.type_of_tree(program, using.type, place)
            base = templates.instantiate(program, base, templates.bindings_of(program, variant))
            found += [
                entity
                for entity in (constructors_of(program, base) if base and base.scope else ())
                if entity.declaration.signature not in hidden
                and not overloads.is_copy(entity, entity.owner)
            ]
    return tuple(found)


def meaning_of_construction(
    program: Program, made: Meaning, arguments: list[Meaning], form: str
) -> Meaning:
    """The form is "{}" for braces, and "..." if the arguments cannot be counted."""
    type_ = made.type
    if type_ is None or type_.scope is None or type_.pointers:
        return OUTSIDE
    if made.entities and made.entities[0].declaration.traits & Trait.REFERENCE:
        return OUTSIDE
    plain = Type(type_.scope, arguments=type_.arguments)
    if len(arguments) == 1 and _is_fresh(arguments[0]) and arguments[0].type == plain:
        return OUTSIDE
    return _construct(program, plain, overloads.arguments_of(arguments), form)


def _is_fresh(value: Meaning) -> bool:
    """A new object is made in place, with no copy. What `std::move` gives is not new."""
    return value.is_temporary and not value.is_outside


@memoized(OUTSIDE)
def _construct(
    program: Program, type_: Type, arguments: tuple[Argument, ...], form: str
) -> Meaning:
    declared = constructors_of(program, type_)
    elements = tuple([each for each, _ in arguments]) if form == "{}" else ()
    if elements and (lists := _list_constructors(program, type_, elements)):
        return Meaning(None, lists, is_inferred=True)
    fitting = [
        each for each in declared if form == "..." or overloads.accepts(each, len(arguments))
    ]
    if len(arguments) == 1:
        fitting = without_implicit_copy(program, type_, fitting, arguments[0])
    is_inferred = len(fitting) > 1 or len(arguments) == 1
    if len(fitting) > 1 and form != "...":
        owner = templates.variants_of(program, type_)[0]
        fitting = list(overloads.choose(program, tuple(fitting), arguments, owner, False))
    return Meaning(None, tuple(fitting), is_inferred=is_inferred) if fitting else OUTSIDE


def takes_braces(program: Program, type_: Type, elements: tuple[Type | None, ...]) -> bool:
    """Tells whether a braced list may make an object. With no constructor, it is an aggregate."""
    plain = Type(type_.scope, arguments=type_.arguments)
    declared = constructors_of(program, plain)
    if not declared or _list_constructors(program, plain, elements):
        return True
    arguments = tuple([(each, False) for each in elements])
    return any(
        overloads.fit(program, each, arguments, plain) not in (IMPOSSIBLE, UNLIKELY)
        for each in declared
        if overloads.accepts(each, len(elements)) and not each.declaration.traits & Trait.EXPLICIT
    )


def takes_list(function: Entity) -> bool:
    first = function.declaration.signature.partition(",")[0]
    return "initializer_list" in first and overloads.accepts(function, 1)


def _list_constructors(
    program: Program, type_: Type, elements: tuple[Type | None, ...]
) -> tuple[Entity, ...]:
    """Returns those that take an `initializer_list` of these elements, which outrank all others."""
    braces = ((Type(arguments=elements, origin=BRACES), True),)
    return tuple(
        each
        for each in constructors_of(program, type_)
        if takes_list(each)
        and overloads.fit(program, each, braces, type_) not in (IMPOSSIBLE, UNLIKELY)
    )


def without_implicit_copy(
    program: Program, type_: Type, functions: list[Entity], argument: Argument
) -> list[Entity]:
    """An object of the class itself is copied, by a function that need not be declared at all."""
    source = argument[0]
    assert type_.scope
    if source is None or source.pointers or source.scope is None:
        return functions
    if (type_.scope.primary or type_.scope) not in classes.ancestors_of(program, source.scope):
        return functions
    if source.scope is type_.scope and source.arguments and source.arguments != type_.arguments:
        return functions
    return [each for each in functions if overloads.is_copy(each, each.owner)]
