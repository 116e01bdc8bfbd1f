"""Symbols, their uses, and what they are related to."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from app.values.code import Row
from app.values.places import Location, Page, SymbolId
from indexer.model.records import Kind, Resolution, Role

SITES_IN_SYMBOL = 50


@dataclass(frozen=True)
class SymbolRef:
    """As much of a symbol as a list shows."""

    id: SymbolId
    name: str
    qualified_name: str
    kind: Kind
    home: Location | None
    """Its best definition, or else its best declaration. A keyword has none."""


@dataclass(frozen=True)
class SymbolInfo(SymbolRef):
    language: str
    signature: str | None
    demangled: str | None
    unreferenced: bool
    definitions: list[Location]
    declarations: list[Location]
    """The first SITES_IN_SYMBOL of each."""
    definition_count: int
    declaration_count: int
    reference_count: int
    possible_count: int
    """The number of uses that only might mean it."""


@dataclass(frozen=True)
class SymbolFilter:
    kind: Kind | None = None
    language: str | None = None
    project: str | None = None

    def admits(self, kind: Kind, language: str) -> bool:
        return self.kind in (None, kind) and self.language in (None, language)


@dataclass(frozen=True)
class Resolved:
    resolution: Resolution
    symbols: list[SymbolInfo]
    """The likeliest first."""


@dataclass(frozen=True)
class Occurrence:
    location: Location
    role: Role
    scope: str | None
    text: str
    """The whole line."""
    resolution: Resolution
    length: int


@dataclass(frozen=True)
class Related:
    relation: str
    """Read as: what was asked about is `emitted_by` this."""
    location: Location
    is_folder: bool
    symbol: SymbolRef | None
    resolution: Resolution
    label: str
    """A few words on what is there."""


@dataclass(frozen=True)
class RelatedGroup:
    relation: str
    first: list[Related]
    has_more: bool


@dataclass(frozen=True)
class RelatedPage:
    symbol: SymbolRef | None
    rows: Page[Row]

    @property
    def caveats(self) -> Sequence[str]:
        return self.rows.caveats


@dataclass(frozen=True)
class Note:
    text: str = ""
    places: tuple[tuple[str, Location], ...] = ()
    """Names, each with its definition."""
    code: str = ""
    reference: str | None = None
    """An address in the language's manual."""
    graph: Location | None = None
    """A place in the function whose graph is offered."""
    symbols: tuple[tuple[str, str], ...] = ()
    """Names, each with its symbol's id."""
    fate: Location | None = None
    """The line of an instruction in a log."""
    query: str | None = None


@dataclass(frozen=True)
class ChainRef:
    """An intrinsic's name in IR, or a node's opcode. Each has a page."""

    project: str
    name: str
    is_node: bool


@dataclass(frozen=True)
class Hover:
    """All that is told of a name in its card, and at the top of its symbol's page."""

    resolution: Resolution
    symbol: SymbolInfo | None
    """The symbol that is meant, unless there is none or there are only candidates."""
    doc: str | None
    candidates: list[SymbolRef]
    definition_count: int
    """The number of definitions of all the candidates together."""
    debug_location: list[str]
    """The source location, and then each place where that was inlined."""
    notes: list[Note]
    related: list[RelatedGroup]
    chains: list[ChainRef]
    name_in_file: str = ""
    """The name at the position, with its sigil. `$w0` in MIR means the record `W0`."""


@dataclass
class TreeNode:
    symbol: SymbolRef
    signature: str | None
    is_guess: bool = False
    project: str = ""
    """It is set where that is not the project of the tree's root."""
    branch: "Branch | None" = None
    """Its children, or None if they have not been looked up."""
    is_in_instance: bool = False
    """Whether the override holds only in some instances of a mixin."""
    calls: list[Location] = field(default_factory=list)
    """If it is a file among callers, these are its calls that are in no function."""


@dataclass
class Branch:
    nodes: list[TreeNode] = field(default_factory=list)
    previous: str | None = None
    next: str | None = None
    """The cursors of the nodes before and after these."""
    called_bases: list[tuple[SymbolRef, int]] = field(default_factory=list)
    """Among callers, each method that the callee overrides, with the number of its calls."""
    possible_calls: int = 0
    """Among callers, the number of calls that only might mean the callee."""
    unrecorded: str | None = None
    """Among callers, the calls that no index has, in words."""


@dataclass(frozen=True)
class SymbolPage:
    about: Hover
    lists: dict[str, Page[Row]]
    """Any of "definitions", "declarations", "references" and "possible"."""
    trees: dict[str, Branch | None]
    """Each tree by its name. One that starts closed is None."""
    roles: dict[Role, int]
    """How many references have each, in the chosen project."""
    projects: dict[str, int]
    """For each project that has references, the number of those in the chosen role."""

    @property
    def caveats(self) -> Sequence[str]:
        return [caveat for each in self.lists.values() for caveat in each.caveats]


@dataclass(frozen=True)
class DefinitionsPage:
    name: str | None
    """The symbol's name, or None if no symbol is at the position."""
    rows: Page[Row]
    only_declared: list[SymbolRef]

    @property
    def caveats(self) -> Sequence[str]:
        return self.rows.caveats
