"""What a file tells the link stage: the syntax that decides names, without positions."""

from enum import IntEnum, auto

from msgspec import Struct

from indexer.model import NOWHERE, Kind

FILE_TARGET = 0
NAME, FIELD = "td:", "td:."
"""NAME prefixes the export of a name's definitions, and FIELD that of a field's owners."""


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
    """The target that a `def` or `defm` declares, if it stands outside any multiclass."""


class Definition(Struct, array_like=True, omit_defaults=True, gc=False):
    kind: Kind
    bases: list[Node] = []
    values: dict[str, Node] = {}
    """The value that it gives each field."""
    fields: list[str] = []
    """The fields that it declares itself."""
    parameters: list[Node] = []
    body: list[Node] = []
    """A multiclass's statements, or a variable's one value."""


class Questions(Struct, array_like=True):
    statements: list[Node] = []
    """The statements that may generate a name."""
    declared: dict[int, str] = {}
    """For each declared target, the name of its class if it is a field, or else empty."""
    used: dict[int, tuple[str, ...]] = {}
    """For each used target, the classes whose fields are in scope there."""
    included: dict[int, str] = {}
