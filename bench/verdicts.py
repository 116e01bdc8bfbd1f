"""Compares the findings of each file with what `llvm-as` says of it."""

import argparse
import re
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from enum import Enum
from pathlib import Path

from indexer.check.files import Checker
from indexer.check.inputs import Input, read_inputs
from indexer.model.findings import Finding, Severity

_EDITING_RUN = re.compile(rb"\bRUN:(?=.*\b(?:sed|cat)\b)")


class Outcome(Enum):
    ACCEPTS = "accepts"
    WARNS = "warns"
    REJECTS = "rejects"


def of_findings(findings: list[Finding]) -> Outcome:
    """Notes are LLXR's own remarks, and no verdict."""
    severities = {finding.severity for finding in findings}
    if Severity.ERROR in severities:
        return Outcome.REJECTS
    return Outcome.WARNS if Severity.WARNING in severities else Outcome.ACCEPTS


def unedited(file: Input) -> Input:
    """`llvm-as` gets the file as it is written, so LLXR must not apply its test's edits."""
    return replace(file, content=_EDITING_RUN.sub(b"OFF:", file.content))


def of_assembler(program: str, path: str) -> Outcome:
    ran = subprocess.run([program, path, "-o", "/dev/null"], capture_output=True, check=False)
    if ran.returncode:
        return Outcome.REJECTS
    return Outcome.WARNS if ran.stderr else Outcome.ACCEPTS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", type=Path, nargs="+")
    parser.add_argument("--llvm")
    parser.add_argument(
        "--errors-only", action="store_true", help="ask llvm-as only about files with errors"
    )
    options = parser.parse_args()

    checker = Checker(options.llvm)
    files = (file for file in read_inputs(options.trees, (), print) if file.path.endswith(".ll"))
    pairs: Counter[tuple[Outcome, Outcome]] = Counter()
    for file, reported in checker.check(map(unedited, files)):
        ours = of_findings([each.finding for each in reported])
        if options.errors_only and ours is not Outcome.REJECTS:
            continue
        program = f"llvm-as-{checker.verification(file).judge.partition('.')[0]}"
        theirs = of_assembler(program, file.path)
        pairs[ours, theirs] += 1
        if ours is not theirs:
            print(f"{file.path}: LLXR {ours.value}, {program} {theirs.value}", file=sys.stderr)
    for (ours, theirs), count in pairs.most_common():
        print(f"{count:6} files: LLXR {ours.value}, llvm-as {theirs.value}")
    return any(ours is not theirs for ours, theirs in pairs)


if __name__ == "__main__":
    sys.exit(main())
