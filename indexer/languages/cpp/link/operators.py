"""Works out which overload an operator means, if any, and the type of its result."""

from msgspec import Struct
from msgspec.structs import replace

from indexer.languages.cpp.link import (
    calls,
    classes,
    common_types,
    constructors,
    conversions,
    inference,
    members,
    overloads,
)
from indexer.languages.cpp.link.entities import (
    BOOLEAN,
    BUILTIN,
    CALLABLE,
    FUNCTION_KINDS,
    IMPOSSIBLE,
    OUTSIDE,
    SAME,
    STANDARD,
    UNLIKELY,
    UNSURE,
    Argument,
    Entity,
    Meaning,
    Type,
)
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.read.vocabulary import ARITHMETIC, COMPARISONS
from indexer.languages.linking.links import MAX_CANDIDATES
from indexer.model.records import Kind

_ONLY_MEMBERS = frozenset({"=", "[]", "()", "->"})
_MAX_CONVERTIBLE = 32
"""Of more overloads than this for one class, as a stream has, only those that name the other
operand's class are tried."""


class _FreeOperators(Struct, frozen=True, gc=False):
    """The overloads of one operator that are no members."""

    by_operand: dict[tuple[int, str], list[Entity]]
    """The key is a parameter's position and the spelling of its class, which needs no lookup."""
    symmetric: list[Entity]
    """Those that are no templates, and take two objects of one class."""
    private_to: frozenset[str]
    """The source files that have some of their own."""


def meaning_of_operator(
    program: Program, symbol: str, operands: list[Meaning], path: str
) -> Meaning:
    left, right = operands[0].type, operands[-1].type
    if not _is_object(left) and (symbol in _ONLY_MEMBERS or not _is_object(right)):
        return _built_in(program, symbol, left, right, len(operands))
    if symbol in _ONLY_MEMBERS or path not in _free_operators(program, symbol).private_to:
        path = ""
    return _overloaded(program, path, symbol, overloads.arguments_of(operands))


def _is_object(type_: Type | None) -> bool:
    return type_ is not None and type_.scope is not None and not type_.pointers


def result_of(program: Program, type_: Type, symbol: str) -> Type | None:
    """Returns the type of `*a` or `a->`, and of `a(...)` whatever the arguments."""
    if type_.scope is None or type_.pointers:
        return _built_in(program, symbol, type_, None, 1).type
    return _member_result(program, type_, symbol)


@memoized(None)
def _member_result(program: Program, type_: Type, symbol: str) -> Type | None:
    method = inference.member_access(program, type_, "operator" + symbol)
    return calls.meaning_of_call(program, method, [], "..." if symbol == "()" else "").type


def _built_in(
    program: Program, symbol: str, left: Type | None, right: Type | None, count: int
) -> Meaning:
    if symbol in COMPARISONS or symbol == "!":
        return BOOLEAN
    if left is None:
        return OUTSIDE
    type_: Type | None = left
    if left.origin == CALLABLE and not left.pointers:
        type_ = left.arguments[0] if left.arguments and symbol == "()" else None
    elif left.pointers:
        if symbol == "[]" or (symbol == "*" and count == 1):
            return Meaning(replace(left, pointers=left.pointers - 1), is_outside=True)
        if symbol == "-" and right and right.pointers:
            type_ = Type(name="long", origin=BUILTIN)
        elif symbol not in ("+", "-") or (right and right.origin == STANDARD):
            type_ = right if symbol == "+" else None
    elif left.origin == STANDARD:
        if symbol in ("*", "[]", "()", "->"):
            type_ = inference.member_access(program, left, "operator" + symbol).type
            return Meaning(type_, is_outside=True)
    elif left.origin != BUILTIN:
        type_ = None
    elif count == 2 and symbol in ARITHMETIC:
        type_ = _arithmetic(symbol, left, right)
    return Meaning(type_, is_outside=True, is_temporary=True)


def _arithmetic(symbol: str, number: Type, right: Type | None) -> Type | None:
    if right and right.pointers:
        return right
    if right and right.origin == BUILTIN and symbol not in ("<<", ">>"):
        return common_types.of_numbers(number, right)
    return common_types.of_numbers(number)


@memoized(OUTSIDE)
def _overloaded(
    program: Program, path: str, symbol: str, operands: tuple[Argument, ...]
) -> Meaning:
    """The path is empty unless the file has overloads of its own."""
    left, right, rest = operands[0][0], operands[-1][0], operands[1:]
    method = OUTSIDE
    if _is_object(left):
        method = inference.member_access(program, left, "operator" + symbol)
    methods = _methods(program, symbol, method, operands)
    method_fit = overloads.fit(program, methods[0], rest, method.owner) if methods else 0
    functions: tuple[Entity, ...] = ()
    if symbol not in _ONLY_MEMBERS and method_fit < SAME - 1:
        functions = _functions(program, path, symbol, operands)
    is_better = functions and overloads.fit(program, functions[0], operands, None) > method_fit
    if functions and methods and method_fit != UNSURE:
        functions, methods = (functions, ()) if is_better else ((), methods)
    if methods:
        both = (*functions, *methods) if is_better else (*methods, *functions)
        found = calls.result_of(program, both[: MAX_CANDIDATES + 1], method, rest)
    elif functions:
        found = calls.result_of(program, functions[: MAX_CANDIDATES + 1], OUTSIDE, operands)
    elif method.is_outside and method.type:  # It is inherited from the standard library.
        return method
    elif left and conversions.is_number(program, left):
        number = Type(name="int", origin=BUILTIN) if left.scope else left
        return _built_in(program, symbol, number, right, len(operands))
    else:
        return _built_in(program, symbol, left, right, len(operands))
    return replace(found, is_inferred=True)


def _methods(
    program: Program, symbol: str, method: Meaning, operands: tuple[Argument, ...]
) -> tuple[Entity, ...]:
    left, rest = operands[0][0], operands[1:]
    found = [
        entity
        for entity in method.entities
        if entity.kind in FUNCTION_KINDS and overloads.accepts(entity, len(rest))
    ]
    if symbol == "=" and left and left.scope:  # Every class has its own, declared or not.
        if not any((each.owner.primary or each.owner) is left.scope for each in found):
            return ()
        found = constructors.without_implicit_copy(program, left, found, rest[0])
    if len(found) > 1:
        found = list(overloads.choose(program, tuple(found), rest, method.owner, method.is_const))
    is_binary = found and symbol not in ("[]", "()")
    if is_binary and overloads.fit(program, found[0], rest, method.owner) == IMPOSSIBLE:
        return ()
    return tuple(found)


def _functions(
    program: Program, path: str, symbol: str, operands: tuple[Argument, ...]
) -> tuple[Entity, ...]:
    by_operand = _free_operators(program, symbol).by_operand
    named = [
        dict.fromkeys(
            entity
            for scope in classes.ancestors_of(program, type_.scope)
            for entity in by_operand.get((position, scope.name), ())
            if len(entity.declaration.parameters) == len(operands)
            and (entity.is_shared or path in entity.paths)
        )
        if type_ and type_.scope and not type_.pointers
        else {}
        for position, (type_, _) in enumerate(operands)
    ]
    found = [entity for entity in named[0] if entity in named[-1]]
    if not found:
        found = [entity for some in named if len(some) <= _MAX_CONVERTIBLE for entity in some]
    if not found and operands[-1][0] is None:
        return tuple(named[0])[: MAX_CANDIDATES + 1]
    viable = _viable(program, found, operands)
    if not viable and all(type_ for type_, _ in operands):
        others = _by_conversion(program, path, symbol, operands)
        viable = tuple([e for e in others if overloads.fit(program, e, operands, None) > UNLIKELY])
    return overloads.choose(program, viable, operands, None, False) if viable[1:] else viable


def _by_conversion(
    program: Program, path: str, symbol: str, operands: tuple[Argument, ...]
) -> list[Entity]:
    """Returns the overloads for two objects of another class in an operand's namespace."""
    scopes = {
        type_.scope.parent
        for type_, _ in operands
        if type_ and _is_object(type_) and type_.scope and not conversions.is_number(program, type_)
    }
    return [
        entity
        for entity in _free_operators(program, symbol).symmetric
        if len(operands) == 2
        and entity.owner in scopes
        and (entity.is_shared or path in entity.paths)
    ]


def _viable(
    program: Program, found: list[Entity], operands: tuple[Argument, ...]
) -> tuple[Entity, ...]:
    fits = {entity: overloads.fit(program, entity, operands, None) for entity in found}
    return tuple([e for e in fits if fits[e] > UNLIKELY or fits[e] == UNSURE])


@memoized(_FreeOperators({}, [], frozenset()))
def _free_operators(program: Program, symbol: str) -> _FreeOperators:
    name = "operator" + symbol
    by_operand: dict[tuple[int, str], list[Entity]] = {}
    private_to: set[str] = set()
    for owner_name, group in program.catalog.sites(name).items():
        if all(declaration.kind != Kind.FUNCTION for _, declaration in group.sites):
            continue
        for entities in members.by_scope(program, owner_name, name).values():
            for entity in [each for each in entities if each.kind == Kind.FUNCTION]:
                private_to.update(() if entity.is_shared else entity.paths)
                for position, tree in enumerate(entity.declaration.parameters):
                    by_operand.setdefault((position, overloads.class_name(tree)), []).append(entity)
    symmetric = [
        entity
        for (position, spelling), entities in by_operand.items()
        for entity in entities
        if position == 1
        and spelling
        and not entity.declaration.template
        and overloads.class_name(entity.declaration.parameters[0]) == spelling
    ]
    return _FreeOperators(by_operand, symmetric, frozenset(private_to))
