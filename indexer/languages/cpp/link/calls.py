"""Works out which function a call means, and the type of its result.

Where a function template's result cannot be worked out, its form or its name decides: `f<T>(x)`
gives a `T`, held as `x` is, `find_if(r, ...)` an iterator of `r`, and `reverse(r)` a range.
"""

from msgspec.structs import replace

from indexer.languages.cpp.link import (
    constructors,
    deduction,
    explicit_arguments,
    guides,
    inference,
    lookup,
    operators,
    overloads,
    standard,
    templates,
)
from indexer.languages.cpp.link.entities import (
    FUNCTION_KINDS,
    OUTSIDE,
    STANDARD,
    TYPE_KINDS,
    UNKNOWN,
    Argument,
    Entity,
    Meaning,
    Type,
)
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import Op, Trait
from indexer.model.records import Kind

_VARIABLE_KINDS = frozenset({Kind.FIELD, Kind.GLOBAL})
_REFERENCE_ALIASES = frozenset({"reference", "const_reference"})


def meaning_of_call(
    program: Program, callee: Meaning, arguments: list[Meaning], form: str, path: str = ""
) -> Meaning:
    """The form is "..." if the arguments cannot be counted, and "[]" for a message."""
    if callee.macros:
        return Meaning(None, callee.macros)
    entities, is_inferred = callee.entities, callee.is_inferred
    if callee.free_name and arguments:
        more = lookup.by_arguments(program, callee.free_name, arguments, path)
        is_inferred = is_inferred or not entities
        entities = tuple(dict.fromkeys((*entities, *more)))
    functions = tuple([entity for entity in entities if entity.kind in FUNCTION_KINDS])
    if not functions:
        return _meaning_of_other_call(program, callee, arguments, form)
    given = overloads.arguments_of(arguments)
    if callee.arguments:
        functions = tuple([f for f in functions if f.declaration.template]) or functions
        functions = tuple(
            [f for f in functions if explicit_arguments.can_take(program, f, callee.are_values)]
        )
        if not functions:
            return OUTSIDE if path and not program.files.finds_all_includes(path) else UNKNOWN
    if len(functions) > 1 and not form:
        functions = overloads.accepting(program, functions, len(given)) or functions
        if len(functions) > 1:
            functions, is_inferred = _best(program, functions, callee, given), True
    return result_of(program, functions, callee, given, is_inferred)


def _best(
    program: Program, functions: tuple[Entity, ...], callee: Meaning, given: tuple[Argument, ...]
) -> tuple[Entity, ...]:
    """If the object may be an lvalue or a temporary, the best for either stay."""
    owner = callee.owner if given and callee.owner and callee.owner.arguments else None
    if not functions[0].owner.is_class:
        return overloads.choose(program, functions, given, owner, callee.is_const)
    groups = []
    if not callee.is_temporary:
        groups.append(overloads.on_lvalue(functions))
    if callee.is_unnamed:
        groups.append(overloads.on_temporary(functions, callee.is_const))
    chosen = [overloads.choose(program, each, given, owner, callee.is_const) for each in groups]
    return tuple(dict.fromkeys([function for some in chosen for function in some]))


def _meaning_of_other_call(
    program: Program, callee: Meaning, arguments: list[Meaning], form: str
) -> Meaning:
    """What is called is a type, a variable, or outside the tree."""
    entities, type_ = callee.entities, callee.type
    if type_ is None:
        return callee
    if entities and entities[0].kind in _VARIABLE_KINDS and form != "[]":
        type_ = operators.result_of(program, type_, "()")
    elif not entities and type_.origin == STANDARD and not callee.owner:
        is_temporary = type_.name not in standard.GIVE_REFERENCE
        type_ = standard.call_type(type_, [each.type for each in arguments])
        if type_ is callee.type:
            type_ = guides.with_deduced_arguments(program, callee, arguments, form).type
        return replace(callee, type=type_, is_temporary=is_temporary)
    elif entities:
        type_ = guides.with_deduced_arguments(program, callee, arguments, form).type
    return replace(callee, type=type_, is_temporary=bool(entities))


def meaning_of_creation(
    program: Program, callee: Meaning, arguments: list[Meaning], form: str
) -> Meaning | None:
    """Returns the constructor's meaning, if the callee is a class that declares one that fits."""
    if not callee.entities or callee.entities[0].kind not in TYPE_KINDS or callee.macros:
        return None
    is_own_name = callee.owner and callee.type and callee.owner.scope is callee.type.scope
    if callee.entities[0].declaration.template and not is_own_name:
        return None  # Its arguments are deduced, and the name stays the template's.
    made = constructors.meaning_of_construction(program, callee, arguments, form)
    if not made.entities:
        return None
    return replace(made, type=callee.type, is_temporary=True, named=callee.entities)


def meaning_of_parameter(program: Program, callee: Meaning, position: int) -> Meaning:
    """Returns the class that the overloads agree on for a parameter."""
    functions = [entity for entity in callee.entities if entity.kind in FUNCTION_KINDS]
    if not functions and callee.type and callee.type.scope:
        functions = list(constructors.constructors_of(program, callee.type))
    bindings = templates.bindings_of(program, callee.owner or callee.type)
    types = [
        templates.instantiate(program, type_, bindings)
        for function in functions
        for type_ in overloads.parameter_types(program, function)[position : position + 1]
    ]
    if callee.is_outside and callee.owner:  # A container is given one of its elements.
        types = [standard.member_type(callee.owner, "value_type")]
    classes_ = {each.scope: each for each in types if each and each.scope and not each.pointers}
    return Meaning(classes_.popitem()[1]) if len(classes_) == 1 else UNKNOWN


def result_of(
    program: Program,
    functions: tuple[Entity, ...],
    callee: Meaning,
    arguments: tuple[Argument, ...],
    is_inferred: bool = False,
) -> Meaning:
    """Returns the meaning of a call that may be of any of these functions."""
    type_ = inference.common_type(program, functions, callee.owner)
    declaration = functions[0].declaration
    is_temporary = not declaration.traits & Trait.REFERENCE and (
        declaration.type[1] not in _REFERENCE_ALIASES
    )
    if declaration.template:
        is_deduced = not declaration.type[0] or (declaration.type[0] == Op.RETURNED and not type_)
        type_ = _template_result(program, functions, type_, callee.arguments, arguments)
        if is_deduced and arguments and type_ and not type_.pointers:
            is_temporary = arguments[0][1]
    return Meaning(type_, functions, callee.owner, is_inferred, is_temporary=is_temporary)


def _template_result(
    program: Program,
    functions: tuple[Entity, ...],
    result: Type | None,
    explicit: tuple[Type | None, ...],
    arguments: tuple[Argument, ...],
) -> Type | None:
    function = functions[0]
    # Casts, which are the commonest with explicit arguments, are quicker to tell by convention.
    has_body = function.declaration.type[0] == Op.RETURNED and not explicit and not functions[1:]
    if result or has_body:
        names = [name for name, _ in function.declaration.template]
        bindings = overloads.deduce(program, function, names, arguments)
        bindings.update(zip(names, explicit, strict=False))
        if has_body and not result:
            result = deduction.result_type(program, function, tuple(bindings.items()))
        else:
            result = templates.instantiate(program, result, bindings)
    source = arguments[0][0] if arguments else None
    if source and function.name in standard.RANGE_ALGORITHMS:
        return result or inference.iterator_of(program, source)
    if source and function.name in standard.RANGE_ADAPTORS:
        is_known = result and inference.element_of(program, result)
        return result if is_known else standard.range_of(inference.element_of(program, source))
    if result or not explicit or not explicit[0]:
        return result
    # By convention `f<T>(x)` gives a T, held the way that x is.
    is_pointer = not source or source.pointers or inference.pointee(program, source) != source
    is_const = explicit[0].is_const or bool(source and source.is_const)
    pointers = explicit[0].pointers or int(bool(is_pointer))
    return replace(explicit[0], pointers=pointers, is_const=is_const)
