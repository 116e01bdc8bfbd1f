"""What LLVM has to say about a file. As in `model`, the numbers and the field order are stored."""

from enum import auto

from msgspec import Struct

from indexer.model.baseline import Identity
from indexer.model.records import Labelled

MAX_TEXT = 1000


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
    """It is set where the IR may be written for another LLVM."""
    is_unjudged: bool = False
    """It is a note that says why the module was not given to LLVM."""
    text: str | None = None
    """Its line, cut at MAX_TEXT. Format 1 did not record it."""
    scope: str | None = None
    """The function that it is in."""
    intrinsics: tuple[str, ...] = ()
    """Those that are named where it is placed."""
    calls: tuple[int, ...] = ()
    """If it is on a declaration, the lines that call that."""

    @property
    def expected(self) -> bool:
        return self.expected_by is not None

    @property
    def is_error(self) -> bool:
        return self.severity is Severity.ERROR

    @property
    def is_from_llvm(self) -> bool:
        """Its message is LLVM's own, and not a remark of LLXR's."""
        return self.severity is not Severity.NOTE and self.stage is not Stage.CRASH

    @property
    def fails(self) -> bool:
        """It is an error that no test expects, or a crash that left no verdict."""
        is_crash = self.stage is Stage.CRASH and self.severity is not Severity.NOTE
        return is_crash or (self.is_error and not self.expected)

    @property
    def identity(self) -> Identity:
        return Identity(self.expected, self.severity.label, self.message, self.text, self.scope)


class StatedVersion(Struct, frozen=True):
    """A tree says which LLVM it is, or is built with."""

    major: int
    file: str


class Verification(Struct, frozen=True):
    """What holds for all the findings of an index."""

    judge: str = ""
    """LLVM's version. It is empty if nothing was verified, and in format 1."""
    stated: StatedVersion | None = None
    compared_with: str = ""
    """When the index before this one was written, if there was one with findings to compare."""
    new: dict[str, list[int]] = {}
    """For each path, the places in its list of findings of those that the index before lacked."""

    @property
    def mismatch(self) -> str | None:
        """A remark, if the tree is meant for another LLVM than its judge."""
        if not (self.judge and self.stated) or self.judge.split(".")[0] == str(self.stated.major):
            return None
        return (
            f"LLVM {self.judge} judged, but {self.stated.file} states LLVM {self.stated.major},"
            " which judges if it is installed and --llvm names no other"
        )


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
    prints_values: bool | None = None
    """Whether the verifier prints IR after the message. None if that is not known."""
    intrinsics: list[str] = []
    """The enumerators in the `case Intrinsic::` labels that it stands under."""
    project: str = ""
    """It is set if the check is in a project that this one uses."""
