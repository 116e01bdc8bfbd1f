"""The part `stages`: a first index and a followed one, as a user of the server meets them.

The indexer and the server run side by side, as under compose, and share the cores. The release
indexes with the machine to itself.
"""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from typing import Any

import psutil

from bench.speed.cost import LLXR, Cost, Meter, fresh_index_cost, index_cost, metering, remove_index
from bench.speed.drawing import url
from bench.speed.indexing import OWN_INDEX, add_function
from bench.speed.peers import indexing_peers
from bench.speed.release import RELEASE_INDEX
from bench.speed.server import Client, serving
from bench.speed.table import MB, Row, duration, megabytes
from bench.speed.workspace import Workspace
from indexer.store.working_files import activity_on

EDITED = (".c", ".cc", ".cpp"), (".h",), (".ll",)
EDITS_OF_EACH = 3
BEFORE_LINKING_ENDS = "Reading", "Scanning", "Checking", "Analyzing", "Linking"
PASTE = "define i32 @f{0}(i32 %x) {{\n  %y = add i32 %x, {0}\n  ret i32 %y\n}}\n"


def measure_stages(space: Workspace) -> Iterator[Row]:
    assert space.release
    tree, db = space.copy("copy", space.sources), space.folder / OWN_INDEX
    old_db = space.folder / RELEASE_INDEX
    peers = indexing_peers(space)
    old = fresh_index_cost(tree, old_db, llxr=space.release)
    remove_index(db)
    pastes = space.empty_folder("pastes")
    with (
        serving(db, LLXR, "--wait", "--pastes", str(pastes)) as server,
        closing(Client(server)) as client,
    ):
        with _following(tree, db) as (indexer, meter):
            text, cpp, whole = _first_index(space, db, client, indexer, meter)
            size = db.stat().st_size
            saves = [_save(space, tree, client, indexer, *each) for each in _edits(space, "saves")]
        pasted = _paste(client, pastes)
    space.save("whole", whole)
    index_cost(tree, old_db, llxr=space.release)
    updates = []
    for path, name in _edits(space, "updates"):
        add_function(tree / path, name)
        updates.append((index_cost(tree, db), index_cost(tree, old_db, llxr=space.release)))
    update, old_update = (median(each.wall for each in side) for side in zip(*updates, strict=True))

    full, again = f"the release's index, {old}", f"the release's update, {duration(old_update)}"
    yield _ratio("Until text search and pages work", text, str(peers), peers.total, 2.5)
    yield _ratio("Until C++ can be navigated", cpp, full, old.wall, 0.5)
    yield _ratio("Until all is done", whole.wall, full, old.wall, 0.9)
    waits, written = zip(*saves, strict=True)
    note = f"each took {_listed(waits)}, and wrote a median of {median(written) / MB:.1f} MB"
    yield _ratio("From a save to its answer", median(waits), again, old_update, 0.25, note)
    note = f"each took {_listed(new.wall for new, _ in updates)}"
    note += f", against {_listed(each.wall for _, each in updates)}"
    yield _ratio("`llxr index` after one change", update, again, old_update, 0.4, note)
    yield from _size_rows(space, size, old_db.stat().st_size, pasted)
    yield from _cost_rows(whole, old)


@contextmanager
def _following(tree: Path, db: Path) -> Iterator[tuple["subprocess.Popen[str]", Meter]]:
    command = [str(LLXR), "index", str(tree), "--db", str(db), "--watch"]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=quiet, text=True) as indexer:
        try:
            with metering(indexer.pid) as meter:
                yield indexer, meter
        finally:
            indexer.terminate()


def _first_index(
    space: Workspace, db: Path, client: Client, indexer: "subprocess.Popen[str]", meter: Meter
) -> tuple[float, float, Cost]:
    """C++ is linked in order of path, so the last file's own symbol tells that all of it is."""

    def seconds_until(holds: Callable[[], object], pause: float) -> float:
        while not holds():
            if indexer.poll() is not None:
                sys.exit("llxr index has ended")
            time.sleep(pause)
        return time.perf_counter() - meter.started

    def pending() -> list[str]:
        projects = _json(client, "/api/status").get("projects")
        return list(projects[0]["pending"]) if projects else ["text", "symbols"]

    paths = [f"{space.tree.name}/{each.path}" for each in space.sources]
    last_cpp = next((e for e in reversed(paths) if e.endswith((".cpp", ".h", ".c", ".cc"))), "")

    def is_navigable() -> bool:
        found = _json(client, url("/api/symbols", q=Path(last_cpp).name, kind="file", limit="100"))
        homes = {at["path"] for each in found.get("symbols", ()) for at in each["definitions"]}
        return last_cpp in homes or "symbols" not in pending()

    seconds_until(lambda: "text" not in pending(), 0.25)
    addresses = url("/api/search", q="return"), f"/xref/{paths[-1]}"
    text = seconds_until(lambda: not any(client.get(each).error for each in addresses), 0.25)
    # A question makes the server open each new generation, which takes the indexer's cores.
    seconds_until(lambda: _task_on(db) not in BEFORE_LINKING_ENDS, 0.25)
    cpp = seconds_until(is_navigable, 0.25)
    assert indexer.stdout
    indexer.stdout.readline()
    meter.sample()
    return text, cpp, meter.cost()


def _task_on(db: Path) -> str:
    activity = activity_on(db)
    return activity.task.partition(" ")[0] if activity and activity.task != "Analyzing IR" else ""


def _edits(space: Workspace, purpose: str) -> list[tuple[str, str]]:
    """Gives paths, each with the name of a function to add."""
    chance, chosen = space.chance(purpose), []
    for suffixes in EDITED:
        paths = [each.path for each in space.sources if each.path.endswith(suffixes)]
        chosen += chance.sample(paths, min(EDITS_OF_EACH, len(paths)))
    return [(path, f"added_in_{purpose}_{number}") for number, path in enumerate(chosen)]


def _save(
    space: Workspace,
    tree: Path,
    client: Client,
    indexer: "subprocess.Popen[str]",
    path: str,
    name: str,
) -> tuple[float, int]:
    """Gives the seconds until the new function is found, and the bytes written for it."""
    time.sleep(space.pause_seconds)
    process = psutil.Process(indexer.pid)
    before, started = process.io_counters().write_bytes, time.perf_counter()
    add_function(tree / path, name)
    while not _json(client, url("/api/search", q=f"defs:{name}")).get("files"):
        if time.perf_counter() - started > 300:
            sys.exit(f"the function added to {path} was never found")
        time.sleep(0.03)
    return time.perf_counter() - started, process.io_counters().write_bytes - before


def _paste(client: Client, folder: Path) -> int:
    text = "".join(PASTE.format(number) for number in range(20))[:1000].rpartition("define")[0]
    if error := client.get("/api/pastes", text.encode()).error:
        sys.exit(f"the paste failed: {error}")
    return sum(each.stat().st_size for each in folder.rglob("*") if each.is_file())


def _json(client: Client, address: str) -> dict[str, Any]:
    answer = client.get(address)
    found: dict[str, Any] = {} if answer.error else json.loads(answer.body)
    return found


def _listed(seconds: Any) -> str:
    return ", ".join(f"{each:.1f}" for each in seconds) + " s"


def _ratio(
    what: str, seconds: float, against: str, base: float, goal: float, note: str = ""
) -> Row:
    ratio = seconds / base
    return Row(what, duration(seconds), against, ratio, f"≤ {goal}", ratio <= goal, note)


def _size_rows(space: Workspace, size: int, old_size: int, pasted: int) -> Iterator[Row]:
    tree_size = sum(source.size for source in space.sources)
    against = f"the tree, {megabytes(tree_size)}; the release, {megabytes(old_size)}"
    ratio = size / tree_size
    yield Row("Size over the tree", megabytes(size), against, ratio, "≤ 0.65", ratio <= 0.65)
    yield Row(
        "A paste of 1 kB on disk",
        f"{pasted / 1000:.0f} kB",
        "",
        None,
        "≤ 100 kB",
        pasted <= 100_000,
    )


def _cost_rows(new: Cost, old: Cost) -> Iterator[Row]:
    share, old_share = (each.parent_cpu / (each.cpu or 1) for each in (new, old))
    shown = (
        f"{share:.1%} of {duration(new.cpu)}",
        f"the release, {old_share:.1%} of {duration(old.cpu)}",
    )
    yield Row("The parent's share of the CPU time", *shown, None, "≤ 4%", 0 < share <= 0.04)
    shown = megabytes(new.peak_bytes), f"the release, {megabytes(old.peak_bytes)}"
    yield Row("Peak memory while indexing", *shown, None, "≤ 3,000 MB", new.peak_bytes <= 3000 * MB)
