"""What the passes of a log did to a function, or to one instruction."""

from dataclasses import dataclass

from app.values.history import Diff
from app.values.places import Location
from indexer.model.findings import Finding
from indexer.model.records import Resolution


@dataclass(frozen=True)
class Step:
    name: str
    line: int
    """That of its banner."""
    changed: bool
    is_guess: bool
    """The log does not show for sure whether this pass is the one that changed the function."""
    is_deletion: bool
    size: int | None
    """The instructions after it, if the log shows them."""
    is_loop: bool
    """It shows only a loop, and its size is that of the loop."""


@dataclass(frozen=True)
class Event:
    step: Step
    line: int
    """A line that shows the instruction after the step, or before one that removed it."""


@dataclass(frozen=True)
class Fate:
    function: str
    instruction: str
    created: Event | None
    changed: list[Event]
    removed: Event | None
    resolution: Resolution


@dataclass(frozen=True)
class LoggedFunction:
    name: str
    readable: str


@dataclass(frozen=True)
class TimelinePage:
    function: LoggedFunction
    steps: list[Step]
    chosen: Step | None
    """It is None if the log shows the function, but no pass that ran on it."""
    diff: Diff | None
    pass_source: Location | None
    inlinings: list[tuple[Step, LoggedFunction]]
    """Each with the caller."""
    fate: Fate | None
    fault: Finding | None
    """What is said of the first dump that LLVM rejects."""
    problem: str | None
    """Why the log is only partly understood."""
    is_optnone: bool
