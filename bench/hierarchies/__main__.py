"""Measures how far an index's derived classes and overrides agree with libclang's."""

import argparse
import sys
from collections.abc import Iterable
from pathlib import Path
from random import Random

from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import Symbol
from app.queries.symbols.trees import relatives
from app.queries.workspace.catalog import Catalog
from app.values.places import Location
from bench.accuracy.truth import Oracle
from bench.accuracy.uses import Position
from bench.hierarchies.truth import Pair, Truth, add_unit
from indexer.errors import UserError

Symbols = dict[Position, Symbol | None]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m bench.hierarchies", description=__doc__)
    parser.add_argument("tree", type=Path, help="holds llvm/ and clang/")
    parser.add_argument("--db", type=Path, required=True, help="of the tree, or of a part of it")
    parser.add_argument(
        "--folders", nargs="+", default=["clang/lib/Basic/Targets", "clang/lib", "llvm/lib"]
    )
    parser.add_argument("--files", type=int, default=8, help="how many that compile, from each")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--llvm", type=Path, default=Path("/usr/lib/llvm-19"), help="has the generated headers"
    )
    parser.add_argument("--list-misses", action="store_true")
    return parser.parse_args()


def draw(options: argparse.Namespace) -> Truth:
    tree, truth = options.tree.resolve(), Truth()
    oracle = Oracle(tree, options.llvm, cache=Path())
    for folder in options.folders:
        files = sorted((tree / folder).rglob("*.cpp"))
        Random(options.seed).shuffle(files)
        compiled = failed = 0
        while files and compiled < options.files:
            if add_unit(truth, oracle, files.pop()):
                compiled += 1
            else:
                failed += 1
        print(f"seed {options.seed}, {folder}: {compiled} files, and {failed} that do not compile")
    if not truth.classes:
        raise UserError(f"no file of {' or '.join(options.folders)} in {tree} compiles to a class")
    return truth


def symbols_at(catalog: Catalog, positions: Iterable[Position]) -> Symbols:
    """Leaves out the positions in files that the index lacks."""
    (project,) = catalog.projects.values()
    return {
        at: Subject.named(catalog, Location(f"{project.name}/{at.path}", at.line, at.column)).symbol
        for at in positions
        if at.path in project.index.file_by_path
    }


def below(symbol: Symbol, hierarchy: str) -> set[str]:
    """Gives the ids in the symbol's tree, with every node opened."""
    found: set[str] = set()
    waiting = [symbol]
    while waiting:
        for each in relatives(waiting.pop(), hierarchy):
            if each.symbol.id not in found and not each.is_in_instance:
                waiting.append(each.symbol)
            found.add(each.symbol.id)
    return found


def listed(roots: Symbols, hierarchy: str, among: Symbols) -> set[Pair]:
    positions: dict[str, list[Position]] = {}
    for at, symbol in among.items():
        if symbol:
            positions.setdefault(symbol.id, []).append(at)
    return {
        (at, root_at)
        for root_at, root in roots.items()
        for id in (below(root, hierarchy) if root else ())
        for at in positions.get(id, ())
    }


def report(label: str, true: set[Pair], found: set[Pair], one_by_one: bool) -> None:
    counts = len(true), len(true & found), len(found - true)
    print(f"{label:32}" + "".join(f"{each:>10}" for each in counts))
    for fault, pairs in (("missing", true - found), ("wrong", found - true)) if one_by_one else ():
        for line in sorted(f"{a.path}:{a.line} below {b.path}:{b.line}" for a, b in pairs):
            print(f"  {fault}: {line}")


def main() -> None:
    options = parse_options()
    catalog, truth = Catalog.open([options.db]), draw(options)
    classes = symbols_at(catalog, truth.classes)
    methods = symbols_at(catalog, truth.methods)
    virtual = symbols_at(catalog, truth.virtual_methods)

    def indexed(pairs: set[Pair], lower: Symbols, upper: Symbols) -> set[Pair]:
        return {(a, b) for a, b in pairs if a in lower and b in upper}

    print(f"{len(classes)} classes and {len(methods)} methods are in the index's files\n")
    print(f"{'pairs':32}{'libclang':>10}{'found':>10}{'wrong':>10}")
    derived = indexed(truth.derived, classes, classes)
    report("derived classes", derived, listed(classes, "derived", classes), options.list_misses)
    overrides = indexed(truth.overrides, methods, virtual)
    report("overrides", overrides, listed(virtual, "overridden_by", methods), options.list_misses)
    in_instances = indexed(truth.overrides_in_instances, virtual, virtual)
    found = listed(virtual, "overridden_by", virtual) & in_instances
    report("some overrides in instances", in_instances, found, options.list_misses)


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(str(error))
