"""What a file tells the link stage: the syntax that decides its records. These are stored."""

from enum import IntEnum, auto

from msgspec import Raw, Struct, msgpack

from indexer.model.records import NOWHERE, Kind

FILE_TARGET = 0
NAME, FIELD, DERIVED = "td:", "td:.", "td::"
"""They prefix the exports of a name's definitions, a field's owners, and a class's plain `def`s."""
SETS = "td:="
"""It prefixes the export of the literals to which a file sets one of the TELLING_FIELDS."""
TELLING_FIELDS = ("Namespace", "UseNamedOperandTable")
"""One file sets them, and they bear on the names of a whole back end."""
OPERANDS = "td:$"
"""The export of the labels in a file's `ins` and `outs`."""


class Op(IntEnum):
    UNKNOWN = auto()
    STRING = auto()
    NUMBER = auto()
    NAME = auto()
    LIST = auto()
    RANGE = auto()  # first, last
    PASTE = auto()
    BANG = auto()  # the type in angle brackets if there is one, then the arguments
    MEMBER = auto()  # owner
    INDEX = auto()  # list, indexes
    INSTANCE = auto()  # arguments
    BIND = auto()  # value: of a variable or an argument; default and type of a parameter
    BLOCK = auto()
    FOREACH = auto()  # values, body
    IF = auto()  # condition, then, else
    DEFSET = auto()
    DEF = auto()  # name
    DEFM = auto()  # name
    UNSET = auto()
    WORD = auto()  # after `#`: a variable or a field if there is one, and else a string
    DAG = auto()  # a BIND for the operator and for each argument, named by its label
    BITS = auto()
    SLICE = auto()  # value, positions
    UNREAD = auto()  # a value, kept as its tokens until it is needed
    UNREAD_ARGUMENTS = auto()  # the same for all the arguments of an INSTANCE
    STEPS = auto()  # the assignments of one field, in order
    AMEND = auto()  # value: a step that is named `append` or `prepend`
    SET_BITS = auto()  # value, positions: a step


class Node(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    op: Op
    text: str = ""
    parts: "tuple[Node, ...]" = ()
    target: int = NOWHERE
    """The target that a `def` or `defm` declares, if it has a name and is in no multiclass."""
    definition: "Definition | None" = None
    """That of a `def` or `defm`. One with a plain name has its definition among the exports."""
    start: int = NOWHERE
    """The offset of a `def` or `defm` that is in no multiclass. Exports thus hold no offsets."""


class Definition(Struct, array_like=True, omit_defaults=True, gc=False):
    kind: Kind
    bases: list[Node] = []
    values: dict[str, Node] = {}
    """The value that it gives each field."""
    fields: list[str] = []
    """The fields that it declares itself."""
    parameters: list[Node] = []
    body: list[Node] = []
    """A multiclass's statements, the variables of a class or a record, or a global's one value."""
    types: list[str] = []
    """The type of each of `fields`, as written. A global has its own, as a Path."""


Path = tuple[str, ...]
"""A class, a record or a variable, and then the fields that are read from it in turn."""


class Questions(Struct, array_like=True):
    statements: list[Node] = []
    """The statements that make records."""
    declared: dict[int, str] = {}
    """For each declared target, its class if it is a field or a parameter, or else empty."""
    used: dict[int, tuple[str, ...]] = {}
    """For each used target, the classes whose fields are in scope there."""
    included: dict[int, str] = {}
    members: dict[int, tuple[tuple[str, ...], Path]] = {}
    """For each `value.Field`, the classes whose fields are in scope, and the way to the value."""
    outer_lets: dict[int, list[tuple[str, ...]]] = {}
    """For each field that a `let` sets from outside, the bases of the records within."""
    operands: dict[str, int] = {}
    """For each label in an `ins` or `outs`, the target of the first template that spells it."""


def statements_in(questions: bytes) -> list[Node]:
    """Decodes only the statements of a file's `Questions`."""
    return msgpack.decode(msgpack.decode(questions, type=list[Raw])[0], type=list[Node])
