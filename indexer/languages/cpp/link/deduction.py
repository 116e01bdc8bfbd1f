"""Works out the types that are not written: `auto` results, and the parameters of lambdas."""

from indexer.languages.cpp.link import (
    inference,
    lookup,
    members,
    operators,
    overloads,
    places,
    templates,
)
from indexer.languages.cpp.link.entities import (
    PARAMETER,
    UNKNOWN,
    Argument,
    Bindings,
    Entity,
    Meaning,
    Place,
    Type,
)
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import IN_CONTEXT, Node, Op, Tree, passed_name, result_name
from indexer.model.records import Kind

_CALLS = (Op.CALL, Op.CREATE, Op.OPERATOR)
_LIBRARIES = ("std", "llvm")
_ALGORITHM_SCOPES = ("std::", "std::ranges::", "llvm::")
_MAX_FORESIGHT = 40
"""The longest chain of later nodes that a lambda's parameter is followed through."""


def agreed(types: list[Type | None]) -> Type | None:
    """Returns the type that all have. Even a `const` may choose another overload."""
    return types[0] if len(set(types)) == 1 else None


@memoized(None)
def result_type(
    program: Program, function: Entity, given: tuple[tuple[str, Type | None], ...]
) -> Type | None:
    """Returns what the body returns, with these arguments for the function's template."""
    return _from_body(program, function, result_name(function.name), dict(given))


def _from_body(program: Program, function: Entity, export: str, given: Bindings) -> Type | None:
    """Evaluates the expression that the function's body exports under that name."""
    bodies = [
        (body.type[2], places.place_of(program, path, body.context + body.type[1]))
        for each in members.declared_in(program, function.owner, export)
        if each.declaration.signature == function.declaration.signature
        for path, body in each.sites
        if each.home == function.home or path in function.paths
    ]
    # Each such call may instantiate another body with new types, so two could double at each step.
    if given and sum(_dependent_calls(tree) for tree, _ in bodies) > 1:
        return None
    return agreed([_evaluate(program, tree, place, given).type for tree, place in bodies])


def _dependent_calls(tree: Tree) -> int:
    """Counts the calls and operators whose arguments involve a template's parameter."""
    op, _, *operands = tree
    arguments = operands if op == Op.OPERATOR else operands[1:]
    is_dependent = op in _CALLS and any(map(_has_parameter, arguments))
    return is_dependent + sum(map(_dependent_calls, operands))


def _has_parameter(tree: Tree) -> bool:
    return tree[0] == Op.PARAMETER or any(map(_has_parameter, tree[2:]))


def _evaluate(program: Program, tree: Tree, place: Place, bindings: Bindings) -> Meaning:
    op, name, *subtrees = tree
    if op in IN_CONTEXT:
        return inference.meaning_of_name(program, op, name, place)
    if op == Op.PARAMETER and name in bindings:
        return Meaning(bindings[name])
    operands = [_evaluate(program, each, place, bindings) for each in subtrees]
    if op == Op.SCOPED and templates.is_dependent(operands[0].type):
        return UNKNOWN  # The arguments may choose another specialization.
    if op == Op.OPERATOR and any(each.type and each.type.origin == PARAMETER for each in operands):
        return UNKNOWN
    return inference.meaning_of_node(program, op, name, operands, place.path)


def visited_element(
    program: Program, algorithm: Meaning, arguments: list[Meaning], namespace: str, path: str
) -> Type | None:
    """Returns what an algorithm passes to the lambda that follows these arguments.

    The namespace is the outermost one that the call names. Those of `std` and `llvm` pass an
    element of their range. For any other, only its body tells.
    """
    functions = algorithm.entities
    if algorithm.free_name:
        functions += tuple(lookup.by_arguments(program, algorithm.free_name, arguments, path))
    if not functions and namespace not in _LIBRARIES:
        return None
    if all(_is_of_library(program, each, len(arguments)) for each in functions):
        return _element(program, arguments)
    given = overloads.arguments_of(arguments)
    fitting = overloads.accepting(program, functions, len(given) + 1)
    return agreed([_passed_by(program, each, given) for each in fitting])


def _is_of_library(program: Program, function: Entity, position: int) -> bool:
    """A namesake that is a method, a project's own, or says what it calls may pass anything."""
    if function.kind != Kind.FUNCTION or function.owner.prefix not in _ALGORITHM_SCOPES:
        return False
    types = overloads.parameter_types(program, function)[position : position + 1]
    return all(each is None or each.origin == PARAMETER for each in types)


def _element(program: Program, arguments: list[Meaning]) -> Type | None:
    """Takes a range, or two iterators."""
    if not (first := arguments[0].type):
        return None
    element = inference.element_of(program, first)
    if element is None and len(arguments) > 1 and arguments[1].type == first:
        return operators.result_of(program, first, "*")
    return element


def _passed_by(program: Program, function: Entity, given: tuple[Argument, ...]) -> Type | None:
    """A parameter such as a `std::function` may convert what the body passes."""
    types = overloads.parameter_types(program, function)[len(given) :]
    if len(types) != 1 or not types[0] or types[0].origin != PARAMETER:
        return None
    names = [name for name, _ in function.declaration.template]
    bindings = overloads.deduce(program, function, names, given)
    return _from_body(program, function, passed_name(function.name), bindings)


class Foresight:
    """Evaluates nodes before their turn, for a lambda's parameter that later calls decide."""

    def __init__(
        self, program: Program, places_: list[Place], nodes: list[Node], earlier: list[Meaning]
    ) -> None:
        """The caller keeps adding to `earlier`, the meanings of the first nodes."""
        self._program, self._places, self._nodes, self._earlier = program, places_, nodes, earlier
        self._later: dict[int, Meaning] = {}

    def meaning_of(self, index: int, depth: int = 0) -> Meaning:
        if index < len(self._earlier):
            return self._earlier[index]
        if index not in self._later and depth < _MAX_FORESIGHT:
            self._later[index] = UNKNOWN  # An argument may depend on the parameter, as in f(f(x)).
            self._later[index] = self._evaluate(self._nodes[index], depth)
        return self._later.get(index, UNKNOWN)

    def _evaluate(self, node: Node, depth: int) -> Meaning:
        op, name, *rest = node
        if op in IN_CONTEXT:
            return inference.meaning_of_name(self._program, op, name, self._places[rest[0]])
        operands = [self.meaning_of(each, depth + 1) for each in rest]
        return inference.meaning_of_node(self._program, op, name, operands, self._places[0].path)
