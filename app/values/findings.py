"""Findings, and the checks in LLVM's sources that raise them."""

from dataclasses import dataclass

from app.values.places import Location, Page
from indexer.findings import Finding, Severity, Stage


@dataclass(frozen=True)
class FileFinding:
    path: str
    finding: Finding
    checks: list[Location]
    """Where LLVM's sources raise it, the likeliest first."""


@dataclass(frozen=True)
class FindingFilter:
    path: str = ""
    stage: Stage | None = None
    severity: Severity | None = None
    expected: bool | None = None
    message: str | None = None
    """The whole of it."""
    check: str | None = None
    """`PATH:LINE` of a check that could have raised it."""


@dataclass(frozen=True)
class FindingGroup:
    """Findings with one message and severity, all expected or all not."""

    count: int
    first: list[FileFinding]


@dataclass(frozen=True)
class GroupedFindings:
    findings: list[Finding]
    """All that pass the filter."""
    groups: list[FindingGroup]
    page: Page[object]
    """It counts groups, or findings if the filter picks one message or one check."""


@dataclass(frozen=True)
class UntriggeredCheck:
    location: Location
    function: str
    text: str


@dataclass(frozen=True)
class CheckCoverage:
    project: str
    untriggered: list[UntriggeredCheck]
    total: int
    """The number of the verifier's checks, triggered or not."""
