"""What a file tells the link stage: the syntax that decides names, without positions."""

from enum import IntEnum, auto

from msgspec import Struct

from indexer.model import NOWHERE, Kind

FILE_TARGET = 0
NAME, FIELD = "td:", "td:."
"""Prefixes of exports: a name's definitions, and the owners of the fields of a name."""


class Op(IntEnum):
    UNKNOWN = auto()
    STRING = auto()
    NUMBER = auto()
    NAME = auto()
    LIST = auto()
    RANGE = auto()  # first, last
    PASTE = auto()
    BANG = auto()
    MEMBER = auto()  # owner
    INDEX = auto()  # list, index
    INSTANCE = auto()  # arguments
    BIND = auto()  # value: of a variable, a field or a parameter
    BLOCK = auto()
    FOREACH = auto()  # values, body
    IF = auto()  # condition, then, else
    DEFSET = auto()
    DEF = auto()  # name, bases, the fields that it sets
    DEFM = auto()  # name, bases


class Node(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    op: Op
    text: str = ""
    parts: "tuple[Node, ...]" = ()
    target: int = NOWHERE
    """Of a `def` or `defm` outside any multiclass."""


class Definition(Struct, array_like=True, omit_defaults=True, gc=False):
    kind: Kind
    bases: list[Node] = []
    values: dict[str, Node] = {}
    """What it sets its fields to."""
    fields: list[str] = []
    """Those that it declares itself."""
    parameters: list[Node] = []
    body: list[Node] = []
    """A multiclass's statements, or a variable's one value."""


class Questions(Struct, array_like=True):
    statements: list[Node] = []
    """Those that may generate a name."""
    declared: dict[int, str] = {}
    """By target, the class of a field, or else nothing."""
    used: dict[int, tuple[str, ...]] = {}
    """By target, the classes whose fields are in scope."""
    included: dict[int, str] = {}
