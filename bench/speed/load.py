"""The part `load`: many clients at once, each asking again as soon as it is answered."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle

from bench.speed.drawing import Drawer, url
from bench.speed.server import Answer, Client, Server, serving
from bench.speed.table import Row, duration, percentile
from bench.speed.workspace import Workspace

CLIENTS = 32


def measure_load(space: Workspace) -> Iterator[Row]:
    urls = _mixed_requests(space)
    with serving(space.db) as server, ThreadPoolExecutor(CLIENTS) as threads:
        Client(server).get("/")
        started = time.monotonic()
        deadline = started + space.load_seconds
        shares = (urls[number::CLIENTS] for number in range(CLIENTS))
        clients = [threads.submit(_keep_asking, server, share, deadline) for share in shares]
        answers = [answer for client in clients for answer in client.result()]
        rate = len(answers) / (time.monotonic() - started)
        errors = [f"`{each.url}` {each.error}" for each in answers if each.error]
        p99 = percentile((each.seconds for each in answers), 99)
        yield Row(
            f"{CLIENTS} clients for {space.load_seconds:g} s",
            f"{len(errors)} errors, {rate:.0f} requests a second, p99 {duration(p99)}",
            goal="no errors",
            met=not errors,
            note="; ".join([f"{len(answers):,} requests, {len(urls):,} drawn", *errors[:3]]),
        )
        yield server.memory_row(f"{CLIENTS} clients")


def _mixed_requests(space: Workspace) -> list[str]:
    chance, count = space.chance("load"), space.queries * 4
    drawer = Drawer(space.db, chance)
    urls = [
        *(url("/api/symbols", q=name) for name in drawer.names(count)),
        *(url("/fragment/suggestions", q=prefix) for prefix in drawer.prefixes(count)),
        *(url("/search", q=word) for word in drawer.words(count)),
        *drawer.references(count),
        *drawer.pages(count, range(10001)),
    ]
    chance.shuffle(urls)
    return urls


def _keep_asking(server: Server, urls: list[str], deadline: float) -> list[Answer]:
    answers = []
    with closing(Client(server)) as client:
        for each in cycle(urls):
            answers.append(client.get(each))
            if time.monotonic() > deadline:
                break
    return answers
