"""Verifying files with no index."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from indexer import sources
from indexer.caching import cached
from indexer.errors import UserError
from indexer.findings import Finding
from indexer.languages.registry import IR, recognize
from indexer.lines import Lines
from indexer.processes.child import Failure
from indexer.processes.pool import LocalPool, usable_cores
from indexer.read import read_file, text_of
from indexer.verifier.llvm import Choice, choose_llvm
from indexer.verifier.verify import Verifier


@dataclass(frozen=True)
class Input:
    path: str
    content: bytes

    @property
    def size(self) -> int:
        return len(self.content)


@dataclass(frozen=True)
class Reported:
    path: str
    finding: Finding
    line_text: str


@dataclass(frozen=True)
class _CheckFile:
    llvm: Choice

    @cached
    def _verifier(self) -> Verifier:
        return Verifier(self.llvm)

    def __call__(self, file: Input) -> list[Reported]:
        read = read_file(file.path, file.content, self._verifier, language=IR)
        lines = Lines(read.text if read.findings else "")
        return [
            Reported(file.path, finding, read.text[slice(*lines.extent(finding.line))])
            for finding in read.findings
        ]


class Checker:
    def __init__(self, llvm: str | None) -> None:
        """`llvm` is what --llvm takes."""
        self._llvm = choose_llvm(llvm)
        self.llvm_version = self._llvm.version

    def check(self, files: Iterable[Input]) -> Iterator[tuple[Input, list[Reported]]]:
        for file, reported in LocalPool(usable_cores()).map(_CheckFile(self._llvm), files):
            if isinstance(reported, Failure):
                raise UserError(f"cannot check {file.path}: {reported.reason}")
            yield file, reported


def read_inputs(paths: Iterable[Path], on_skip: Callable[[str, str], None]) -> Iterator[Input]:
    """A file that is named is taken for IR. In a folder, only `.ll` and `.bc` files are.

    `on_skip` is given the path and the reason of whatever may be IR, or hold some, and is not read.
    """
    for path in paths:
        if not path.is_dir():
            yield _read(sources.printable_name(str(path)), path)
            continue
        for entry in sorted(sources.walk(path), key=lambda entry: entry.path):
            shown = os.path.join(sources.printable_name(str(path)), entry.path)
            may_be_ir = any(recognize(entry.path, text).is_verified for text in ("", None))
            if isinstance(entry, sources.Skip):
                if may_be_ir or entry.reason.startswith("unreadable"):
                    on_skip(shown, entry.reason)
            elif may_be_ir:
                file = _read(shown, Path(entry.location))
                if recognize(file.path, text_of(file.content)).is_verified:
                    yield file


def _read(shown: str, location: Path) -> Input:
    try:
        return Input(shown, location.read_bytes())
    except OSError as error:
        raise UserError(f"cannot read {shown}: {error.strerror}") from error
