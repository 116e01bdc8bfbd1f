"""Whether a shape that someone seeks is the one that a matcher in C++ looks for."""

from collections.abc import Iterator
from dataclasses import replace

from indexer.languages.shapes import opcodes
from indexer.languages.shapes.constant_matchers import can_match
from indexer.languages.shapes.constants import WORDS
from indexer.languages.shapes.pattern import (
    ANYTHING,
    Instruction,
    Literal,
    Name,
    Shape,
    instructions_in,
)

_Bindings = dict[Name, Shape]
_SAME_VALUES = {"null": "0", "false": "0", "zeroinitializer": "0", "true": "1"}


def occurs_in(sought: Instruction, written: Instruction) -> bool:
    """Flags, types and uses do not count, since a fold may test them after its match."""
    return any(next(_like(sought, e, {}), None) is not None for e in instructions_in(written))


def looser_shapes(shape: Instruction) -> list[Instruction]:
    """Gives the shape without its names, then with one inner instruction, and then those alone."""
    free = _without_names(shape)
    with_one = [
        replace(free, operands=tuple(e if e is kept else ANYTHING for e in free.operands))
        for kept in free.operands
        if isinstance(kept, Instruction)
    ]
    looser = dict.fromkeys([free, *with_one, *instructions_in(shape)[1:]])
    return [each for each in looser if each != shape]


def _without_names(shape: Instruction) -> Instruction:
    def freed(operand: Shape) -> Shape:
        if isinstance(operand, Instruction):
            return _without_names(operand)
        return ANYTHING if isinstance(operand, Name) else operand

    return replace(shape, operands=tuple(map(freed, shape.operands)))


def _like(sought: Shape, written: Shape, bound: _Bindings) -> Iterator[_Bindings]:
    if isinstance(sought, Instruction):
        if isinstance(written, Instruction) and sought.opcode == written.opcode:
            for order in _orders(sought, written):
                yield from _all_like(list(zip(sought.operands, order, strict=False)), bound)
    elif isinstance(sought, Literal):
        if _is_same(sought.text, written):
            yield bound
    elif sought == ANYTHING:
        yield bound
    elif sought in bound:
        # A fold takes two constants, and compares them after its match.
        are_constants = all(_is_named_constant(e) for e in (sought, written, bound[sought]))
        if are_constants or bound[sought] == written != ANYTHING:
            yield bound
    elif not sought.is_constant or _is_number(written):
        yield bound | {sought: written}


def _orders(sought: Instruction, written: Instruction) -> Iterator[list[Shape]]:
    missing = len(sought.operands) - len(written.operands)
    order = [*written.operands, *[ANYTHING] * missing]
    is_free = not (sought.predicate and written.predicate)
    if is_free or sought.predicate == written.predicate:
        yield order.copy()
    first = sought.swappable
    is_swapped = is_free or sought.predicate == opcodes.swapped(written.predicate)
    if first is not None and is_swapped and len(order) > first + 1:
        order[first], order[first + 1] = order[first + 1], order[first]
        yield order


def _all_like(pairs: list[tuple[Shape, Shape]], bound: _Bindings) -> Iterator[_Bindings]:
    if not pairs:
        yield bound
        return
    for further in _like(*pairs[0], bound):
        yield from _all_like(pairs[1:], further)


def _is_same(literal: str, written: Shape) -> bool:
    if isinstance(written, Name) and not can_match(written.matcher, literal):
        return False
    if not isinstance(written, Literal):
        return literal[0] != "@" and literal not in WORDS and _is_number(written)
    own, other = (_SAME_VALUES.get(e, e).replace("_", ".") for e in (literal, written.text))
    return own == other or (own.startswith(f"{other}.") and own[0] == "@")


def _is_number(shape: Shape) -> bool:
    if isinstance(shape, Literal):
        return shape.text[0] != "@" and shape.text not in WORDS
    return _is_named_constant(shape)


def _is_named_constant(shape: Shape) -> bool:
    return isinstance(shape, Name) and shape.is_constant
