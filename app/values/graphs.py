"""The control-flow graph of a function."""

from dataclasses import dataclass, field

from indexer.model.findings import Finding
from indexer.model.records import Style


@dataclass(frozen=True)
class GraphLine:
    """A block's label, or an instruction on one line and without comments."""

    line: int
    pieces: list[tuple[Style | None, str]]
    findings: list[Finding]


@dataclass(frozen=True)
class GraphBlock:
    label: GraphLine
    instructions: list[GraphLine]


@dataclass(frozen=True)
class Edge:
    """All the branches from one block to another."""

    source: int
    target: int
    label: str
    is_back: bool
    """It closes a cycle in a depth-first walk from the entry."""


@dataclass(frozen=True)
class ControlFlow:
    path: str
    line: int
    function: str
    """The function's name, with its sigil."""
    blocks: list[GraphBlock] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    labels_only: bool = False
    """The instructions are left out, since there are too many."""
    debug_calls: int = 0
    """How many calls of `llvm.dbg` intrinsics are left out."""
    problem: str | None = None
    """Why it has no blocks."""
