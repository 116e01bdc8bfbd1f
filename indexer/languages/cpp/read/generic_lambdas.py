"""Gives the `auto` parameters of a lambda the types that its function calls it with.

The body is read before the calls are, so each such parameter starts as an empty AGREED node. When
the function ends, the arguments become its operands. It stays empty if the lambda is also used in
a way that is not followed, since that use may give it another type.
"""

from collections import Counter
from dataclasses import dataclass, field

from indexer.languages.cpp.read.recorder import UNKNOWN, Recorder
from indexer.languages.cpp.records import Op

_TAKE_ONE_ELEMENT = frozenset({
    "all_of", "any_of", "none_of", "count_if", "find_if", "find_if_not", "for_each", "copy_if",
    "erase_if", "remove_if", "partition", "stable_partition", "partition_point", "transform",
    "map_range", "make_filter_range",
})  # fmt: skip
_TAKE_TWO_ELEMENTS = frozenset({
    "sort", "stable_sort", "is_sorted", "min_element", "max_element", "unique", "adjacent_find",
})  # fmt: skip
_ALGORITHMS = {1: _TAKE_ONE_ELEMENT, 2: _TAKE_TWO_ELEMENTS}
"""The algorithms that call their last argument with so many elements of their first."""
ALGORITHM_NAMES = _TAKE_ONE_ELEMENT | _TAKE_TWO_ELEMENTS


@dataclass
class _Lambda:
    parameters: list[int]
    """The AGREED node of each parameter, or UNKNOWN where a type is written."""
    calls: list[list[int]] = field(default_factory=list)
    """The arguments of each use that is followed."""
    variable: int | None = None
    """The target of the local that holds it."""
    captures: int = 0


class GenericLambdas:
    """The generic lambdas of one function."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.by_node: dict[int, _Lambda] = {}
        """Each is listed under its own node, and under that of its variable."""
        self.declared: dict[int, int] = {}
        """For each parameter, the node that adds its `const`, or copies it."""

    def new_parameter(self) -> int:
        """The node is told from others only by its index, so no export can hold a position."""
        self._recorder.node_list.append((Op.AGREED, ""))
        return len(self._recorder.node_list) - 1

    def add(self, node: int, parameters: list[int]) -> None:
        self.by_node[node] = _Lambda(parameters)

    def note_variable(self, value: int, name: str) -> None:
        if (held := self.by_node.get(value)) and held.variable is None:
            local = self._recorder.locals[name]
            held.variable, self.by_node[local.node] = local.target, held

    def note_capture(self, node: int) -> None:
        if captured := self.by_node.get(node):
            captured.captures += 1

    def note_call(self, callee: int, arguments: list[int]) -> None:
        if called := self.by_node.get(callee):
            called.calls.append(arguments)

    def note_arguments(self, at: int, callee: int, arguments: list[int]) -> None:
        """Follows a lambda that is passed to an algorithm, whose name is at that token."""
        if len(arguments) > 1 and (passed := self.by_node.get(arguments[-1])):
            words, count = self._recorder.words, len(passed.parameters)
            if words[at] in _ALGORITHMS.get(count, ()):
                while words[at - 1] == "::" and words[at - 2].isidentifier():
                    at -= 2
                element = self._recorder.node(Op.VISITED, words[at], callee, *arguments[:-1])
                passed.calls.append([element] * count)

    def settle(self, first: int, end: int) -> None:
        """The function's body is the tokens from `first` to `end`."""
        mentions = Counter(self._recorder.target_at[first:end])
        for each in self.by_node.values():
            uses = 1 if each.variable is None else mentions[each.variable] - 1 - each.captures
            if uses != len(each.calls):
                continue
            for i, parameter in enumerate(each.parameters):
                if parameter:
                    given = [call[i] if i < len(call) else UNKNOWN for call in each.calls]
                    held = [self._as_held(parameter, argument) for argument in given]
                    self._recorder.node_list[parameter] = (Op.AGREED, "", *dict.fromkeys(held))

    def _as_held(self, parameter: int, argument: int) -> int:
        """`const auto &` and `auto` make one type of `A` and `const A`, but `auto &` does not."""
        op, name, *_ = self._recorder.node_list[self.declared[parameter]]
        return argument if op == Op.AGREED else self._recorder.node(op, name, argument)
