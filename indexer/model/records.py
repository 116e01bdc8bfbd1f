"""The plain records that every language emits.

Offsets count characters in the decoded text, whose lines all end in "\\n". Ends are exclusive.
The numbers of the enums and the order of the structs' fields are stored: add at the end only.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum, auto
from hashlib import blake2b
from typing import Protocol, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from indexer.model.dataflow import Dataflow

Column = NDArray[np.int32]

NOWHERE = -1
"""It stands in place of an index where there is no target, or no scope."""


class Labelled(IntEnum):
    """Stored as a small number, shown as its name in lower case."""

    @property
    def label(self) -> str:
        return self.name.lower()


class Style(Labelled):
    """The colour of a span."""

    NAME = auto()
    COMMENT = auto()
    STRING = auto()
    NUMBER = auto()
    KEYWORD = auto()
    TYPE = auto()
    ATTRIBUTE = auto()
    PREPROCESSOR = auto()
    FUNCTION = auto()
    CLASS = auto()
    NAMESPACE = auto()
    VARIABLE = auto()
    FIELD = auto()
    GLOBAL = auto()
    CONSTANT = auto()
    LABEL = auto()
    METADATA = auto()
    HEADING = auto()
    INSERTED = auto()
    DELETED = auto()
    DIRECTIVE = auto()  # `RUN:`, `CHECK-NEXT:`
    DISABLED_DIRECTIVE = auto()  # one whose prefix no RUN line enables
    ARGUMENT = auto()  # a word of a RUN line
    PATTERN = auto()  # `{{.*}}`


class Role(Labelled):
    """What a span does. A line with several takes the lowest."""

    DEFINITION = auto()
    DECLARATION = auto()
    REFERENCE = auto()
    CALL = auto()
    READ = auto()
    WRITE = auto()
    COMMENT = auto()
    STRING = auto()
    TEXT = auto()


class Kind(Labelled):
    UNKNOWN = auto()
    NAMESPACE = auto()
    CLASS = auto()  # also a struct, a union or a protocol
    ENUM = auto()
    TYPE = auto()  # an alias in C++; any type in IR
    FUNCTION = auto()
    METHOD = auto()
    MACRO = auto()
    GLOBAL = auto()
    ALIAS = auto()
    IFUNC = auto()
    FIELD = auto()
    ENUMERATOR = auto()
    FILE = auto()
    COMDAT = auto()
    PARAMETER = auto()
    LOCAL = auto()
    LABEL = auto()
    METADATA = auto()
    ATTRIBUTE_GROUP = auto()
    SUMMARY = auto()
    ATTRIBUTE = auto()
    KEYWORD = auto()
    RECORD = auto()  # TableGen's `def`
    MULTICLASS = auto()
    IMPLICIT = auto()  # a target that is a use only if it is linked, as the `+` of `a + b` is


STYLE_OF_KIND = {
    Kind.NAMESPACE: Style.NAMESPACE,
    Kind.CLASS: Style.CLASS,
    Kind.ENUM: Style.CLASS,
    Kind.TYPE: Style.CLASS,
    Kind.FUNCTION: Style.FUNCTION,
    Kind.METHOD: Style.FUNCTION,
    Kind.MACRO: Style.PREPROCESSOR,
    Kind.GLOBAL: Style.GLOBAL,
    Kind.FIELD: Style.FIELD,
    Kind.ENUMERATOR: Style.CONSTANT,
    Kind.PARAMETER: Style.VARIABLE,
    Kind.LOCAL: Style.VARIABLE,
    Kind.LABEL: Style.LABEL,
    Kind.RECORD: Style.CONSTANT,
    Kind.MULTICLASS: Style.CLASS,
}


class Linkage(Labelled):
    """Who can say which symbol a target is."""

    LOCAL = auto()
    """Its file settles it, and it stays out of the symbol table: a variable, a label, `!12`."""
    FILE = auto()
    """Its file settles it, and it is in the symbol table: an internal IR function."""
    EXTERNAL = auto()
    """It is like FILE, but a declaration leads to other files' EXTERNAL definitions of its name."""
    BUILTIN = auto()
    """The language provides it, so it is one symbol in every file, and has no definition."""
    LINKED = auto()
    """The link stage settles it."""


class Resolution(Labelled):
    EXACT = auto()
    INFERRED = auto()
    CANDIDATES = auto()
    NONE = auto()


class Relation(Labelled):
    """What the second symbol of an edge is to the first."""

    BASE = auto()
    OVERRIDES = auto()
    USED_UNSEEN = auto()
    """A symbol has this edge to itself if, like a destructor, it is used without its name."""
    OVERRIDES_IN_INSTANCE = auto()
    """A mixin's method overrides this one where the mixin is given that base, and not elsewhere."""


class Target(Struct, frozen=True, array_like=True, gc=False):
    """What spans point to: a symbol that the file settles alone, or one distinct expression."""

    name: str
    """The name has no sigil, quotes, escapes or qualifier."""
    kind: Kind
    linkage: Linkage
    scope: int = NOWHERE
    """The index of the scope that a local belongs to."""
    sigil: str = ""


class Scope(Struct, frozen=True, array_like=True, gc=False):
    """A function, from the start of its heading to the end of its body. Scopes may nest."""

    start: int
    end: int
    name: str
    """The name as written, without parameters or sigil. Answers prefer a linked target's name."""
    target: int = NOWHERE


class Heading(Struct, frozen=True, array_like=True, gc=False):
    """Where the signature and the doc comment of a definition or declaration stand."""

    start: int
    end: int
    doc_start: int = 0
    doc_end: int = 0


@dataclass(frozen=True)
class Spans:
    """A file's coloured or linked tokens, as columns: a tree has tens of millions.

    They are in order and never overlap. One may run over several lines. An empty one marks the
    definition of something that has no written name.
    """

    start: Column
    end: Column
    style: Column
    role: Column
    target: Column

    @classmethod
    def from_flat(cls, values: Sequence[int]) -> Self:
        """`values` has the start, end, style, role and target of each span, in any order."""
        rows = np.array(values, dtype=np.int32).reshape(-1, 5)
        return cls(*np.ascontiguousarray(rows[np.lexsort((rows[:, 1], rows[:, 0]))].T))

    def __len__(self) -> int:
        return len(self.start)

    def at(self, offset: int) -> int | None:
        """The index of the span that covers the offset."""
        span = int(self.end.searchsorted(np.int32(offset), side="right"))
        return span if span < len(self) and self.start.item(span) <= offset else None

    def within(self, start: int, end: int) -> slice:
        """The indices of the spans that overlap the range."""
        first = self.end.searchsorted(np.int32(start), side="right")
        return slice(int(first), int(self.start.searchsorted(np.int32(end))))

    def part(self, start: int, end: int, shift: int = 0) -> "Spans":
        """The spans that overlap the range, moved on by `shift`."""
        at = self.within(start, end)
        moved = self.start[at] + np.int32(shift), self.end[at] + np.int32(shift)
        return Spans(*moved, self.style[at], self.role[at], self.target[at])

    @property
    def is_use(self) -> NDArray[np.bool_]:
        return (self.role > Role.DECLARATION) & (self.role < Role.COMMENT)


Repeat = tuple[int, int, int]
"""The start and end of some lines, and the start of equal lines above. See `repeats`."""


class Side(Labelled):
    """Which of a file's instructions are meant."""

    CODE = 0
    CHECKS = 1
    """Those that its CHECK lines expect."""


class Surroundings(Protocol):
    """What the analysis of one file may learn from the others."""

    path: str

    def offered(self, words: Iterable[str]) -> set[str]:
        """Keeps the words that are worth asking. They must all be names of the file's targets."""

    def ask(self, question: str) -> bytes:
        """The answer is empty if there is none."""


@dataclass(frozen=True)
class Analysis:
    """All that one file says by itself, and with the help of its surroundings."""

    spans: Spans
    targets: list[Target] = field(default_factory=list)
    scopes: list[Scope] = field(default_factory=list)
    """They are in the order of their starts."""
    headings: dict[int, Heading] = field(default_factory=dict)
    """The key is the start of the name's span. A name without one has its line for a signature."""
    exports: dict[str, bytes] = field(default_factory=dict)
    """What other files may look up, by name. Free of positions, so that most edits keep it."""
    questions: bytes = b""
    """What the link stage needs to resolve the LINKED targets. Only the linker reads it."""
    problem: str | None = None
    """Why the file is only partly understood."""
    readable: dict[str, tuple[str, str]] = field(default_factory=dict)
    """For each mangled name, the last name in it and the whole, as people read them."""
    offers: dict[str, bytes] = field(default_factory=dict)
    """What it has found out about the fragments that it includes, for their analyses to ask."""
    repeats: list[Repeat] = field(default_factory=list)
    dataflows: dict[Side, Dataflow] = field(default_factory=dict)


@dataclass(frozen=True)
class Analyzed:
    """A text with the records that an index keeps of it: enough to read any part of it again."""

    text: str
    spans: Spans
    targets: Sequence[Target]
    scopes: Sequence[Scope]

    @classmethod
    def of(cls, text: str, analysis: Analysis) -> Self:
        return cls(text, analysis.spans, analysis.targets, analysis.scopes)


class Link(Struct, frozen=True, array_like=True, gc=False):
    """The shared symbols that a target may be, best first, by their keys."""

    resolution: Resolution
    symbols: tuple[int, ...] = ()
    open: bool = False
    """Any other symbol of this name might be meant too: the list was cut, or nothing is known."""


class Declared(Struct, frozen=True, array_like=True, gc=False):
    """A shared symbol that a file defines or declares. Its name is its target's."""

    qualifier: str
    """What precedes the name in the qualified name: `llvm::Value::`, or a sigil."""
    kind: Kind
    has_c_linkage: bool = False
    """This declaration gives a function or a variable C linkage, so its name is not mangled."""


class Generated(Struct, frozen=True, gc=False):
    """A further symbol that a definition makes, without spelling its name."""

    name: str
    key: int
    declared: Declared
    makes: "tuple[Generated, ...]" = ()
    """The names in other languages of a record that is itself generated."""


@dataclass(frozen=True)
class Linked:
    """The link stage's answer for one file."""

    links: dict[int, Link] = field(default_factory=dict)
    """The link of each target that is not LOCAL."""
    declared: dict[int, Declared] = field(default_factory=dict)
    """It has each target that a span defines or declares. Each links to exactly one symbol."""
    generated: dict[int, list[Generated]] = field(default_factory=dict)
    """The key is a declared target."""
    edges: list[tuple[int, Relation, int]] = field(default_factory=list)
    looked_up: set[str] = field(default_factory=set)
    """The exported names that the answer depends on, misses included."""
    exports: dict[str, bytes] = field(default_factory=dict)
    """What the languages that are linked in a later turn may look up."""
    problem: str | None = None
    """Why the file is only partly linked."""


def symbol_key(*identity: str) -> int:
    """The 63 bits that stand for a shared symbol. Any process arrives at them by itself."""
    return int.from_bytes(blake2b("\0".join(identity).encode(), digest_size=8).digest()) >> 1
