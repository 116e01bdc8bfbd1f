"""Whether a shape that someone seeks is the one that a matcher in C++ looks for."""

from collections.abc import Iterator

from indexer.languages.shapes import opcodes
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
        if bound[sought] == written != ANYTHING:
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
    if not isinstance(written, Literal):
        return literal[0] != "@" and literal not in WORDS and _is_number(written)
    own, other = (_SAME_VALUES.get(e, e).replace("_", ".") for e in (literal, written.text))
    return own == other or (own.startswith(f"{other}.") and own[0] == "@")


def _is_number(shape: Shape) -> bool:
    if isinstance(shape, Literal):
        return shape.text[0] != "@" and shape.text not in WORDS
    return isinstance(shape, Name) and shape.is_constant
