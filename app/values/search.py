"""The results of a search."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from app.values.code import Row
from app.values.places import Location, Page
from app.values.symbols import ChainRef, SymbolRef
from indexer.model.records import Kind, Role

Shown = TypeVar("Shown")

HIDDEN_BY_CHECKS = (
    "A check with {{.*}}, or with lines left out, can hide a match, so there may be more."
)


@dataclass(frozen=True)
class Hint:
    text: str
    query: str | None = None
    """The query that is likely meant, or that is worth trying."""

    def __str__(self) -> str:
        return f"{self.text}: try {self.query}" if self.query else self.text


@dataclass(frozen=True)
class MatchedShape:
    inner: list[tuple[int, str]]
    """The number and the text of the line of each other instruction that has matched."""
    names: dict[str, str]
    """What each name stands for, as it is written."""


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    columns: list[tuple[int, int]]
    """The first column of each match, and the one after it."""
    role: Role
    kind: Kind | None
    """The kind of the symbol that gives the line its role."""
    scope: str | None
    by_spelling: bool
    """The line spells the qualified name, but is not known to use a symbol of that name."""
    section: str | None
    """The pass, in a log."""
    shape: MatchedShape | None


@dataclass(frozen=True)
class SearchHit(Generic[Shown]):
    """A file that matches."""

    path: str
    total: int
    """The number of its matching lines."""
    lines: list[Shown]
    is_ignored: bool
    """Git ignores the file."""


@dataclass(frozen=True)
class Results(Generic[Shown]):
    hits: list[SearchHit[Shown]]
    truncated: bool
    """A limit cut the search short. `next` goes on from there."""
    next: str | None
    hints: list[Hint] = field(default_factory=list)
    reads_checks: bool = False
    """Whether a shape was sought in CHECK lines."""

    @property
    def caveats(self) -> list[str]:
        goes_on = ": it goes on with the next page" if self.next else ", so some may be missing"
        cut = [f"The search was cut short{goes_on}."] if self.truncated else []
        return [*cut, HIDDEN_BY_CHECKS] if self.reads_checks else cut


@dataclass(frozen=True)
class FileCount:
    files: int
    is_exact: bool
    """Otherwise it is an upper bound."""


@dataclass(frozen=True)
class ShapeTotals:
    """Each count is of matches, and the largest come first."""

    matches: int
    folders: list[tuple[str, int]]
    types: list[tuple[str, int]]
    constants: dict[str, list[tuple[str, int]]]


@dataclass(frozen=True)
class Facets:
    files: int
    is_exact: bool
    """Otherwise all the counts are lower bounds."""
    languages: list[tuple[str, int]]
    folders: list[tuple[str, int]]
    """The children of the deepest folder that holds all the files."""
    shapes: ShapeTotals | None = None
    reads_checks: bool = False

    @property
    def caveats(self) -> list[str]:
        return [HIDDEN_BY_CHECKS] if self.reads_checks else []


@dataclass(frozen=True)
class SearchPage:
    results: Results[Row]
    facets: Facets
    symbols: list[SymbolRef]
    """The symbols of exactly the name that is sought."""
    chains: list[ChainRef] = field(default_factory=list)

    @property
    def caveats(self) -> Sequence[str]:
        return self.results.caveats


@dataclass(frozen=True)
class SuggestedName:
    name: str
    symbols: list[SymbolRef]
    more: int
    """The number of its symbols that had no room."""
    query: str
    """The search for all its definitions."""


@dataclass(frozen=True)
class Suggestions:
    names: list[SuggestedName]
    paths: list[str]


@dataclass(frozen=True)
class Matchers:
    """The C++ that probably looks for a shape."""

    expressions: Page[list[Row]]
    """The lines of each."""
    visitors: list[tuple[str, Location]]
    """The functions that are handed the shape's outermost instruction."""
    looser: list[tuple[str, int]]
    """If no expression has the shape, a query for each looser one that some have, and how many."""
