"""Measures how often an index resolves C++ names as libclang does."""

import argparse
import json
import sys
from collections import Counter
from pathlib import Path

from app.queries.catalog import Catalog
from bench.accuracy.grading import RIGHT_OVERLOAD_SET, RIGHT_SYMBOL, SURE_AND_WRONG, Grade, grade
from bench.accuracy.truth import FOLDERS, Oracle, Use
from indexer.errors import UserError

Graded = list[tuple[Use, Grade]]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.accuracy", description=__doc__)
    parser.add_argument("tree", type=Path, help=f"holds {' and '.join(FOLDERS)}")
    parser.add_argument("--db", type=Path, help="an index of the tree")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--files", type=int, default=16, help="how many files that compile")
    parser.add_argument("--uses", type=int, default=300, help="at most, from each file")
    parser.add_argument("--cache", type=Path, help="a folder that keeps libclang's answers")
    parser.add_argument(
        "--llvm", type=Path, default=Path("/usr/lib/llvm-19"), help="has the generated headers"
    )
    parser.add_argument(
        "--write-commands", type=Path, metavar="FILE", help="the sample's compile_commands.json"
    )
    parser.add_argument("--list-misses", action="store_true")
    options = parser.parse_args()
    if not (options.db or options.write_commands):
        parser.error("give --db, --write-commands or both")
    if min(options.files, options.uses) < 1:
        parser.error("--files and --uses must be positive")
    return options


def draw(oracle: Oracle, seed: int, files: int, count: int) -> dict[str, list[Use]]:
    sample: dict[str, list[Use]] = {}
    failed = 0
    for path, uses in oracle.sample(seed, count):
        if uses is None:
            failed += 1
            continue
        sample[path] = uses
        if len(sample) == files:
            break
    if not sample:
        raise UserError(f"no file compiles in {' or '.join(FOLDERS)} of {oracle.tree}")
    print(f"seed {seed}: {len(sample)} files, and {failed} passed over that do not compile")
    return sample


def write_commands(file: Path, oracle: Oracle, paths: list[str]) -> None:
    compiler = ["clang++", *oracle.arguments(), "-c"]
    entries = [
        {"directory": str(oracle.tree), "file": path, "arguments": [*compiler, path]}
        for path in paths
    ]
    file.write_text(json.dumps(entries, indent=1) + "\n")


def print_shares(graded: Graded) -> None:
    columns = [
        Counter(mark for _, mark in graded),
        Counter(mark for use, mark in graded if not use.is_local),
    ]

    def row(label: str, marks: tuple[Grade, ...]) -> None:
        shares = [sum(each[mark] for mark in marks) / max(each.total(), 1) for each in columns]
        print(f"{label:44}{shares[0]:8.2%}{shares[1]:16.2%}")

    print(f"\n{'':44}{'all':>8}{'without locals':>16}")
    print(f"{'uses':44}{columns[0].total():8}{columns[1].total():16}")
    row("right symbol", RIGHT_SYMBOL)
    row("right symbol or its overload set", RIGHT_OVERLOAD_SET)
    row("sure and wrong", SURE_AND_WRONG)
    print()
    for mark in Grade:
        row(mark.value, (mark,))


def print_misses(graded: Graded, one_by_one: bool) -> None:
    misses = [(use, mark) for use, mark in graded if mark not in RIGHT_OVERLOAD_SET]
    totals = Counter(use.kind for use, _ in graded)
    print("\nmisses by kind")
    for (kind, mark), count in Counter((use.kind, mark) for use, mark in misses).most_common():
        print(f"{count:5} of {totals[kind]:5} {kind:26}{mark.value}")
    for use, mark in misses if one_by_one else ():
        at, meant = use.at, use.declarations[0]
        print(f"{at.path}:{at.line}:{at.column}: {use.name}: {mark.value}", end="")
        print(f"; it is declared at {meant.path}:{meant.line}")


def main() -> None:
    options = parse_options()
    catalog = Catalog.open([options.db]) if options.db else None
    oracle = Oracle(options.tree.resolve(), options.llvm, options.cache)
    sample = draw(oracle, options.seed, options.files, options.uses)
    if options.write_commands:
        write_commands(options.write_commands, oracle, list(sample))
    if catalog:
        graded = [(use, grade(catalog, use)) for uses in sample.values() for use in uses]
        print_shares(graded)
        print_misses(graded, options.list_misses)


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(str(error))
