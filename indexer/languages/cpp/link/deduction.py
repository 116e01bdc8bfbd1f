"""Works out the types that are not written: `auto` results, and the parameters of lambdas."""

from msgspec.structs import replace

from indexer.languages.cpp.link import inference, members, operators, overloads, places, templates
from indexer.languages.cpp.link.entities import (
    PARAMETER,
    UNKNOWN,
    Bindings,
    Entity,
    Meaning,
    Place,
    Type,
)
from indexer.languages.cpp.link.memo import memoized
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import IN_CONTEXT, Node, Op, Tree, result_name
from indexer.model.records import Kind

_CALLS = (Op.CALL, Op.CREATE, Op.OPERATOR)
_MAX_FORESIGHT = 40
"""The longest chain of later nodes that a lambda's parameter is followed through."""


def agreed(types: list[Type | None]) -> Type | None:
    """Returns the type that all have, but for const."""
    plain = {each and replace(each, is_const=False) for each in types}
    return types[0] if len(plain) == 1 else None


@memoized(None)
def result_type(
    program: Program, function: Entity, given: tuple[tuple[str, Type | None], ...]
) -> Type | None:
    """Returns what the body returns, with these arguments for the function's template."""
    bodies = [
        (body.type[2], places.place_of(program, path, body.context + body.type[1]))
        for each in members.declared_in(program, function.owner, result_name(function.name))
        if each.declaration.signature == function.declaration.signature
        for path, body in each.sites
        if each.home == function.home or path in function.paths
    ]
    # Each such call may instantiate another body with new types, so two could double at each step.
    if given and sum(_dependent_calls(tree) for tree, _ in bodies) > 1:
        return None
    return agreed([_evaluate(program, tree, place, dict(given)).type for tree, place in bodies])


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


def visited_element(program: Program, algorithm: Meaning, arguments: list[Meaning]) -> Type | None:
    """Returns the element of the range, or of the two iterators, that an algorithm is given."""
    first, functions = arguments[0].type, algorithm.entities
    if not first or not all(_takes_any_callable(program, f, len(arguments)) for f in functions):
        return None
    element = inference.element_of(program, first)
    if element is None and len(arguments) > 1 and arguments[1].type == first:
        return operators.result_of(program, first, "*")
    return element


def _takes_any_callable(program: Program, function: Entity, position: int) -> bool:
    """A namesake of an algorithm that is a method, or says what it calls, may pass anything."""
    if function.kind != Kind.FUNCTION:
        return False
    types = overloads.parameter_types(program, function)[position : position + 1]
    return all(each is None or each.origin == PARAMETER for each in types)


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
