"""What LLVM has to say about a file. As in `model`, the numbers and the field order are stored."""

from enum import auto

from msgspec import Struct

from indexer.model import Labelled


class Severity(Labelled):
    ERROR = auto()
    """`llvm-as` would fail."""
    WARNING = auto()
    """It would only warn, or LLVM crashed and gave no verdict."""
    NOTE = auto()


class Stage(Labelled):
    PARSE = auto()
    VERIFY = auto()
    CRASH = auto()


class Placement(Labelled):
    EXACT = auto()
    FUNCTION = auto()
    MODULE = auto()


class Finding(Struct, frozen=True, array_like=True):
    severity: Severity
    stage: Stage
    message: str
    detail: str
    """LLVM's full text."""
    llvm_version: str
    placement: Placement = Placement.MODULE
    line: int = 1
    column: int = 1
    length: int = 0
    """The length of the part of the line to underline."""
    related: tuple[tuple[int, int], ...] = ()
    """The line and column of each other place in the file that the message is about."""
    expected_by: int | None = None
    """The CHECK or RUN line that expects it."""
    hint: str | None = None

    @property
    def expected(self) -> bool:
        return self.expected_by is not None


class VerifierCheck(Struct, frozen=True):
    """A place in LLVM's sources that holds a message."""

    path: str
    line: int
    column: int
    function: str
    text: str
    """The message, with "…" for each part that is computed."""
    in_verifier: bool
    messages: list[str]
    """The messages, among the tree's findings, that it could have raised."""
