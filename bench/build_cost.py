"""The CPU time that --compile-commands adds, against `clang -fsyntax-only` on the same files."""

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from indexer.languages.cpp.compiled.database import read_database
from indexer.options.given import Options
from indexer.stages.pipeline import build_index


def cpu_seconds() -> float:
    """Of this process, and of its children that have ended."""
    return sum(os.times()[:4])


def syntax_only_cost(clang: str, database: Path) -> float:
    """With the flags that libclang gets, and so without warnings."""
    started = cpu_seconds()
    for command in read_database(database):
        words = [clang, *command.flags, "-w", "-fsyntax-only", command.file]
        subprocess.run(words, cwd=command.directory, capture_output=True, check=False)
    return cpu_seconds() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path)
    parser.add_argument("database", type=Path)
    parser.add_argument("--clang", default="clang", help="of the same version as libclang")
    parser.add_argument("--exclude", action="append", default=[])
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--db", type=Path, help="where to keep the index")
    given = parser.parse_args()
    costs: dict[str, float] = {}

    @contextmanager
    def timed(stage: str, total: int) -> Iterator[Callable[[int], None]]:
        started = cpu_seconds()
        yield lambda done: None
        costs[stage] = cpu_seconds() - started

    options = Options(
        jobs=given.jobs, excludes=given.exclude, verify=False, compile_commands=given.database
    )
    with tempfile.TemporaryDirectory() as folder:
        db = given.db or Path(folder, "index.db")
        report = build_index(given.source, db, options, timed).build
    assert report
    added, baseline = costs["Compiling"], syntax_only_cost(given.clang, given.database)
    for path, error in report.failures:
        print(f"failed: {path}: {error}")
    print(f"libclang {report.version} answered for {report.exact_files} files")
    print(f"added {added:.1f} s, -fsyntax-only {baseline:.1f} s, ratio {added / baseline:.2f}")


if __name__ == "__main__":
    main()
