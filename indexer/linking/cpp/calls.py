"""Works out which function a call means, and the type of its result."""

from msgspec.structs import replace

from indexer.linking.cpp import inference, overloads, standard
from indexer.linking.cpp.entities import (
    FUNCTION_KINDS,
    PARAMETER,
    STANDARD,
    Entity,
    Meaning,
    Type,
    substitute,
)
from indexer.linking.cpp.program import Program
from indexer.model import Kind

_VARIABLE_KINDS = frozenset({Kind.FIELD, Kind.GLOBAL})


def _deduce(
    parameter: Type | None, argument: Type | None, bindings: dict[str, Type | None]
) -> None:
    if parameter is None or argument is None:
        return
    if parameter.origin == PARAMETER:
        if parameter.name in bindings and argument.pointers >= parameter.pointers:
            deduced = replace(argument, pointers=argument.pointers - parameter.pointers)
            bindings[parameter.name] = bindings[parameter.name] or deduced
    elif parameter.is_like(argument):
        for inner, given in zip(parameter.arguments, argument.arguments, strict=False):
            _deduce(inner, given, bindings)


def meaning_of_call(
    program: Program, callee: Meaning, arguments: list[Type | None], form: str
) -> Meaning:
    """The form is "..." if the arguments cannot be counted, and "[]" for a message."""
    if callee.macros:
        return Meaning(None, callee.macros)
    entities, type_ = callee.entities, callee.type
    functions = [entity for entity in entities if entity.kind in FUNCTION_KINDS]
    if not functions:
        if not entities and type_ and type_.origin == STANDARD and not callee.owner:
            return replace(callee, type=standard.call_type(type_, arguments))
        if entities and type_ and entities[0].kind in _VARIABLE_KINDS and form != "[]":
            return replace(callee, type=inference.operator_result(program, type_, "()"))
        return callee
    is_inferred = callee.is_inferred
    if len(functions) > 1 and not form:
        functions = [f for f in functions if overloads.accepts(f, len(arguments))] or functions
        if len(functions) > 1:
            best = overloads.best_overloads(
                program, tuple(functions), tuple(arguments), callee.is_const
            )
            functions, is_inferred = list(best), True
    type_ = inference.common_type(program, functions, callee.owner)
    if functions[0].declaration.template:
        type_ = _template_result(program, functions[0], type_, callee.arguments, arguments)
    return Meaning(type_, tuple(functions), callee.owner, is_inferred)


def _template_result(
    program: Program,
    function: Entity,
    result: Type | None,
    explicit: tuple[Type | None, ...],
    arguments: list[Type | None],
) -> Type | None:
    names = [name for name, _ in function.declaration.template]
    bindings: dict[str, Type | None] = dict.fromkeys(names)
    parameters = overloads.parameter_types(program, function)
    for parameter, argument in zip(parameters, arguments, strict=False):
        _deduce(parameter, argument, bindings)
    bindings.update(zip(names, explicit, strict=False))
    result = substitute(result, bindings)
    if result or not explicit or not explicit[0]:
        return result
    # By convention `f<T>(x)` gives a T, held the way that x is.
    source = arguments[0] if arguments else None
    is_pointer = not source or source.pointers or inference.pointee(program, source) != source
    is_const = explicit[0].is_const or bool(source and source.is_const)
    pointers = explicit[0].pointers or int(bool(is_pointer))
    return replace(explicit[0], pointers=pointers, is_const=is_const)
