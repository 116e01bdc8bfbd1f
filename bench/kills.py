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
from indexer.store.open import open_chain, open_index
from indexer.store.parts import Part
from indexer.store.working_files import activity_on

READERS = 2
FIRST, UPDATE = "kills of a first index", "kills of a following indexer at work"
IDLE = "kills that came too late, and do not count"
COMPARED = (
    Part.TEXT,
    Part.SPANS,
    Part.TARGETS,
    Part.LINKS,
    Part.SITES,
    Part.CODE_FLOW,
    Part.FINDINGS,
    Part.PATTERNS,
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
) -> bool:
    """The kill comes at a random time after the indexer has found something to do.

    An edit is made once the indexer follows the tree. Tells whether the kill met it at work.
    """
    command = [str(LLXR), "index", str(tree), "--db", str(db), "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as indexer:
        if edited and indexer.stdout:
            indexer.stdout.readline()
            add_function(edited, f"added_{chance.getrandbits(32)}")
        end = time.monotonic() + 5
        while not activity_on(db) and time.monotonic() < end and indexer.poll() is None:
            time.sleep(0.005)
        time.sleep(chance.uniform(0, most_seconds))
        if indexer.poll() is not None:
            sys.exit(f"llxr index has ended by itself, with status {indexer.returncode}")
        is_at_work = bool(activity_on(db))
        indexer.kill()
    return is_at_work


def contents(db: Path) -> dict[str, object]:
    index = open_index(db)
    return {e.path: [index.snapshot.blobs(part, e.id) for part in COMPARED] for e in index.files}


def is_complete(db: Path) -> bool:
    return db.exists() and not open_index(db).pending


def saved_work(db: Path) -> set[tuple[str, Part, int]]:
    """Work that is done again gets another record."""
    if not db.exists():
        return set()
    head = open_chain(db).head
    return {
        (file.path, part, head.ledger.record(part, file.id))
        for part in (Part.TEXT, Part.FINDINGS)
        for file in head.files_having(part)
    }


def one_round(tree: Path, db: Path, kills: int, seconds: float, chance: Random) -> Counter[str]:
    """Kills a first index until it is complete, or half of `kills` times, and as many updates."""
    files = sorted(each for each in tree.rglob("*") if each.suffix in (".cpp", ".h", ".ll", ".td"))
    paths = [f"{tree.name}/{each.relative_to(tree)}" for each in files]
    counts, done = Counter[str](), Event()
    remove_index(db)
    with serving(db, LLXR, "--wait") as server, ThreadPoolExecutor(READERS) as threads:
        readers = [
            threads.submit(read_until, done, server, paths, Random(n)) for n in range(READERS)
        ]
        try:
            saved = saved_work(db)
            while counts[FIRST] < kills // 2 and not is_complete(db):
                counts[FIRST if kill_once(tree, db, chance, seconds, None) else IDLE] += 1
                before, saved = saved, saved_work(db)
                if not saved >= before:
                    counts["failed: work that was saved is lost, or was done again"] += 1
            index_cost(tree, db)
            while counts[UPDATE] < counts[FIRST]:
                edited = chance.choice(files)
                counts[UPDATE if kill_once(tree, db, chance, seconds / 10, edited) else IDLE] += 1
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
        while (left := given.kills - counts[FIRST] - counts[UPDATE]) > 1:
            counts += one_round(tree, db, left, given.seconds, chance)
            remove_index(fresh)
            index_cost(tree, fresh)
            is_same = contents(db) == contents(fresh)
            counts["indexes that equal a fresh one" if is_same else "failed: an index differs"] += 1
    print(json.dumps(counts, indent=1, sort_keys=True))
    sys.exit(any(what.startswith("failed") for what in counts))


if __name__ == "__main__":
    main()
