"""Measures how often a project's uses of LLVM's names resolve as libclang says, across indexes."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from app.queries.workspace.catalog import Catalog
from bench.accuracy.__main__ import draw, print_misses, print_shares
from bench.accuracy.grading import grade
from bench.accuracy.truth import Oracle
from bench.accuracy.uses import Maker, Use


@dataclass(frozen=True)
class DownstreamOracle(Oracle):
    """Its tree is the folder that holds both projects, so its paths are those of the API."""

    project: str = ""
    used: str = ""
    includes: tuple[Path, ...] = ()

    @property
    def folders(self) -> tuple[str, ...]:
        return (self.project,)

    def arguments(self) -> list[str]:
        llvm = self.tree / self.used / "llvm/include"
        return [f"-I{llvm}", *(f"-I{each}" for each in self.includes), *super().arguments()]

    def is_of_llvm(self, use: Use) -> bool:
        in_used = (each.path.startswith(f"{self.used}/") for each in use.declarations)
        return use.maker is Maker.TABLEGEN or any(in_used)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="the project; it is named as its folder is")
    parser.add_argument("used", help="the name of the used project, and of its folder beside it")
    parser.add_argument("--db", type=Path, nargs=2, required=True, help="the two indexes")
    parser.add_argument("--include", "-I", type=Path, action="append", default=[])
    parser.add_argument("--cache", type=Path, required=True, help="keeps libclang's answers")
    parser.add_argument("--llvm", type=Path, default=Path("/usr/lib/llvm-19"))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--files", type=int, default=16)
    parser.add_argument("--uses", type=int, default=200, help="at most, from each file")
    parser.add_argument("--list-misses", action="store_true")
    options = parser.parse_args()

    tree, catalog = options.tree.resolve(), Catalog.open(options.db)
    about = {"project": tree.name, "used": options.used, "includes": tuple(options.include)}
    oracle = DownstreamOracle(tree.parent, options.llvm, options.cache.resolve(), **about)
    graded = [
        (use, grade(catalog, use))
        for _, uses in draw(oracle, options.seed, options.files).values()
        for use in list(filter(oracle.is_of_llvm, uses))[: options.uses]
    ]
    print_shares(graded)
    print_misses(graded, options.list_misses)


if __name__ == "__main__":
    main()
