"""Plants faults at known lines of valid files, and counts the findings that land there."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random

from bench.faults import FAULTS, Fault
from indexer.model.findings import Finding, Placement, Severity, Stage
from indexer.stages.read import read_file
from indexer.tree.sources import decode
from indexer.verifier.choosing import choose_llvm
from indexer.verifier.verify import Verifier

REQUIRED_SHARE = 0.99
LARGE_BYTES = 50_000
COLUMNS = ("planted", "right", "exact, wrong", "large", "numbered", "debug info")


def findings_of(text: str, verifier: Verifier) -> list[Finding]:
    findings = read_file("planted.ll", text.encode(), verifier).findings
    return [finding for finding in findings if finding.severity is not Severity.NOTE]


def trials(
    fault: Fault, paths: list[Path], verifier: Verifier, random: Random
) -> Iterator[Counter[str]]:
    """One for each valid file in which LLVM notices the fault: dead code may hold anything."""
    for path in random.sample(paths, len(paths)):
        text = decode(path.read_bytes()) or ""
        planted = fault.plant(text, random)
        if not planted or findings_of(text, verifier):
            continue
        broken, line = planted
        findings = [each for each in findings_of(broken, verifier) if each.stage is not Stage.CRASH]
        if not findings:
            continue
        astray = [each for each in findings if each.line != line]
        for each in astray[:1]:
            found = f"{each.placement.label} at {each.line}: {each.message}"
            print(f"{path}:{line}: {fault.kind}: {found}", file=sys.stderr)
        facts = (
            True,
            not astray,
            any(each.placement is Placement.EXACT for each in astray),
            len(text) >= LARGE_BYTES,
            bool(re.search(r"^ +%\d+ = ", text, re.MULTILINE)),
            "!DICompileUnit(" in text,
        )
        yield Counter(column for column, holds in zip(COLUMNS, facts, strict=True) if holds)


def print_row(kind: str, counts: Counter[str]) -> None:
    share = counts["right"] / max(counts["planted"], 1)
    print(f"{kind:22}", *(f"{counts[column]:12}" for column in COLUMNS), f"{share:8.1%}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--llvm")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=20, help="faults of each kind")
    options = parser.parse_args()

    verifier = Verifier(choose_llvm(options.llvm))
    random = Random(options.seed)
    paths = sorted(path for path in options.tree.rglob("*.ll") if path.is_file())
    large = [path for path in paths if path.stat().st_size >= LARGE_BYTES]
    quotas = (large, options.each // 5), (paths, options.each - options.each // 5)
    print(
        f"{'LLVM ' + verifier.reporter.version:22}",
        *(f"{each:>12}" for each in COLUMNS),
        "   share",
    )
    total: Counter[str] = Counter()
    for fault in FAULTS:
        counts: Counter[str] = Counter()
        for pool, quota in quotas:
            for trial in islice(trials(fault, pool, verifier, random), quota):
                counts += trial
        print_row(fault.kind, counts)
        total += counts
    print_row("all", total)
    return total["exact, wrong"] > 0 or total["right"] < REQUIRED_SHARE * max(total["planted"], 1)


if __name__ == "__main__":
    sys.exit(main())
