"""What a file tells the link stage: the syntax that decides names, without positions."""

from enum import IntEnum, auto

from msgspec import Struct

from indexer.model import NOWHERE, Kind

FILE_TARGET = 0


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


class Node(Struct, frozen=True, array_like=True, gc=False):
    op: Op
    text: str = ""
    parts: "tuple[Node, ...]" = ()
    target: int = NOWHERE
    """Of a `def` or `defm` outside any multiclass."""


class Definition(Struct, array_like=True):
    kind: Kind
    parameters: list[Node] = []
    bases: list[Node] = []
    body: list[Node] = []
    """A multiclass's statements, a record's values, or a variable's one value."""
    fields: list[str] = []
    """Those that it declares itself."""


class Questions(Struct, array_like=True):
    statements: list[Node] = []
    definitions: dict[Kind, dict[str, Definition]] = {}
    declared: dict[int, str] = {}
    """By target, the class of a field, or else nothing."""
    used: dict[int, tuple[str, ...]] = {}
    """By target, the classes whose fields are in scope."""
    included: dict[int, str] = {}
