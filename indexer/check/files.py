"""Verifying files with no index.

A file is first read as its page would show it, which puts each fault on its line. But the page
forgives how a file was saved, and takes logs and bundles apart. So wherever LLVM has not yet
been given just what its own tools would get, it is given that too: see `verifier.as_saved`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from msgspec.structs import replace

from indexer.check.inputs import STANDARD_INPUT_NAME, Input
from indexer.errors import UserError
from indexer.model.findings import Finding, Severity, Stage, StatedVersion, Verification
from indexer.model.lines import Lines
from indexer.model.records import Analyzed
from indexer.processes.child import Failure
from indexer.processes.pool import LocalPool, usable_cores
from indexer.registry import IR
from indexer.stages.read import read_file
from indexer.verifier.as_saved import findings_as_saved
from indexer.verifier.choosing import Choice, choose_llvm
from indexer.verifier.hiding import Hiding
from indexer.verifier.reporting import CUT_SHORT
from indexer.verifier.stated import stated_version
from indexer.verifier.verify import Verifier

_EMPTY = "This is empty, so whatever was to write it has failed"


@dataclass(frozen=True)
class Reported:
    path: str
    finding: Finding
    """It is an error if it fails, unless only --strict makes it fail."""
    line_text: str
    """Unlike the finding's own text, it is whole."""
    fails: bool
    hides: str | None = None
    """If it fails, and other faults may hide behind it, a digest of the code in doubt."""
    is_excusable: bool = True
    """False where there is nothing to judge, which no baseline makes up for."""


@dataclass(frozen=True)
class _Job:
    file: Input
    llvm: Choice
    stated: int | None

    @property
    def path(self) -> str:
        """Names the job in the log."""
        return self.file.path

    @property
    def size(self) -> int:
        return len(self.file.content)


@dataclass(frozen=True)
class _CheckFile:
    is_strict: bool
    _verifiers: dict[tuple[Choice, int | None], Verifier] = field(default_factory=dict)

    def __call__(self, job: _Job) -> list[Reported]:
        file = job.file
        if message := _why_nothing_to_judge(file):
            error = Finding(Severity.ERROR, Stage.PARSE, message, message, job.llvm.version)
            error = replace(error, is_unjudged=True)
            return [Reported(file.path, error, "", fails=True, is_excusable=False)]
        verifier = self._verifier(job)
        read = read_file(file.path, file.content, verifier, language=IR)
        shown = Analyzed.of(read.text, read.analysis)
        findings = findings_as_saved(verifier, file.path, file.content, shown, read.findings)
        text = (read.text or file.content.decode(errors="replace")) if findings else ""
        lines = Lines(text)
        is_refused = any(each.fails or each.is_unjudged for each in findings)
        hiding = Hiding(shown, file.content)
        reported = []
        for finding in findings:
            is_cut = is_refused and finding.message == CUT_SHORT
            may_hide = is_cut or finding.fails or finding.is_unjudged
            is_strict_note = self.is_strict and finding.severity is Severity.NOTE
            fails = may_hide or is_strict_note
            hides = hiding.digest(finding) if may_hide else None
            line = text[slice(*lines.extent(finding.line))]
            severity = Severity.ERROR if may_hide else finding.severity
            graded = replace(finding, severity=severity)
            reported.append(Reported(file.path, graded, line, fails, hides))
        return reported

    def _verifier(self, job: _Job) -> Verifier:
        if (key := (job.llvm, job.stated)) not in self._verifiers:
            self._verifiers[key] = Verifier(*key)
        return self._verifiers[key]


def _why_nothing_to_judge(file: Input) -> str | None:
    if file.why_unread:
        return f"This got no verdict, since it is {file.why_unread}"
    is_empty = not file.content.strip() and file.path.endswith((STANDARD_INPUT_NAME, ".bc"))
    return _EMPTY if is_empty else None


class Checker:
    def __init__(self, llvm: str | None, *, strict: bool = False) -> None:
        """`llvm` is what --llvm takes. Without it, each file's tree may state its judge."""
        given = choose_llvm(llvm) if llvm else None
        self._judge_for = cache(lambda major: given or choose_llvm(None, major))
        self._stated_in = cache(stated_version)
        self._check_file = _CheckFile(strict)

    def verification(self, file: Input) -> Verification:
        """Which LLVM judges the file, and which its tree states."""
        return Verification(self._job(file).llvm.version, self._stated(file))

    def check(self, files: Iterable[Input]) -> Iterator[tuple[Input, list[Reported]]]:
        for job, reported in LocalPool(usable_cores()).map(self._check_file, map(self._job, files)):
            if isinstance(reported, Failure):
                raise UserError(f"cannot check {job.path}: {reported.reason}")
            yield job.file, reported

    def _job(self, file: Input) -> _Job:
        stated = self._stated(file)
        major = stated.major if stated else None
        return _Job(file, self._judge_for(major), major)

    def _stated(self, file: Input) -> StatedVersion | None:
        """The nearest statement above the file, or else the one that an index would go by."""
        above = self._stated_in(file.location.parent, looks_inside=False) if file.location else None
        return above or (self._stated_in(file.folder) if file.folder else None)
