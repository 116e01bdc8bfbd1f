"""The part `serving`: the working tree beside the last release.

Each ratio says how many times as fast the working tree is.
"""

import socket
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from hashlib import file_digest
from pathlib import Path
from statistics import fmean
from urllib.parse import quote

from bench.speed.cost import LLXR, fresh_index_cost
from bench.speed.drawing import url
from bench.speed.growth import write_module
from bench.speed.load import mixed_requests, under_load
from bench.speed.server import HOST, Answer, Client, Server, serving
from bench.speed.table import MB, Row, duration, megabytes
from bench.speed.workspace import Workspace

RELEASE_INDEX = "release.db"
CLIENTS = 16
TURNS = 5
ABANDONED = 24
MODULE_MEGABYTES = 20
"""It is less if --module-megabytes is."""


def measure_serving(space: Workspace) -> Iterator[Row]:
    assert space.release
    old_db = space.folder / RELEASE_INDEX
    if not old_db.exists():
        fresh_index_cost(space.tree, old_db, llxr=space.release)
    sides = (space.db, LLXR), (old_db, space.release)
    urls = mixed_requests(space, space.db)
    small = min(space.sources, key=lambda source: abs(source.size - 2000))
    with ExitStack() as running:
        for db, _ in sides:
            with db.open("rb") as file:  # Neither side is to wait for the disk.
                file_digest(file, "md5")
        servers = [running.enter_context(serving(*each)) for each in sides]
        rates, errors = _in_turns(servers, urls, space.load_seconds)
        sizes = [f"{len(e.peaks())} processes of {megabytes(sum(e.peaks()))}" for e in servers]
        page = quote(f"/xref/{space.tree.name}/{small.path}")
        waits = [_behind_abandoned(each, page) for each in servers]
    ratio, shown = rates[0] / rates[1], (f"{rates[0]:.0f}", f"the release, {rates[1]:.0f}")
    note = f"errors in {errors[0]}, against {errors[1]}; {sizes[0]}, against {sizes[1]}"
    yield Row(f"Requests a second from {CLIENTS} clients", *shown, ratio, "≥ 1", ratio >= 1, note)
    yield _wait_row(f"A small page behind {ABANDONED} abandoned searches", waits, most=2)
    yield from _large_module(space, space.release)


def _in_turns(
    servers: list[Server], urls: list[str], seconds: float
) -> tuple[list[float], list[str]]:
    """The servers take turns, since a machine's speed drifts. The first turn only warms them."""
    rates: list[list[float]] = [[] for _ in servers]
    answers: list[list[Answer]] = [[] for _ in servers]
    for turn in range(TURNS + 1):
        first = turn * len(urls) // (TURNS + 1)
        for place, server in enumerate(servers):
            own, rate = under_load(server, urls[first:] + urls[:first], CLIENTS, seconds / TURNS)
            rates[place].append(rate)
            answers[place] += own
    errors = [f"{sum(bool(each.error) for each in own)} of {len(own):,}" for own in answers]
    return [fmean(each[1:]) for each in rates], errors


def _wait_row(what: str, seconds: list[float], most: float) -> Row:
    new, old = seconds
    against = f"the release, {duration(old)}"
    return Row(what, duration(new), against, old / new, f"≤ {most} s", new <= most)


def _seconds(server: Server, address: str) -> float:
    with closing(Client(server)) as client:
        answer = client.get(address)
    if answer.error:
        raise SystemExit(f"{address}: {answer.error}")
    return answer.seconds


def _behind_abandoned(server: Server, page: str) -> float:
    request = f"GET {url('/search', q='refs:*')} HTTP/1.1\r\nHost: {HOST}\r\n\r\n".encode()
    with ExitStack() as connections:
        for _ in range(ABANDONED):
            connections.enter_context(socket.create_connection((HOST, server.port))).sendall(
                request
            )
        time.sleep(1)
    return _seconds(server, page)


def _large_module(space: Workspace, release: Path) -> Iterator[Row]:
    """Each request goes to a new server, which has read nothing of the module."""
    size = min(MODULE_MEGABYTES, space.module_megabytes)
    folder, db = space.empty_folder("module"), space.folder / "scratch.db"
    write_module(folder / "module.ll", size * MB)
    lines = (folder / "module.ll").read_text().split("\n")
    line = next(n for n in range(len(lines) // 2, len(lines)) if " = call " in lines[n])
    place = {"line": str(line + 1), "column": str(lines[line].index("@") + 2)}
    addresses = url("/api/definitions", path="module/module.ll", **place), "/xref/module/module.ll"
    seconds, peaks = [], []
    for llxr in LLXR, release:
        fresh_index_cost(folder, db, llxr=llxr)
        for address in addresses:
            with serving(db, llxr) as server:
                seconds.append(_seconds(server, address))
                peaks.append(sum(server.peaks()))
    db.unlink()
    what = f"A module of {size:g} MB, cold"
    yield _wait_row(f"{what}: a name", seconds[0::2], most=0.2)
    yield _wait_row(f"{what}: a page", seconds[1::2], most=1.5)
    new, old = max(peaks[:2]), max(peaks[2:])
    shown = megabytes(new), f"the release, {megabytes(old)}"
    yield Row(f"{what}: all the server's processes", *shown, None, "≤ 500 MB", new <= 500 * MB)
