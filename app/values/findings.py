"""Findings, and the checks in LLVM's sources that raise them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from app.values.places import Location, Page
from indexer.model.findings import Finding, Severity, Stage, Verification


@dataclass(frozen=True)
class FileFinding:
    path: str
    finding: Finding
    checks: Sequence[Location] = ()
    """Where LLVM's sources raise it, the likeliest first."""
    has_sure_check: bool = False
    """What LLVM printed fits the first check better than any other."""
    is_new: bool | None = None
    """None if there is nothing to compare with."""


@dataclass(frozen=True)
class FindingFilter:
    path: str = ""
    stage: Stage | None = None
    severity: Severity | None = None
    expected: bool | None = None
    message: str | None = None
    """The whole of it."""
    check: str | None = None
    """`PATH:LINE` of a check than which none is likelier to have raised it."""
    skew: bool | None = None
    new: bool | None = None
    folder: str = ""
    """Unlike `path`, whose place it takes, it leaves out the folders within."""


class Grouping(StrEnum):
    MESSAGE = "message"
    FOLDER = "folder"
    FILE = "file"


@dataclass(frozen=True)
class FindingRow:
    found: FileFinding
    effects: list[Finding]
    """If it is a wrong declaration, what LLVM says of its calls."""


@dataclass(frozen=True)
class FindingGroup:
    findings: list[Finding]
    rows: list[FindingRow]
    """Only those that are shown."""


@dataclass(frozen=True)
class Triage:
    findings: list[Finding]
    """All that pass the filter."""
    new: int
    busiest: list[tuple[str, int]]
    """The folders with the most findings that would fail a check, and their counts."""
    verifications: dict[str, Verification]
    """By project."""
    groups: list[FindingGroup]
    page: Page[object]
    """It counts groups, or rows if the filter picks one group or one check."""


@dataclass(frozen=True)
class UntriggeredCheck:
    location: Location
    function: str
    text: str
    maybe: int
    """The number of findings that fit it and another check equally well."""


@dataclass(frozen=True)
class CheckCoverage:
    project: str
    untriggered: list[UntriggeredCheck]
    total: int
    """The number of the verifier's checks, triggered or not."""
