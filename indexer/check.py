"""Verifying files with no index."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from indexer import sources
from indexer.caching import cached
from indexer.errors import UserError
from indexer.findings import Finding, Severity, Stage, Verification
from indexer.languages.registry import IR, recognize
from indexer.lines import Lines
from indexer.processes.child import Failure
from indexer.processes.pool import LocalPool, usable_cores
from indexer.read import read_file, text_of
from indexer.tree.walk import LINK, walk
from indexer.verifier.choosing import Choice, choose_llvm
from indexer.verifier.reporting import CUT_SHORT
from indexer.verifier.stated import stated_version
from indexer.verifier.verify import Verifier

STANDARD_INPUT = Path("-")
STANDARD_INPUT_NAME = "<stdin>"
_EMPTY = "This is empty, so whatever was to write it has failed"


@dataclass(frozen=True)
class Input:
    path: str
    content: bytes
    folder: Path | None = None
    """The folder in which it was found. None if it was named itself."""

    @property
    def size(self) -> int:
        return len(self.content)


@dataclass(frozen=True)
class Reported:
    path: str
    finding: Finding
    line_text: str
    """Unlike the finding's own text, it is whole."""
    fails: bool
    """A file that was named fails also if it was not verified."""

    @property
    def may_hide_others(self) -> bool:
        """It counts as new, whatever a baseline holds."""
        return self.finding.message in (_EMPTY, CUT_SHORT)


@dataclass(frozen=True)
class _CheckFile:
    llvm: Choice
    stated: int | None
    is_strict: bool

    @cached
    def _verifier(self) -> Verifier:
        return Verifier(self.llvm, self.stated)

    def __call__(self, file: Input) -> list[Reported]:
        if not file.content.strip() and file.path.endswith((STANDARD_INPUT_NAME, ".bc")):
            note = Finding(Severity.NOTE, Stage.PARSE, _EMPTY, _EMPTY, self.llvm.version)
            return [Reported(file.path, replace(note, is_unjudged=True), "", fails=True)]
        read = read_file(file.path, file.content, self._verifier, language=IR)
        lines = Lines(read.text if read.findings else "")
        return [
            Reported(
                file.path,
                finding,
                read.text[slice(*lines.extent(finding.line))],
                self._fails(finding, is_named=not file.folder),
            )
            for finding in read.findings
        ]

    def _fails(self, finding: Finding, is_named: bool) -> bool:
        is_note = finding.severity is Severity.NOTE
        return finding.fails or (finding.is_unjudged and is_named) or (is_note and self.is_strict)


class Checker:
    def __init__(
        self, llvm: str | None, paths: Sequence[Path] = (), *, strict: bool = False
    ) -> None:
        """`llvm` is what --llvm takes. `paths` are asked which LLVM they are meant for."""
        choice = choose_llvm(llvm)
        places = dict.fromkeys((e, True) if e.is_dir() else (e.parent, False) for e in paths)
        found = (stated_version(folder, looks_inside=is_named) for folder, is_named in places)
        stated = next(filter(None, found), None)
        self._check_file = _CheckFile(choice, stated.major if stated else None, strict)
        self.verification = Verification(choice.version, stated)

    def check(self, files: Iterable[Input]) -> Iterator[tuple[Input, list[Reported]]]:
        for file, reported in LocalPool(usable_cores()).map(self._check_file, files):
            if isinstance(reported, Failure):
                raise UserError(f"cannot check {file.path}: {reported.reason}")
            yield file, reported


def read_inputs(paths: Iterable[Path], on_skip: Callable[[str, str], None]) -> Iterator[Input]:
    """A file that is named is taken for IR. In a folder, only `.ll` and `.bc` files are.

    `on_skip` is given the path and the reason of whatever may be IR, or hold some, and is not read.
    """
    for path in paths:
        name = sources.printable_name(str(path))
        if path == STANDARD_INPUT:
            yield Input(STANDARD_INPUT_NAME, sys.stdin.buffer.read() if sys.stdin else b"")
        elif path.is_dir():
            yield from _found_in(path, name, on_skip)
        else:
            yield Input(name, _read(name, path))


def _found_in(folder: Path, name: str, on_skip: Callable[[str, str], None]) -> Iterator[Input]:
    for entry in sorted(walk(folder), key=lambda entry: entry.path):
        shown = os.path.join(name, entry.path)
        may_be_ir = any(recognize(entry.path, text).is_verified for text in ("", None))
        if isinstance(entry, sources.Skip):
            is_linked_folder = entry.reason == LINK and (folder / entry.path).is_dir()
            if may_be_ir or entry.reason.startswith("unreadable") or is_linked_folder:
                on_skip(shown, entry.reason)
        elif may_be_ir:
            content = _read(shown, Path(entry.location))
            if recognize(shown, text_of(content) if content else None).is_verified:
                yield Input(shown, content, folder)


def _read(shown: str, location: Path) -> bytes:
    try:
        return location.read_bytes()
    except OSError as error:
        raise UserError(f"cannot read {shown}: {error.strerror}") from error
