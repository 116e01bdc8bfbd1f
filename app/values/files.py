"""Projects, folders and files."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

from app.values.code import Annotation, Chunk
from indexer.languages.syntax import Fold
from indexer.model.findings import Finding, Verification
from indexer.model.records import Kind, Role, Style, Target

MAX_OUTLINE = 3000


@dataclass(frozen=True)
class ProjectInfo:
    name: str
    indexed: str
    """When, in ISO 8601."""
    file_count: int
    verification: Verification
    uses: list[str]
    missing: list[str]
    """Those of the used projects that are not served."""
    commit: str
    """It is empty if the tree is in no checkout."""
    differing: int
    """The number of files that differ from the commit."""


@dataclass(frozen=True)
class FileInfo:
    path: str
    version: str
    language: str
    size: int
    lines: int
    problem: str | None
    """Why it is only partly understood."""
    is_binary: bool
    folds: tuple[Fold, ...]
    has_control_flow: bool


@dataclass(frozen=True)
class FolderEntry:
    """The numbers of a folder are those of all the files under it."""

    path: str
    language: str | None
    """A folder has no language."""
    file_count: int
    size: int
    lines: int
    modified_ns: int
    findings: list[Finding]
    is_ignored: bool
    """Git ignores all of it."""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_folder(self) -> bool:
        return self.language is None


@dataclass(frozen=True)
class Folder:
    path: str
    entries: list[FolderEntry]
    """Folders come first."""


@dataclass(frozen=True)
class Readme:
    path: str
    text: str
    is_cut: bool


class OutlineEntry(Struct, frozen=True, gc=False):
    line: int
    name: str
    qualifier: str
    """What precedes the name in the qualified name."""
    sigil: str
    kind: Kind
    role: Role
    is_member: bool
    """It belongs to the last class above it, and nothing from outside that class is between."""
    owner: str = ""
    """The end of the qualifier, where that tells it from another entry of its name."""


class Definition(Struct, frozen=True, gc=False):
    name: str
    qualifier: str
    kind: Kind
    line: int
    column: int
    length: int
    text: str
    signature: str


class Token(Struct, frozen=True, gc=False):
    """A span as the analyzer recorded it."""

    line: int
    column: int
    text: str
    style: Style
    role: Role
    target: tuple[int, Target] | None
    """The target's number in the file, and the target."""


class Mark(Struct, frozen=True, gc=False):
    """A name, or a part of one, within a line."""

    line: int
    column: int
    length: int
    role: Role


class Region(Struct, frozen=True, gc=False):
    """Lines that an editor may fold."""

    first: int
    last: int
    function: str = ""
    """It is set if they are one."""
    is_comment: bool = False


@dataclass(frozen=True)
class Part:
    """The lines that share a page."""

    number: int
    """Parts count from 1, as lines do."""
    first: int
    last: int


@dataclass(frozen=True)
class Listing:
    file: FileInfo
    chunks: Iterator[Chunk]
    """Each is made when it is reached, so that a long page can be streamed."""


@dataclass(frozen=True)
class FilePage:
    listing: Listing
    part: Part
    parts: list[Part]
    findings: list[Finding]
    first_annotation: Annotation | None
    """The annotation of line 1. A file that could not be read has no lines, but findings there."""
    outline: list[OutlineEntry]
    functions: list[tuple[int, int, str | None]]
    """The first line, the last line and the name of each."""
    has_source: bool
    """Its debug info names a file of the tree."""
    is_log: bool
    is_valid_module: bool
    """It is one module, against which LLVM has said nothing."""
    awaits_verdict: bool
    """LLVM has yet to verify it."""
    may_have_unlisted_logs: bool
    """It is a paste from before Optimize noted which paste each log is made from."""


class Origin(NamedTuple):
    name: str
    line: int
    path: str | None
    """It is None if the tree lacks the file, or that line of it."""


@dataclass(frozen=True)
class Beside:
    """A module, and one of the sources that its code comes from."""

    module: Listing
    part: Part
    """The lines of the module that are listed."""
    source: Listing
    is_guess: bool
    """Only the source's name matches."""
    sources: list[str]
    """The paths of all of them, the one that gave the most code first."""
    compiled: dict[int, list[int]]
    """For each line of the source, the module's lines, in any part."""
    origins: dict[int, Origin]
    """For the part's lines that were written in another file, where that was."""
