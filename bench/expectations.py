"""Compares which errors LLXR calls expected with which tests lit passes."""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from bench.real_lit import passing
from indexer.check.files import Checker
from indexer.check.inputs import Input
from indexer.languages.lit.test import LitTest
from indexer.tree.sources import decode

TYPO = b"\ndefine i32 @with_a_typo() {\n  ret i32 %typo\n}\n"
BATCH = 200
_FILTERS = {"cat", "diff", "grep", "sed"}

Tests = dict[str, bytes]
"""By path."""


def runnable(paths: list[Path], tools: Path) -> Iterator[tuple[str, bytes]]:
    """Yields the tests that have `not` or `2>&1`, and run only LLVM's tools and a few filters."""
    programs = {each.name for each in tools.iterdir()} - {"lli", "bugpoint"} | _FILTERS
    for path in paths:
        content = path.read_bytes()
        if b"not " in content or b"2>&1" in content:
            commands = LitTest(decode(content) or "").commands
            is_lenient = any(c.is_negated or (("2>&", "1") in c.redirections) for c in commands)
            if is_lenient and all(command.program in programs for command in commands):
                yield str(path), content


def passed_by_lit(tests: Tests, tools: Path) -> Tests:
    """Each runs alone in a folder, under its own name."""
    with TemporaryDirectory() as scratch:
        places = {path: Path(str(number), Path(path).name) for number, path in enumerate(tests)}
        for path, place in places.items():
            (scratch / place).parent.mkdir()
            (scratch / place).write_bytes(tests[path])
        passed = passing(Path(scratch), tools)
    return {path: tests[path] for path, place in places.items() if str(place) in passed}


def outcomes(checker: Checker, tests: Tests) -> Iterator[tuple[str, str]]:
    for file, reported in checker.check(Input(*each) for each in tests.items()):
        has_errors = any(each.finding.is_error for each in reported)
        verdict = "expected" if has_errors else "no error"
        yield file.path, "fails" if any(each.fails for each in reported) else verdict


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path)
    parser.add_argument("--llvm", help="LLXR's judge")
    parser.add_argument("--tools", type=Path, default=Path("/usr/lib/llvm-15/bin"), help="lit's")
    parser.add_argument("--typos", type=int, metavar="N", help="append a typo to N passing tests")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    paths = sorted(options.tree.rglob("*.ll"))
    Random(options.seed).shuffle(paths)
    candidates, good = runnable(paths, options.tools), Tests()
    while len(good) < (options.typos or len(paths)) and (batch := dict(islice(candidates, BATCH))):
        good |= passed_by_lit(batch, options.tools)
    tests = good
    if options.typos:
        tests = {path: content + TYPO for path, content in islice(good.items(), options.typos)}
        good = passed_by_lit(tests, options.tools)
    pairs = Counter[tuple[str, str]]()
    for path, ours in outcomes(Checker(options.llvm), tests):
        theirs = "passes" if path in good else "fails"
        pairs[theirs, ours] += 1
        if (theirs == "fails") != (ours == "fails"):
            print(f"{path}: lit {theirs}, LLXR: {ours}", file=sys.stderr)
    for (theirs, ours), count in pairs.most_common():
        print(f"{count:6} tests: lit {theirs}, LLXR: {ours}")
    return any((theirs == "fails") != (ours == "fails") for theirs, ours in pairs)


if __name__ == "__main__":
    sys.exit(main())
