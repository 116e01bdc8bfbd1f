"""The part `load`: many clients at once, each asking again as soon as it is answered."""

import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle
from pathlib import Path

from bench.speed.drawing import Drawer, url
from bench.speed.server import Answer, Client, Server, serving
from bench.speed.table import Row, duration, percentile
from bench.speed.workspace import Workspace

CLIENTS = 32


def measure_load(space: Workspace) -> Iterator[Row]:
    urls = mixed_requests(space, space.db)
    with serving(space.db) as server:
        answers, rate = under_load(server, urls, CLIENTS, space.load_seconds)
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


def under_load(
    server: Server, urls: list[str], clients: int, seconds: float
) -> tuple[list[Answer], float]:
    """Gives the answers, and how many good ones came in a second."""
    started = time.monotonic()
    with ThreadPoolExecutor(clients) as threads:
        shares = (urls[number::clients] for number in range(clients))
        asking = [threads.submit(_keep_asking, server, each, started + seconds) for each in shares]
        answers = [answer for client in asking for answer in client.result()]
    return answers, sum(not each.error for each in answers) / (time.monotonic() - started)


def mixed_requests(space: Workspace, db: Path) -> list[str]:
    chance, count = space.chance("load"), space.queries * 4
    drawer = Drawer(db, chance)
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
