"""A shape as a tree. `str` writes it in the language that `parse` reads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from indexer.caching import cached
from indexer.languages.ir.intrinsics import plain_id
from indexer.languages.shapes import opcodes

MAX_DEPTH = 8
MAX_INSTRUCTIONS = 16
"""Each commutative one may double the work on a candidate."""


@dataclass(frozen=True)
class Name:
    """It is any value, and the same one wherever the name stands. `_` binds nothing."""

    text: str
    is_float: bool = field(default=False, compare=False)
    """It stands where only a float can, so as a constant it is one."""
    matcher: str = field(default="", compare=False)
    """For a constant in C++, what matches it, such as `power2`."""

    @cached
    def is_constant(self) -> bool:
        return bool(re.fullmatch(r"C\d*", self.text))

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Literal:
    """It is a constant or a global, as IR writes it."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Instruction:
    opcode: str
    operands: tuple["Shape", ...] = ()
    """A call's callee comes first."""
    is_open: bool = False
    """More operands may follow."""
    flags: tuple[str, ...] = ()
    predicate: str = ""
    type: str = ""
    operand_types: tuple[str, ...] = ()
    """There are none, or one for each operand. An empty one is free."""
    cast_type: str = ""
    has_one_use: bool = False

    @property
    def intrinsic(self) -> str | None:
        callee = self.operands[0] if self.opcode in opcodes.CALLS and self.operands else None
        return plain_id(callee.text[1:]) if isinstance(callee, Literal) else None

    @cached
    def swappable(self) -> int | None:
        """The place of the first of two operands that may change places."""
        if self.opcode in opcodes.COMMUTATIVE or self.opcode in opcodes.COMPARISONS:
            return 0
        return 1 if self.intrinsic in opcodes.COMMUTATIVE_INTRINSICS else None

    def __str__(self) -> str:
        types = self.operand_types or ("",) * len(self.operands)
        operands = [
            f"{type} ({each})" if isinstance(each, Instruction) else f"{type} {each}"
            for type, each in zip(types, self.operands, strict=True)
        ]
        operands = [each.lstrip() for each in operands] + ["..."] * bool(self.is_open and operands)
        listed = ", ".join(operands)
        if self.opcode in opcodes.CALLS and operands:
            listed = f"{operands[0]}({', '.join(operands[1:])})"
        head = ["oneuse"] * self.has_one_use + [self.opcode, *self.flags, self.predicate, self.type]
        return " ".join(filter(None, [*head, listed, self.cast_type and f"to {self.cast_type}"]))


Shape = Name | Literal | Instruction
ANYTHING = Name("_")


def parts_of(shape: Shape) -> Iterator[Shape]:
    """Yields the shape and all within it, in the order written."""
    yield shape
    for operand in shape.operands if isinstance(shape, Instruction) else ():
        yield from parts_of(operand)


def instructions_in(shape: Shape) -> list[Instruction]:
    return [each for each in parts_of(shape) if isinstance(each, Instruction)]


def names_in(shape: Shape) -> list[Name]:
    names = (each for each in parts_of(shape) if isinstance(each, Name) and each != ANYTHING)
    return list(dict.fromkeys(names))
