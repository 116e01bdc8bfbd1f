"""`python -m bench.shapes TREE INDEX`: agreement with PatternMatch, and speed against ripgrep."""

import json
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from urllib.parse import urlencode
from urllib.request import urlopen

from app.queries.browser import Browser
from bench.shapes import oracle
from bench.shapes.oracle import Found
from bench.speed.server import HOST, serving
from indexer.stages.text_indexer import TextIndexer


def seconds_of(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def all_matches(address: str, shape: str) -> Found:
    found, cursor = Found(), dict[str, str]()
    while True:
        asked = {"q": f'shape:"{shape}"', "limit": 1000, "lines_per_file": 0} | cursor
        answer = json.load(urlopen(f"{address}/api/search?{urlencode(asked)}"))
        for file in answer["files"]:
            found.update((file["path"].partition("/")[2], e["scope"]) for e in file["lines"])
        if not answer["next"]:
            return found
        cursor = {"cursor": answer["next"]}


def first_page(address: str, shape: str) -> None:
    urlopen(f"{address}/search?" + urlencode({"q": f'shape:"{shape}"'})).read()


def is_due_to_parser(text: str, shape: str, function: str, expected: int) -> bool:
    """Tells whether LLXR agrees once it is given the module as LLVM's parser has left it."""
    browser, _ = Browser.from_text("parsed.ll", text, TextIndexer(verify=False))
    hits = browser.search.results(f'shape:"{shape}"').hits
    return sum(line.scope == function for hit in hits for line in hit.lines) == expected


def main(tree: Path, db: Path, folder: Path) -> None:
    program = oracle.build(folder)
    paths = sorted(str(each.relative_to(tree)) for each in tree.rglob("*.ll"))
    started = time.perf_counter()
    truth = oracle.scan(program, tree, paths)
    by_program = time.perf_counter() - started
    ripgrep = ["rg", "--count", "--no-ignore", "no such text anywhere", str(tree)]
    scan = median(seconds_of(subprocess.run, ripgrep) for _ in range(5))
    print(f"LLVM parses {len(truth.parsed):,} of {len(paths):,} files. A scan takes {scan:.2f} s.")
    print(f"The program takes {by_program / scan:.0f} scans.\n")
    print("| Shape | LLVM | Missed | Extra | First page | All |\n|---|---|---|---|---|---|")
    firsts, alls, differences = [], [], []
    with serving(db) as server:
        address = f"http://{HOST}:{server.port}"
        first_page(address, "unreachable")
        for shape, expected in truth.matches.items():
            firsts.append(seconds_of(first_page, address, shape) / scan)
            started = time.perf_counter()
            found = all_matches(address, shape)
            alls.append((time.perf_counter() - started) / scan)
            found = Counter({key: n for key, n in found.items() if key[0] in truth.parsed})
            missed, extra = expected - found, found - expected
            differences += [(shape, *key, n) for key, n in (missed + extra).items()]
            counts = f"{expected.total():,} | {missed.total()} | {extra.total()}"
            print(f"| `{shape}` | {counts} | {firsts[-1]:.2f} | {alls[-1]:.2f} |")
    total = sum(each.total() for each in truth.matches.values())
    differing = sum(count for *_, count in differences)
    print(f"\n{differing} of {total:,} differ: {1 - differing / total:.2%} agree.")
    print(
        f"In scans, the median first page takes {median(firsts):.2f}, and all {median(alls):.2f}."
    )
    for shape, path, function, count in differences:
        text, due = oracle.as_parsed(program, tree / path), truth.matches[shape][path, function]
        cause = "the parser" if is_due_to_parser(text, shape, function, due) else "UNEXPLAINED"
        print(f"- {cause}: {count} of `{shape}` in {path}, @{function}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    with TemporaryDirectory() as name:
        main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]), Path(name))
