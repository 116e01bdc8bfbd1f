"""Source text with the colour and the link of each token."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto

from msgspec import Struct

from app.values.findings import FileFinding
from app.values.places import Location
from indexer.languages.syntax import Fold
from indexer.model.records import Kind, Role, Style

Range = tuple[int, int]
"""A start and an end, as offsets in the file."""


class Action(IntEnum):
    """What a click on a name does."""

    JUMP = auto()
    """It goes to the definition, or else to the only declaration."""
    CHOOSE = auto()
    """It lists several definitions."""
    DESCRIBE = auto()
    """It opens the symbol's page."""
    DESCRIBE_UNUSED = auto()
    SEARCH = auto()
    """It searches for the name, since nothing that the name could mean is in the tree."""
    JUMP_TO_TESTED = auto()
    """It goes from a word of a test, such as a flag, to what that names."""
    LIST_TESTED = auto()
    """It lists the several things that such a word names."""
    JUMP_TO_GUESSED = auto()
    """It goes from a name in quoted code to what that probably means."""


class Destination(Struct, frozen=True, gc=False):
    action: Action
    symbol_id: str = ""
    path: str = ""
    line: int = 0
    column: int = 0
    """Where a jump leads, to the line. For a list or a search, a place where the name stands."""
    revision: str = ""
    """A jump with this leads to the top of the file in that commit."""
    name: str = ""
    """In a text that no other page knows, a list or a search has this, and not a position."""


class TokenStyle(Struct, frozen=True, eq=False, gc=False):
    """Tokens that look alike share one, so a renderer can key a cache by it."""

    colour: Style
    destination: Destination | None = None
    identity: int = 0
    """All the occurrences of one symbol in a file share this number."""
    is_definition: bool = False


class Code(Struct, frozen=True):
    """A range of a file. Its tokens are columns, in order and apart: a page has 20,000."""

    offset: int
    text: str
    starts: Sequence[int] = ()
    ends: Sequence[int] = ()
    """The first and the last token may reach beyond the text."""
    styles: Sequence[TokenStyle] = ()

    @property
    def end(self) -> int:
        return self.offset + len(self.text)


@dataclass(frozen=True)
class Annotation:
    """What is shown on and under one line."""

    location: Location
    offset: int
    """The offset at which the line starts."""
    findings: list[FileFinding]
    """The gravest first."""
    triggered_by: list[Location]
    """If the line is a check in LLVM's sources, the first finding that it raises in each file."""
    maybe_triggered_by: list[Location]
    """The same for the files whose findings fit another check as well."""


@dataclass(frozen=True)
class Chunk:
    """Whole lines of a listing, which the browser lays out only when they come into view."""

    first: int
    count: int
    code: Code
    is_pending: bool
    """Its tokens are left out, and can be asked for."""
    folded_lines: dict[int, tuple[Fold, ...]]
    """Any one of its folds hides a line."""
    folded_parts: list[tuple[int, int, Fold]]
    annotations: dict[int, Annotation]
    characters_cut: int
    """The number of characters that are left off the end of its last line."""

    @property
    def folds(self) -> list[Fold]:
        """Each of these hides all of it."""
        if len(self.folded_lines) < self.count or self.annotations:
            return []
        return sorted(set.intersection(*map(set, self.folded_lines.values())))


@dataclass(frozen=True)
class InShape:
    """What a line is to the match of a shape."""

    is_first: bool
    is_outermost: bool
    names: list[tuple[str, int, Range]]
    """Each has its place among the shape's names, and an operand that it stands for."""


@dataclass(frozen=True)
class Row:
    """A single line out of a file."""

    path: str
    version: str
    number: int
    extent: Range
    pieces: list[Code]
    """The whole line, or if it is long, the parts around the matches."""
    matches: list[Range]
    role: Role
    kind: Kind | None
    scope: str | None
    annotation: Annotation | None
    by_spelling: bool
    section: str | None
    """The pass, in a log."""
    in_shape: InShape | None = None

    @property
    def is_context(self) -> bool:
        return self.role is Role.TEXT and not self.matches

    @property
    def is_match(self) -> bool:
        return self.in_shape.is_outermost if self.in_shape else not self.is_context
