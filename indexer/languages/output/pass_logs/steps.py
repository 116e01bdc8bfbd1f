"""The records of a timeline: the passes that ran on a function, and the dumps that show it anew.

The two are kept apart, since a dump may show the work of several passes, or of an earlier one.
"""

from dataclasses import dataclass, field
from enum import Enum, auto

from indexer.languages.output.pass_logs.banners import Banner
from indexer.languages.output.pass_logs.views import View

UNSEEN = "(passes that the log leaves out)"


class Doubt(Enum):
    """Why an answer is a guess."""

    START = auto()
    """The log does not show the function before this."""
    END = auto()
    """The log does not show the function after this."""
    GAP = auto()
    """Passes that the log leaves out have run since the last dump."""
    COVERAGE = auto()
    """The log may leave out passes, and does not say."""
    SHARED = auto()
    """The dump may also show what an earlier pass has done."""
    LOOKALIKE = auto()
    """An instruction cannot be told from another, or from a new one in its place."""
    INTERLEAVED = auto()
    NAMESAKES = auto()
    """Demangling has given several functions one name, as it does the forms of a destructor."""


@dataclass(eq=False)
class Step:
    banner: Banner
    name: str
    offset: int
    """It tells the step from the others, and is mostly the start of its banner."""
    view: View | None = None
    """The function as it was last shown, up to and with this pass."""
    changed: bool = False
    doubt: Doubt | None = None
    since: View | None = None
    """With the doubt GAP, the dump before."""
    is_deletion: bool = False
    size: int | None = None
    """The instructions in the view, if that shows the result of this pass."""


@dataclass(frozen=True, eq=False)
class Sighting:
    """A view that differs from what was known of the function."""

    view: View | None
    """It is None where the function is gone."""
    step: Step | None = None
    """The likeliest to have made the difference. The first sighting has none."""
    rivals: tuple[Step, ...] = ()
    """Earlier steps, whose work has not been shown, or not all of it."""
    doubt: Doubt | None = None
    since: View | None = None


@dataclass(eq=False)
class Compilation:
    """One life of a function. A build's log may have many of one name."""

    steps: list[Step] = field(default_factory=list)
    sightings: list[Sighting] = field(default_factory=list)
    knows_start: bool = True
    """What its first dump has was there from the start, as far as the log can tell."""
    knows_end: bool = True


@dataclass(frozen=True)
class Inlining:
    banner: Banner
    caller: str


@dataclass(frozen=True)
class Timeline:
    compilations: list[Compilation]
    inlinings: list[Inlining]

    @property
    def steps(self) -> list[Step]:
        return [step for each in self.compilations for step in each.steps]

    def compilation_with(self, view: View) -> Compilation | None:
        firsts = ((each.sightings[0].view, each) for each in reversed(self.compilations))
        return next((each for first, each in firsts if first and first.order <= view.order), None)
