"""Measures LLXR beside its peers, and prints a table of every part saved under --work."""

import argparse
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.speed.browser import measure_browser
from bench.speed.growth import measure_growth
from bench.speed.indexing import OWN_INDEX, measure_index, measure_verify
from bench.speed.load import measure_load
from bench.speed.queries import measure_queries
from bench.speed.release import measure_serving
from bench.speed.stages import measure_stages
from bench.speed.table import Row, markdown
from bench.speed.workspace import Workspace

PARTS: dict[str, Callable[[Workspace], Iterator[Row]]] = {
    "index": measure_index,
    "stages": measure_stages,
    "serving": measure_serving,
    "verify": measure_verify,
    "queries": measure_queries,
    "browser": measure_browser,
    "load": measure_load,
    "growth": measure_growth,
}
SERVED = {"queries", "browser", "load", "serving"}
AGAINST_RELEASE = {"stages", "serving"}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m bench.speed", description=__doc__)
    add = parser.add_argument
    add("tree", type=Path)
    add("--work", type=Path, required=True, help="a folder of its own, for one tree")
    add("--only", default=",".join(PARTS), help="any of %(default)s; '' only prints the table")
    add("--db", type=Path, help="an index of the tree to serve; it is only read")
    add("--release", type=Path, help="the llxr command of the last release, to compare with")
    add("--seed", type=int, default=0)
    add("--queries", type=int, default=100, help="of each kind")
    add("--load-seconds", type=float, default=60)
    add("--pause-seconds", type=float, default=2, help="between two saves")
    add("--module-megabytes", type=float, default=100, help="of the larger generated module")
    add("--reuse-peers", action="store_true", help="take the saved gtags and cindex times")
    add("--verify-sample", action="store_true", help="find verifying's share on a tenth")
    return parser


def main() -> None:
    parser = _parser()
    given = vars(parser.parse_args())
    chosen = set(given.pop("only").split(",")) - {""}
    tree, folder, db = given.pop("tree").resolve(), given.pop("work").resolve(), given.pop("db")
    space = Workspace(tree, folder, db or folder / OWN_INDEX, **given)
    if unknown := chosen - PARTS.keys():
        parser.error(f"there is no part {min(unknown)}")
    if not space.release:
        if chosen <= AGAINST_RELEASE and chosen:
            parser.error(f"the part {min(chosen)} needs --release")
        chosen -= AGAINST_RELEASE
    if not tree.is_dir():
        parser.error(f"{tree} is not a folder")
    if folder.is_relative_to(tree) or tree.is_relative_to(folder):
        parser.error("the tree and --work must not hold one another")
    if chosen & SERVED and not space.db.exists() and (db or not chosen & {"index", "stages"}):
        parser.error(f"there is no {space.db}: run the part index, or pass --db")
    folder.mkdir(parents=True, exist_ok=True)
    if space.saved_or("tree", str, lambda: str(tree)) != str(tree):
        parser.error(f"{folder} holds the figures of another tree")

    rows: list[Row] = []
    for name, measure in PARTS.items():
        if name in chosen:
            print(f"Measuring {name}", file=sys.stderr)
            space.save(name, list(measure(space)))
        elif space.saved(name, list[Row]):
            print(f"Taking {name} from an earlier run", file=sys.stderr)
        rows += space.saved(name, list[Row]) or []
    print(markdown(rows))


if __name__ == "__main__":
    main()
