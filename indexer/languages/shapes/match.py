"""Finding a shape in a dataflow."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.languages.ir.intrinsics import possible_names
from indexer.languages.shapes import opcodes
from indexer.languages.shapes.constants import (
    Constant,
    Integer,
    constant_of,
    is_float,
    is_spelled_by,
)
from indexer.languages.shapes.pattern import (
    ANYTHING,
    Instruction,
    Literal,
    Name,
    Shape,
    instructions_in,
)
from indexer.languages.shapes.types import is_type, type_of
from indexer.model.dataflow import Dataflow, pair_key

_FEW = 12
"""So many candidates are quicker to try than to sift."""


class Step(NamedTuple):
    """An operand that has matched a name or an inner instruction."""

    shape: Name | Instruction
    user: int
    operand: int


Steps = tuple[Step, ...]


def keys_needed(shape: Instruction) -> set[str]:
    """Every dataflow in which the shape occurs has all these among its keys."""
    return {shape.opcode} | {
        pair_key(user.opcode, operand.opcode)
        for user in instructions_in(shape)
        for operand in user.operands
        if isinstance(operand, Instruction)
    }


def constant_at(dataflow: Dataflow, operand: int) -> Constant:
    return constant_of(dataflow.spelling(operand), dataflow.words[dataflow.value_type[operand]])


def identity_of(dataflow: Dataflow, operand: int) -> object:
    """Two operands of one function are the same value if this is equal."""
    if dataflow.spelling(operand)[:1] in "%@":
        return dataflow.value[operand]
    return constant_at(dataflow, operand), dataflow.value_type[operand]


class Matcher:
    def __init__(self, dataflow: Dataflow, check_time: Callable[[], None] = lambda: None) -> None:
        """`check_time` may raise, since one candidate can take exponential time."""
        self._flow, self._check_time = dataflow, check_time

    def candidates(self, shape: Instruction) -> list[int]:
        """Gives the instructions that `match` may accept."""
        found: list[int] = np.flatnonzero(self._may_match(shape)).tolist()
        return found

    def _may_match(self, shape: Instruction) -> NDArray[np.bool_]:
        """It asks only that each of the shape's operands is like some operand."""
        flow = self._flow
        possible = flow.have_opcode(shape.opcode)
        for operand in shape.operands if np.count_nonzero(possible) > _FEW else ():
            own = np.flatnonzero(possible[flow.users])
            values = flow.operands[0, own]
            if isinstance(operand, Instruction):
                own = own[
                    (values & 1 == 0) & self._may_match(operand).take(values >> 1, mode="clip")
                ]
            elif isinstance(operand, Literal) or operand.is_constant:
                own = own[self._fit(operand, own)]
            else:
                continue
            possible = np.zeros_like(possible)
            possible[flow.users[own]] = True
        return possible

    def _fit(self, leaf: Literal | Name, operands: NDArray[np.intp]) -> NDArray[np.bool_]:
        """It tries each distinct value and type once. No instruction is a constant."""
        values, types = self._flow.operands[:2, operands].astype(np.int64)
        keys = (values << 32 | types) * (values & 1)
        _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
        fits = [list(self._operand(leaf, 0, each, ())) != [] for each in operands[firsts].tolist()]
        return np.array(fits, np.bool_)[places]

    def match(self, shape: Instruction, instruction: int) -> Steps | None:
        """Gives the first way in which the instruction has the shape."""
        return next(self._instruction(shape, instruction, ()), None)

    def _instruction(self, shape: Instruction, at: int, steps: Steps) -> Iterator[Steps]:
        self._check_time()
        flow = self._flow
        operands = flow.operands_of(at)
        spare = len(operands) - len(shape.operands)
        if spare < 0 or (spare and not shape.is_open) or not self._is_alike(shape, at):
            return
        words = opcodes.implied_words(flow.words[flow.head[at]]) if shape.predicate else ()
        if not shape.predicate or shape.predicate in words:
            yield from self._operands(shape, at, list(operands), 0, steps)
        first = shape.swappable
        if first is None or len(operands) < first + 2:
            return
        if not shape.predicate or opcodes.swapped(shape.predicate) in words:
            order = list(operands)
            order[first], order[first + 1] = order[first + 1], order[first]
            yield from self._operands(shape, at, order, 0, steps)

    def _is_alike(self, shape: Instruction, at: int) -> bool:
        """Compares all but the opcode, the predicate and the operands."""
        flow, words = self._flow, self._flow.words
        if shape.has_one_use and flow.uses[at] != 1:
            return False
        if shape.flags and not opcodes.implied_words(words[flow.head[at]]).issuperset(shape.flags):
            return False
        if shape.cast_type and not is_type(shape.cast_type, words[flow.cast_type[at]]):
            return False
        types = (words[flow.type[at]], type_of(flow, at)) if shape.type else ()
        return not types or any(is_type(shape.type, each) for each in types)

    def _operands(
        self, shape: Instruction, user: int, order: list[int], place: int, steps: Steps
    ) -> Iterator[Steps]:
        """Matches the shape's operands from that place on."""
        if place == len(shape.operands):
            yield steps
            return
        flow, operand = self._flow, order[place]
        type = shape.operand_types[place] if shape.operand_types else ""
        if not type or is_type(type, flow.words[flow.value_type[operand]]):
            for further in self._operand(shape.operands[place], user, operand, steps):
                yield from self._operands(shape, user, order, place + 1, further)

    def _operand(self, shape: Shape, user: int, operand: int, steps: Steps) -> Iterator[Steps]:
        flow = self._flow
        if isinstance(shape, Instruction):
            at = flow.definition(operand)
            if at is not None and flow.words[flow.opcode[at]] == shape.opcode:
                yield from self._instruction(shape, at, (*steps, Step(shape, user, operand)))
        elif isinstance(shape, Literal):
            if self._is_literal(shape.text, operand):
                yield steps
        elif shape == ANYTHING:
            yield steps
        elif self._may_bind(shape, operand, steps):
            yield (*steps, Step(shape, user, operand))

    def _is_literal(self, literal: str, operand: int) -> bool:
        flow, spelling = self._flow, self._flow.spelling(operand)
        if literal[0] != "@":
            return is_spelled_by(literal, spelling, flow.words[flow.value_type[operand]])
        is_overload = literal.startswith("@llvm.") and spelling.startswith(f"{literal}.")
        return spelling == literal or (is_overload and _is_overload(spelling[1:], literal[1:]))

    def _may_bind(self, name: Name, operand: int, steps: Steps) -> bool:
        flow = self._flow
        for step in steps:
            if step.shape == name:
                return identity_of(flow, step.operand) == identity_of(flow, operand)
        if not name.is_constant:
            return True
        constant = constant_at(flow, operand)
        return is_float(constant) if name.is_float else isinstance(constant, Integer)


def _is_overload(name: str, start: str) -> bool:
    """The start may itself name the first of the types."""
    return start in possible_names(name)
