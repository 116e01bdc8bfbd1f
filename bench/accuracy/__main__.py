"""Measures how often an index resolves C++ names as libclang does."""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from app.queries.workspace.catalog import Catalog
from bench.accuracy.grading import RIGHT_OVERLOAD_SET, RIGHT_SYMBOL, SURE_AND_WRONG, Grade, grade
from bench.accuracy.truth import FOLDERS, Oracle
from bench.accuracy.uses import Maker, Use
from indexer.errors import UserError

Graded = list[tuple[Use, Grade]]
Sample = dict[str, tuple[Oracle, list[Use]]]
"""For each path, what compiled it, and its uses in random order."""

COLUMNS: dict[str, Callable[[Use], bool]] = {
    "all": lambda _: True,
    "without locals": lambda use: not use.is_local,
    "macro-made": lambda use: use.maker is Maker.MACRO,
    "TableGen-made": lambda use: use.maker is Maker.TABLEGEN,
}


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.accuracy", description=__doc__)
    parser.add_argument("tree", type=Path, help=f"holds {' and '.join(FOLDERS)}")
    parser.add_argument("--db", type=Path, help="an index of the tree")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--files", type=int, default=16, help="how many files that compile")
    parser.add_argument(
        "--back-ends", nargs="*", default=["X86"], metavar="NAME", help="folders of llvm/lib/Target"
    )
    parser.add_argument("--back-end-files", type=int, default=4, help="how many more, from each")
    parser.add_argument("--uses", type=int, default=300, help="at most, from each file")
    parser.add_argument(
        "--made",
        type=int,
        nargs="?",
        const=60,
        metavar="USES",
        help="draw only names that macros or TableGen make: of each, at most 60 uses from a file",
    )
    parser.add_argument(
        "--unnamed", action="store_true", help="draw uses of operators and constructors, not names"
    )
    parser.add_argument(
        "--cache", type=Path, help="a folder that keeps libclang's answers and generated headers"
    )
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
    counts = options.files, options.back_end_files, options.uses, options.made
    if any(count is not None and count < 1 for count in counts):
        parser.error("--files, --back-end-files, --uses and --made must be positive")
    return options


def draw(oracle: Oracle, seed: int, files: int) -> Sample:
    sample: Sample = {}
    failed = 0
    for path, uses in oracle.sample(seed):
        if uses is None:
            failed += 1
            continue
        sample[path] = oracle, uses
        if len(sample) == files:
            break
    where = " and ".join(oracle.folders)
    print(
        f"seed {seed}, {where}: {len(sample)} files, and {failed} passed over that do not compile"
    )
    return sample


def chosen_uses(uses: list[Use], options: argparse.Namespace) -> list[Use]:
    if not options.made:
        return uses[: options.uses]
    by_maker = ([use for use in uses if use.maker is by] for by in (Maker.MACRO, Maker.TABLEGEN))
    return [use for made in by_maker for use in made[: options.made]]


def write_commands(file: Path, sample: Sample) -> None:
    entries = [
        {
            "directory": str(oracle.tree),
            "file": path,
            "arguments": ["clang++", *oracle.arguments(), "-c", path],
        }
        for path, (oracle, _) in sample.items()
    ]
    file.write_text(json.dumps(entries, indent=1) + "\n")


def print_shares(graded: Graded) -> None:
    columns = [Counter(mark for use, mark in graded if has(use)) for has in COLUMNS.values()]

    def row(label: str, cells: list[str]) -> None:
        print(f"{label:44}{''.join(f'{cell:>16}' for cell in cells)}")

    def shares(marks: tuple[Grade, ...]) -> list[str]:
        return [f"{sum(c[m] for m in marks) / c.total():.2%}" if c else "-" for c in columns]

    print()
    row("", list(COLUMNS))
    row("uses", [str(each.total()) for each in columns])
    row("right symbol", shares(RIGHT_SYMBOL))
    row("right symbol or its overload set", shares(RIGHT_OVERLOAD_SET))
    row("sure and wrong", shares(SURE_AND_WRONG))
    print()
    for mark in Grade:
        row(mark.value, shares((mark,)))


def print_misses(graded: Graded, one_by_one: bool) -> None:
    misses = [(use, mark) for use, mark in graded if mark not in RIGHT_OVERLOAD_SET]
    totals = Counter(use.kind for use, _ in graded)
    print("\nmisses by kind")
    for (kind, mark), count in Counter((use.kind, mark) for use, mark in misses).most_common():
        print(f"{count:5} of {totals[kind]:5} {kind:26}{mark.value}")
    for use, mark in misses if one_by_one else ():
        at, sites = use.at, [f"{each.path}:{each.line}" for each in use.declarations]
        print(f"{at.path}:{at.line}:{at.column}: {use.name}: {mark.value}", end="")
        print(f"; it is {use.qualified_name} ({use.maker.value})", *sites[:1], sep=" at ")


def measure(options: argparse.Namespace, cache: Path) -> None:
    catalog = Catalog.open([options.db]) if options.db else None
    oracle = Oracle(options.tree.resolve(), options.llvm, cache.resolve(), unnamed=options.unnamed)
    sample = draw(oracle, options.seed, options.files)
    for name in options.back_ends:
        sample |= draw(replace(oracle, back_end=name), options.seed, options.back_end_files)
    if not sample:
        raise UserError(f"no file compiles in {' or '.join(FOLDERS)} of {oracle.tree}")
    if options.write_commands:
        write_commands(options.write_commands, sample)
    if catalog:
        uses = (use for _, in_file in sample.values() for use in chosen_uses(in_file, options))
        graded = [(use, grade(catalog, use)) for use in uses]
        print_shares(graded)
        print_misses(graded, options.list_misses)


def main() -> None:
    options = parse_options()
    with TemporaryDirectory() as scratch:
        measure(options, options.cache or Path(scratch))


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(str(error))
