"""`llxr check`: verifies files, reports what LLVM says, and decides whether that fails.

It knows no index, and leaves LLVM to `indexer.check`.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from os.path import abspath
from pathlib import Path

from app import models
from app.commands.check.baseline import Baseline
from app.commands.check.sarif import cut_notice, sarif_log
from app.commands.check.text import diagnostic
from app.commands.terminal import complain, say
from app.rendering.prose import counted, tally
from app.values.findings import FileFinding
from indexer.check.files import Checker, Reported
from indexer.check.inputs import STANDARD_INPUT, read_inputs


@dataclass
class _Outcome:
    files: int = 0
    found: list[tuple[Reported, bool | None]] = field(default_factory=list)
    """Each finding, and whether it is new. That is None without a baseline."""
    checked_folders: set[Path | None] = field(default_factory=set)
    judges: set[str] = field(default_factory=set)
    mismatches: set[str | None] = field(default_factory=set)


def run(
    paths: list[Path],
    llvm: str | None,
    format: str,
    baseline: Path | None,
    *,
    expected: bool,
    strict: bool,
    excludes: Sequence[str] = (),
) -> int:
    """Without `expected`, what tests expect is counted but not listed."""
    known = Baseline.read(baseline) if baseline else None
    checker, outcome = Checker(llvm, strict=strict), _Outcome()
    seen = set()
    files = read_inputs(dict.fromkeys(paths), excludes, complain)
    for file, reported in checker.check(files):
        outcome.checked_folders.add(file.folder)
        verification = checker.verification(file)
        outcome.judges.add(verification.judge)
        outcome.mismatches.add(verification.mismatch)
        if (key := (abspath(file.path), tuple(each.finding for each in reported))) in seen:
            continue
        seen.add(key)
        found = list(known.compare(reported) if known else ((each, None) for each in reported))
        outcome.files += 1
        outcome.found += found
        for each, is_new in found if format == "text" else ():
            if is_new is not False and (expected or not each.finding.expected):
                for line in diagnostic(each):
                    say(line)
    listed = [pair for pair in outcome.found if expected or not pair[0].finding.expected]
    if format == "text":
        complain(_summary(outcome, has_baseline=bool(known)))
    else:
        print(json.dumps(sarif_log(listed) if format == "sarif" else _json(listed), indent=1))
    if format == "sarif" and (cut := cut_notice(len(listed))):
        complain(cut)
    for mismatch in sorted(filter(None, outcome.mismatches)):
        complain(mismatch)
    return _explain_failure(paths, outcome, known)


def _summary(outcome: _Outcome, has_baseline: bool) -> str:
    if not outcome.files:
        return "no file was checked"
    judges = " and ".join(sorted(outcome.judges))
    verdict = tally(each.finding for each, _ in outcome.found) or "clean"
    if has_baseline:
        new = tally(each.finding for each, is_new in outcome.found if is_new)
        verdict += f"; new since the baseline: {new or 'nothing'}"
    return f"LLVM {judges} on {counted(outcome.files, 'file')}: {verdict}"


def _explain_failure(paths: Sequence[Path], outcome: _Outcome, known: Baseline | None) -> bool:
    """Tells whether the check fails, and says why where no error shows it."""
    failing = [each for each, is_new in outcome.found if each.fails and is_new is not False]
    for each in failing:
        if not each.finding.is_error:
            complain(f"{each.path} fails: {each.finding.message}")
        if known and (why := known.why_not_excused(each)):
            complain(f"{each.path}:{each.finding.line}: {why}")
    folders = (each for each in paths if each != STANDARD_INPUT and each.is_dir())
    unchecked = [each for each in folders if each not in outcome.checked_folders]
    for folder in unchecked:
        complain(
            f"nothing was checked in {folder}: it holds no .ll or .bc file that is not excluded"
        )
    return bool(failing or unchecked)


def _json(found: Sequence[tuple[Reported, bool | None]]) -> object:
    values = (FileFinding(each.path, each.finding, is_new=is_new) for each, is_new in found)
    findings = list(map(models.Finding.of_file, values))
    report = models.Findings(
        total=len(found), findings=findings, next=None, pending=[]
    ).model_dump()
    for written, (each, _) in zip(report["findings"], found, strict=True):
        written["hides"] = each.hides
    return report
