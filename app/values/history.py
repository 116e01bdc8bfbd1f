"""Commits, blame, and differences between two texts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto

from app.values.code import Code, Range
from app.values.files import Listing, OutlineEntry


@dataclass(frozen=True)
class Commit:
    hash: str
    author: str
    date: str
    """The author's, in ISO 8601."""
    summary: str
    body: str = ""
    parents: tuple[str, ...] = ()


@dataclass(frozen=True)
class LogEntry:
    commit: Commit
    paths: list[str]
    """In a file's log, its path in that commit. In a folder's, the files that changed."""
    is_deletion: bool = False
    """The commit deletes all those files."""


@dataclass(frozen=True)
class CommitSearch:
    """A commit must fit each field that is not empty."""

    message: str = ""
    author: str = ""
    """Both are substrings, in any case. As for git, the author is a name and an address."""
    code: str = ""
    """The commit changes how often a file has this text."""


ANY_COMMIT = CommitSearch()


@dataclass(frozen=True)
class Ref:
    name: str
    is_tag: bool
    hash: str
    date: str
    """That of its commit."""


@dataclass(frozen=True)
class Version:
    """A file at a revision, or as it is served."""

    path: str
    revision: str | None = None


@dataclass(frozen=True)
class BlameHunk:
    line: int
    lines: int
    commit: Commit | None
    """None for lines that are not committed."""
    line_then: int = 0
    """The number that its first line had in the commit."""
    path_then: str = ""
    """It is empty if the file was then where the project does not look."""


class Arrival(StrEnum):
    """Why a link does not lead to the very line that was asked for."""

    NEAR = auto()
    """The other version lacks the line."""
    NEW = auto()
    """The commit wrote the line."""
    FIRST = auto()
    """The commit made the file, so the link stays in it."""
    SHALLOW = auto()
    """The clone lacks what came before."""
    FROM_OUTSIDE = auto()
    """The line was in a file that the project does not show, so the link stays where it is."""


@dataclass(frozen=True)
class Landing:
    version: Version
    line: int
    arrival: Arrival | None = None


@dataclass(frozen=True)
class Provenance:
    """Where a served file stands in its checkout."""

    commit: str = ""
    differs: bool = False
    is_ignored: bool = False
    has_history: bool = False
    upstream: str | None = None
    """The file's address on a forge."""
    line_anchor: str = "L"
    """What precedes a line's number in an anchor there."""


@dataclass(frozen=True)
class OldFile:
    listing: Listing
    commit: Commit
    is_served: bool
    """The index has the file, perhaps under a later name."""
    has_commit_page: bool
    """The commit changes a file that the project shows."""
    outline: list[OutlineEntry]
    functions: list[tuple[int, int, str | None]]


@dataclass(frozen=True)
class OldEntry:
    path: str
    size: int | None
    """A folder has none."""

    @property
    def is_folder(self) -> bool:
        return self.size is None


@dataclass(frozen=True)
class OldFolder:
    path: str
    entries: list[OldEntry]
    """Folders come first."""
    commit: Commit
    is_served: bool
    has_commit_page: bool


@dataclass(frozen=True)
class DiffLine:
    number: int
    code: Code
    changed: list[Range] = field(default_factory=list)
    """The words that differ from the other side."""
    is_cut: bool = False
    notes: list[str] = field(default_factory=list)
    """What the changed words stand for, or that the line lacks its end."""
    file: tuple[str, str] | None = None
    """Its path and its version, where the lines of one side come from several files."""


@dataclass(frozen=True)
class DiffBlock:
    """Lines that are the same on both sides, or lines that replace others."""

    is_same: bool
    old: list[DiffLine]
    new: list[DiffLine]
    skipped: int = 0
    """The number of equal lines that are left out before it."""


@dataclass(frozen=True)
class Diff:
    old: Version | None
    new: Version | None
    """A side is None where the file is added or deleted."""
    blocks: list[DiffBlock] = field(default_factory=list)
    added: int = 0
    removed: int = 0
    problem: str | None = None
    """Why some or all of the difference is not shown."""
    versions: tuple[str, str] = ("", "")
    """Those of the two files, where their names have links and cards."""

    @property
    def path(self) -> str:
        return next(each.path for each in (self.new, self.old) if each)

    @property
    def caveats(self) -> Sequence[str]:
        return [f"{self.problem}."] if self.problem else []


@dataclass(frozen=True)
class CommitPage:
    project: str
    commit: Commit
    code: list[Diff]
    tests: list[Diff]
    upstream: str | None
    earlier: list[str]
    """For each parent, the latest commit up to it that has a page."""
    lacks_parents: bool
    """It is the first commit of a shallow clone."""
    not_shown: int
    """How many more files it changes, which the project leaves out."""

    @property
    def caveats(self) -> Sequence[str]:
        shallow = "This shallow clone lacks what came before, so every file seems added."
        return [shallow] if self.lacks_parents else []


@dataclass(frozen=True)
class FunctionDiff:
    name: str
    """It is empty for what lies outside the functions."""
    readable: str
    diff: Diff


@dataclass(frozen=True)
class ModuleDiff:
    functions: list[FunctionDiff]
    """Only those that differ."""
    same: int
    left_out: int
    """The number that were not compared, for lack of time or room."""

    @property
    def caveats(self) -> Sequence[str]:
        left_out = f"{self.left_out:,} of the functions could not be compared within the limits."
        return [left_out] if self.left_out else []
