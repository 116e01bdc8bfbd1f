"""What the passes of a log did to a function, or to one instruction."""

from dataclasses import dataclass

from app.values.history import Diff
from app.values.places import Location
from indexer.model.findings import Finding
from indexer.model.records import Resolution


@dataclass(frozen=True)
class Step:
    name: str
    path: str
    """In a folder of dumps, each has its own file."""
    line: int
    """That of its banner."""
    changed: bool = False
    doubt: str | None = None
    """Why the log does not show for sure whether this pass has changed the function."""
    since: Location | None = None
    """The dump before, where passes that the log leaves out have run between the two."""
    is_first: bool = False
    """The log does not show the function before it."""
    is_deletion: bool = False
    has_crashed: bool = False
    size: int | None = None
    """The instructions after it, if the log shows them."""
    is_loop: bool = False
    """It shows only a loop, and its size is that of the loop."""

    @property
    def is_guess(self) -> bool:
        return self.doubt is not None


@dataclass(frozen=True)
class Event:
    step: Step
    at: Location
    """A line that shows the instruction after the step, or before one that removed it."""
    between: tuple[Location, Location] | None = None
    """Two dumps. Any pass between them may have done it, and the log leaves some out."""


@dataclass(frozen=True)
class Fate:
    function: str
    instruction: str
    created: Event | None
    changed: list[Event]
    removed: Event | None
    resolution: Resolution
    caveats: list[str]


@dataclass(frozen=True)
class LoggedFunction:
    name: str
    readable: str


@dataclass(frozen=True)
class LoggedFunctions:
    path: str
    """That of the log, which is a folder if the file that was asked about is one of its dumps."""
    items: list[LoggedFunction]
    caveats: list[str]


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
    is_optnone: bool
    title: str | None
    """The LLVM and the target with which Optimize has made the log."""
    caveats: list[str]
