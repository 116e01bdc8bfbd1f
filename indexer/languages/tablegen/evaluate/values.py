"""What evaluation gives, beside Python's own numbers, strings and lists. None is the unknown."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from indexer.languages.tablegen.tree import Definition, Node

MAX_BITS = 1024
ITEMS_PER_STEP = 8
"""Handling this many items, bits or variables counts as a step, so steps bound memory too."""
CHARACTERS_PER_STEP = 64
ANONYMOUS = "anonymous_"
"""A number follows it in the name of a `defm` that has none. tblgen counts differently."""
is_anonymous = re.compile(rf"{ANONYMOUS}\d").search

Scope = dict[str, Callable[[], object]]
"""The variables that are in sight. The empty name has the `Sight`, within a record."""


class LimitError(Exception):
    """The evaluation has taken too long, has nested too deeply, or has made too large a value."""


class Unset(Enum):
    UNSET = "?"


UNSET = Unset.UNSET


class Layer(NamedTuple):
    definition: Definition
    scope: Scope


@dataclass(eq=False, slots=True)
class Record:
    name: str
    """It is empty for an anonymous record."""
    path: str
    layers: tuple[Layer, ...]
    """Its own `def`, and then each `defm` around that. A later one overrides."""
    fields: dict[str, object] = field(default_factory=dict)
    """The fields that have been read so far."""
    scopes: dict[tuple[int, ...], Scope] = field(default_factory=dict)
    """The scopes within its classes that have been bound so far."""

    @property
    def has_name(self) -> bool:
        return bool(self.name) and not is_anonymous(self.name)

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is Record and "" != self.name == other.name)

    def __hash__(self) -> int:
        return hash(self.name)


class Sight(NamedTuple):
    """A value can name only those fields of its record that are declared before it."""

    record: Record
    definition: Definition
    before: Node | None = None
    """The base among whose arguments the value stands. In the body there is none."""


@dataclass(frozen=True, slots=True)
class Dag:
    operator: object
    arguments: tuple[object, ...]
    labels: tuple[str, ...]
    """One for each argument, which is empty if it has none."""
    label: str = ""


class Sized(int):
    """Bits that are all known."""

    width: int


class FieldBit(NamedTuple):
    """A bit of a field that has no value, such as an operand in an encoding."""

    field: str
    position: int | None
    """A field that is a single `bit` has none."""


Bit = int | FieldBit | Unset | None


@dataclass(frozen=True, slots=True)
class Bits:
    """Bits that are not all known, the lowest first."""

    bits: tuple[Bit, ...]


def cost_of(values: Iterable[object]) -> int:
    """The steps that it takes to go through the items of each. Small values are free."""
    steps = 0
    for value in values:
        if type(value) is str:
            steps += len(value) // CHARACTERS_PER_STEP
        elif type(value) is list:
            steps += len(value) // ITEMS_PER_STEP
        elif type(value) is Dag:
            steps += len(value.arguments) // ITEMS_PER_STEP
    return steps


def signed(number: int) -> int:
    """An `int` has 64 bits."""
    return (number + 2**63) % 2**64 - 2**63


def sized(number: int, width: int) -> Sized:
    value = Sized(number & (1 << width) - 1)
    value.width = width
    return value


def from_bits(bits: Sequence[Bit]) -> Sized | Bits:
    if len(bits) > MAX_BITS:
        raise LimitError
    known = [bit << place for place, bit in enumerate(bits) if isinstance(bit, int)]
    return sized(sum(known), len(bits)) if len(known) == len(bits) else Bits(tuple(bits))


def bits_of(value: object, width: int) -> list[Bit]:
    if isinstance(value, int):
        return [value >> place & 1 for place in range(width)]
    if isinstance(value, Bits):
        return [*value.bits, *[None] * width][:width]
    return [UNSET if value is UNSET else None] * width


def width_of(value: object) -> int:
    if isinstance(value, Bits):
        return len(value.bits)
    return value.width if isinstance(value, Sized) else 1


def width_of_type(type_: str) -> int:
    """It is 0 for any type but `bits<n>`."""
    digits = type_[len("bits<") : -1] if type_.startswith("bits<") else ""
    return int(digits) if digits.isdecimal() and len(digits) < 9 else 0


def with_width(value: object, width: int) -> object:
    if width > MAX_BITS:
        raise LimitError
    if isinstance(value, int):
        return sized(value, width)
    return Bits((UNSET,) * width) if value is UNSET else value
