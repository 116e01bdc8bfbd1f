"""Compares the C++ names that an index has for TableGen's records with those that tblgen writes."""

import argparse
import re
from dataclasses import dataclass
from pathlib import Path

from bench.tablegen.truth import CASES, Case, declared
from indexer.model.records import Kind
from indexer.store.open import open_index


@dataclass(frozen=True)
class Score:
    wanted: set[str]
    missing: set[str]
    wrong: set[str]


def generated_names(db: Path) -> list[tuple[str, str]]:
    index = open_index(db)
    return [
        (file.path, site.qualifier + site.name)
        for file in index.files
        if file.language == "tablegen"
        for site in index.sites.in_file(file)
        if site.is_generated and site.kind not in (Kind.RECORD, Kind.NAMESPACE)
    ]


def score(case: Case, tree: Path, generated: list[tuple[str, str]]) -> Score:
    wanted, every, files = declared(case, tree)
    ours = {name for path, name in generated if path in files}
    judged = set(filter(re.compile(case.judged).fullmatch, ours))
    return Score(wanted, wanted - ours, judged - every)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="it holds llvm/, clang/ and lld/")
    parser.add_argument("index", type=Path, help="an index of that tree")
    parser.add_argument("--only", nargs="+", choices=CASES, default=list(CASES))
    parser.add_argument("--show", type=int, default=0, help="list this many of each mistake")
    options = parser.parse_args()

    generated = generated_names(options.index)
    print("| Input | Names | Found | Wrong |\n|---|---|---|---|")
    for label in options.only:
        each = score(CASES[label], options.tree, generated)
        count, found = len(each.wanted), len(each.wanted) - len(each.missing)
        print(f"| {label} | {count:,} | {found:,} ({found / count:.1%}) | {len(each.wrong):,} |")
        for kind, names in (("missing", each.missing), ("wrong", each.wrong)):
            if options.show and names:
                step = max(len(names) // options.show, 1)
                print(f"  {kind}:", *sorted(names)[::step][: options.show], flush=True)


if __name__ == "__main__":
    main()
