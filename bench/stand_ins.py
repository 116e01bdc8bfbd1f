"""Counts the names in a product's C++ that lead into its tests, which define stand-ins for it.

A name leads into a test if a test has one of the definitions that it offers. A symbol that has no
definition offers its declarations. Namespaces are left out, since tests rightly open them too.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from app.queries.workspace.catalog import Catalog
from app.queries.workspace.paths import is_test_path
from app.queries.workspace.project import Project
from indexer.errors import UserError
from indexer.model.records import Kind, Resolution, Role
from indexer.store.parts import File


@dataclass(frozen=True)
class Name:
    """The uses of one expression in one file."""

    spelling: str
    path: str
    uses: int
    resolution: Resolution
    test: str | None
    """The first test that it leads into."""


def is_test(file: File) -> bool:
    return is_test_path(f"/{file.path}")


def names_in(project: Project, files: list[File]) -> Iterator[Name]:
    @cache
    def test_of(key: int) -> str | None:
        sites = [site for site in project.index.sites.of_symbol(key) if site.kind != Kind.NAMESPACE]
        offered = [site for site in sites if site.role is Role.DEFINITION] or sites
        return next((site.file.path for site in offered if is_test(site.file)), None)

    for file in files:
        document = project.document(file)
        spans = document.spans
        used = spans.target[spans.is_use & (spans.target >= 0)]
        for target, uses in zip(*np.unique(used, return_counts=True), strict=True):
            if not document.is_void(target):
                link = document.links.get(int(target))
                tests = filter(None, map(test_of, link.symbols if link else ()))
                spelling, resolution = document.targets[target].name, document.resolution_of(target)
                yield Name(spelling, file.path, int(uses), resolution, next(tests, None))


def report(names: list[Name], listed: int) -> None:
    total = sum(name.uses for name in names)
    print(f"{'':12}{'names':>10}{'into a test':>14}{'in 1,000 of all':>18}")
    groups = {each.label: [n for n in names if n.resolution is each] for each in Resolution}
    for label, group in (groups | {"all": names}).items():
        astray = sum(name.uses for name in group if name.test)
        uses = sum(name.uses for name in group)
        print(f"{label:12}{uses:10,}{astray:14,}{1000 * astray / total:18.2f}")
    counts = Counter[tuple[str, str]]()
    examples = {}
    for name in names:
        if name.test:
            counts[name.spelling, name.resolution.label] += name.uses
            examples[name.spelling, name.resolution.label] = f"{name.path} -> {name.test}"
    print("\nthe commonest")
    for (spelling, label), count in counts.most_common(listed):
        print(f"{count:6} {spelling} ({label}): {examples[spelling, label]}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.stand_ins", description=__doc__)
    parser.add_argument("index", type=Path)
    parser.add_argument("--files", type=int, default=200, help="how many are drawn")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--list", type=int, default=20, help="how many of the commonest are listed")
    options = parser.parse_args()
    (project,) = Catalog.open([options.index]).projects.values()
    product = [file for file in project.index.files if file.language == "cpp" and not is_test(file)]
    files = Random(options.seed).sample(product, min(max(options.files, 0), len(product)))
    if not (names := list(names_in(project, files))):
        raise UserError("no name was drawn: the index needs C++ outside its tests")
    print(f"seed {options.seed}: {len(files)} of {len(product):,} C++ files outside tests\n")
    report(names, options.list)


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(str(error))
