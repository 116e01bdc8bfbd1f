"""What a language can tell about an analyzed file when it is asked. None of this is stored."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from operator import attrgetter

from msgspec import Struct

from indexer.caching import cached
from indexer.model.records import Analyzed, Scope, Spans, Target


class Fold(StrEnum):
    """A sort of text that a reader may hide."""

    DEBUG = auto()
    METADATA = auto()
    CHECKS = auto()
    REPEATS = auto()


class Foldable(Struct, frozen=True, gc=False):
    """A range that is hidden when any one of its folds is switched on."""

    start: int
    end: int
    folds: tuple[Fold, ...]


class NamedRange(Struct, frozen=True, gc=False):
    """Something that a file asks for by name, such as a pass or a triple, and where it does."""

    name: str
    start: int
    end: int
    name_start: int


@dataclass(frozen=True)
class EmbeddedSymbol:
    """A local symbol of the embedded language, such as a variable of FileCheck's."""

    target: Target
    id: str
    """Hexadecimal, and unique in its file."""
    signature: str


@dataclass(frozen=True)
class Embedded:
    """Another language inside a file's comments."""

    spans: Spans
    """They may point to the file's targets, and to `symbols`, which are numbered after those."""
    symbols: Sequence[EmbeddedSymbol]


class Usage(StrEnum):
    """How quoted code uses a name."""

    QUALIFIED = auto()
    MEMBER = auto()
    CALL = auto()
    TYPE = auto()
    CALLBACK = auto()
    """The name is all of its string, so it may be no code at all."""


class QuotedName(Struct, frozen=True, gc=False):
    """A name in a string, of the language that the file's `generates`."""

    start: int
    end: int
    name: str
    usage: Usage
    owner: str
    """Its qualifier as written, or else a part of the name of its likely class, or empty."""


@dataclass(frozen=True)
class BasicBlock:
    name: str
    start: int
    instructions: list[tuple[int, int]]
    """The start and end of each."""
    successors: list[tuple[int, str]]
    """The index of each block that it may branch to, and when it does, as in "true"."""
    debug_calls: frozenset[int] = frozenset()
    """The starts of the instructions that only carry debug info."""


@dataclass(frozen=True)
class Explanation:
    text: str
    reference: str
    """The address of its section in the language's manual."""
    is_other_sense: bool = False
    """The word is only spelled like the symbol that it is indexed as."""


class Section(Struct, frozen=True, gc=False):
    """A part of a file under a banner. It runs up to the next one."""

    start: int
    title: str
    subject: str
    is_new: bool
    """It has some text, which no earlier section has."""


class Syntax:
    """It answers about one file. A language's subclass overrides what the language offers."""

    FOLDS: tuple[Fold, ...] = ()
    HAS_CONTROL_FLOW = False
    HAS_SECTIONS = False
    QUOTES_CODE = False

    def __init__(self, file: Analyzed) -> None:
        self.file = file

    def for_records(self, file: Analyzed) -> "Syntax":
        """Takes other records of the same text."""
        return type(self)(file)

    @cached
    def sections(self) -> Sequence[Section]:
        return ()

    def section_at(self, offset: int) -> Section | None:
        place = bisect_right(self.sections, offset, key=attrgetter("start"))
        return self.sections[place - 1] if place else None

    def embedded(self) -> Embedded | None:
        return None

    def quoted_names(self, start: int, end: int) -> Iterator[QuotedName]:
        """Yields, in order, those that reach into the range."""
        return iter(())

    def foldable_lines(self, start: int, end: int) -> Iterator[Foldable]:
        """Yields what hides all the lines that it touches. Some may lie outside the range."""
        return iter(())

    def foldable_parts(self, start: int, end: int) -> Iterator[Foldable]:
        """Yields, in order, what hides only a part of a line. Some may lie outside the range."""
        return iter(())

    def basic_blocks(self, function: Scope) -> list[BasicBlock]:
        """The entry comes first."""
        return []

    @property
    def can_rename(self) -> bool:
        return False

    def renaming(self, target: int, name: str) -> list[tuple[int, int, str]]:
        """Gives each range to replace, with its new text. A name that won't do is a UserError."""
        return []

    def macro_use_end(self, start: int) -> int:
        """Takes the start of a macro's name, and gives the end of its arguments."""
        return start

    def own_macros(self, offset: int) -> dict[str, range]:
        """Gives the extent of each of the file's definitions that holds at the offset."""
        return {}

    def expansion(self, start: int, definition_of: Callable[[str], str | None]) -> str | None:
        """Expands the use of a macro, given the text that defines each. None means too large."""
        return None

    @staticmethod
    def explain(keyword: str, before: str) -> Explanation | None:
        return None

    @staticmethod
    def unrecorded_uses(function: str, is_constructor: bool) -> str | None:
        """Says, in words, how a function of this name can be used without its name."""
        return None
