"""The way from Clang's builtin through an intrinsic and its nodes down to instructions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from app.values.code import Row
from app.values.places import Item, Location
from app.values.records import Piece
from app.values.symbols import ChainRef, SymbolRef
from indexer.model.records import Resolution


@dataclass(frozen=True)
class Some(Generic[Item]):
    """The start of a list."""

    items: Sequence[Item]
    total: int

    @property
    def rest(self) -> int:
        return self.total - len(self.items)


@dataclass(frozen=True)
class BuiltinRef:
    name: str
    location: Location
    resolution: Resolution
    """The intrinsic's record names it, or its case names the intrinsic, or it is a namesake."""


@dataclass(frozen=True)
class Need:
    predicate: Piece
    condition: str
    features: list[Piece]


@dataclass(frozen=True)
class Selecting:
    """The patterns that have the same predicates."""

    instructions: Some[Piece]
    needs: list[Need]
    patterns: Some[Location]


@dataclass(frozen=True)
class Stage:
    """What a back end, or the code that all share, does before selection."""

    lowering: Some[Row]
    node_records: list[SymbolRef]


@dataclass(frozen=True)
class TargetChain:
    name: str
    stage: Stage
    selecting: Some[Selecting]
    folding: Some[Selecting]
    """The patterns that have it below their roots."""
    becomes: list[tuple[ChainRef, Some[Selecting]]]
    """The back end's own nodes that it is lowered to, and what selects each."""
    tests: Some[Location]
    unread: int
    """How many of the back end's patterns could not be evaluated."""

    @property
    def is_empty(self) -> bool:
        return not any(
            e.total for e in (self.stage.lowering, self.selecting, self.folding, self.tests)
        )


@dataclass(frozen=True)
class Head:
    """What stands above the targets."""

    subject: ChainRef
    definitions: list[Row]
    builtins: list[BuiltinRef]
    sources: Sequence[ChainRef] = ()
    """The intrinsics and the generic nodes that become this node."""
    unfollowed: int = 0
    """How many of those intrinsics have not been asked for their builtins and tests."""
    nodes: Sequence[ChainRef] = ()
    on_the_way: Sequence[ChainRef] = ()
    """The lesser nodes of an intrinsic's cases, or the intrinsics of which it is such a node."""
    overloads: Sequence[tuple[SymbolRef, int]] = ()
    """Each overload, and the number of modules that declare it."""
    handlers: Sequence[Row] = ()


@dataclass(frozen=True)
class ChainPage:
    head: Head
    only: str
    """The name of the one target that is shown in full, or else empty."""
    shared: Stage
    targets: list[TargetChain]
    empty_targets: list[tuple[str, int]]
    """The name of each, and how many of its patterns could not be evaluated."""
    test_folders: list[tuple[str, int]]
    """Each folder, and the number of its files that declare an overload."""
    knows_patterns: bool
    is_cut: bool
    """Time ran out while the C++ was read."""

    @property
    def caveats(self) -> Sequence[str]:
        cut = "Time ran out while the C++ was read, so builtins, nodes and lowering may be missing."
        return [f"{cut} Asking again may find more."] if self.is_cut else []
