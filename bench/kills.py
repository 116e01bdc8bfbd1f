"""Kills a first index and a following one at random moments, while readers ask a server.

It fails if a request fails, if a complete index turns partial, if saved work is lost, or if the
index that the runs end with differs from a fresh one.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from random import Random
from threading import Event

from bench.speed.cost import LLXR, index_cost, remove_index
from bench.speed.drawing import url
from bench.speed.indexing import add_function
from bench.speed.server import Client, Server, serving
from indexer.store.ledger import Ledger
from indexer.store.open import open_index
from indexer.store.parts import Part, Step
from indexer.store.working_files import activity_on

READERS = 2
COMPARED = (
    Part.TEXT,
    Part.SPANS,
    Part.TARGETS,
    Part.LINKS,
    Part.SITES,
    Part.CODE_FLOW,
    Part.FINDINGS,
)


def read_until(done: Event, server: Server, paths: list[str], chance: Random) -> Counter[str]:
    """Counts the outcomes. A 503 is an answer only until the first index is complete."""
    outcomes, was_complete = Counter[str](), False
    with closing(Client(server)) as client:
        while not done.wait(0.05):
            was_complete = was_complete or not client.get("/healthz").error
            asked = chance.choice([f"/xref/{chance.choice(paths)}", url("/api/search", q="refs:x")])
            answer = client.get(asked)
            if answer.error and (was_complete or answer.error != "status 503"):
                outcomes[f"failed: {answer.error} for {asked}"] += 1
            else:
                outcomes["not yet" if answer.error else "answered"] += 1
            if was_complete and client.get("/healthz").error:
                outcomes["failed: a complete index became partial"] += 1
    return outcomes


def kill_once(
    tree: Path, db: Path, chance: Random, most_seconds: float, edited: Path | None
) -> None:
    """The kill comes at a random time after the indexer has found something to do."""
    command = [str(LLXR), "index", str(tree), "--db", str(db), "--watch"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as indexer:
        if edited:
            add_function(edited, f"added_{chance.getrandbits(32)}")
        end = time.monotonic() + 20
        while not activity_on(db) and time.monotonic() < end and indexer.poll() is None:
            time.sleep(0.01)
        time.sleep(chance.uniform(0, most_seconds))
        if indexer.poll() is not None:
            sys.exit(f"llxr index has ended by itself, with status {indexer.returncode}")
        indexer.kill()


def contents(db: Path) -> dict[str, object]:
    index = open_index(db)
    return {e.path: [index.snapshot.blobs(part, e.id) for part in COMPARED] for e in index.files}


def is_complete(db: Path) -> bool:
    return db.exists() and not open_index(db).pending


def steps_done(db: Path) -> int:
    ledger = open_index(db).snapshot.ledger if db.exists() else Ledger()
    return sum(int((ledger.versions(step) != 0).sum()) for step in Step)


def one_round(tree: Path, db: Path, kills: int, seconds: float, chance: Random) -> Counter[str]:
    """Kills a first index until it is complete, or half of `kills` times, and as many updates."""
    files = sorted(each for each in tree.rglob("*") if each.suffix in (".cpp", ".h", ".ll"))
    paths = [f"{tree.name}/{each.relative_to(tree)}" for each in files]
    counts, done = Counter[str](), Event()
    remove_index(db)
    with serving(db, LLXR, "--wait") as server, ThreadPoolExecutor(READERS) as threads:
        readers = [
            threads.submit(read_until, done, server, paths, Random(n)) for n in range(READERS)
        ]
        try:
            saved = 0
            while counts.total() < kills // 2 and not is_complete(db):
                kill_once(tree, db, chance, seconds, None)
                counts["kills of a first index"] += 1
                before, saved = saved, steps_done(db)
                if saved < before:
                    counts["failed: work that was saved is lost"] += 1
            index_cost(tree, db)
            for _ in range(counts["kills of a first index"]):
                kill_once(tree, db, chance, seconds / 2, chance.choice(files))
                counts["kills of an update"] += 1
            index_cost(tree, db)
        finally:
            done.set()
    return sum((each.result() for each in readers), counts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="a small one; it is copied")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=3, help="the latest moment of a kill")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    counts, chance = Counter[str](), Random(given.seed)
    with tempfile.TemporaryDirectory() as folder:
        tree = shutil.copytree(given.tree, Path(folder).resolve() / "tree")
        db, fresh = tree.with_name("killed.db"), tree.with_name("fresh.db")
        while (left := given.kills - sum(n for what, n in counts.items() if "kills" in what)) > 1:
            counts += one_round(tree, db, left, given.seconds, chance)
            remove_index(fresh)
            index_cost(tree, fresh)
            is_same = contents(db) == contents(fresh)
            counts["indexes that equal a fresh one" if is_same else "failed: an index differs"] += 1
    print(json.dumps(counts, indent=1, sort_keys=True))
    sys.exit(any(what.startswith("failed") for what in counts))


if __name__ == "__main__":
    main()
