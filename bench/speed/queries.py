"""The part `queries`: one client, each request asked once."""

import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from urllib.parse import unquote

from bench.speed.drawing import Drawer, url
from bench.speed.peers import csearch_times, ripgrep_scan
from bench.speed.server import Answer, Client, serving
from bench.speed.table import Row, duration, percentile
from bench.speed.workspace import Workspace

TWO_LETTERS = "in"
TEXT_SEARCH = "Text search, API"


@dataclass(frozen=True)
class Series:
    what: str
    share_of_scan: float
    urls: list[str]
    """The first only warms the route up."""
    worst: tuple[str, ...] = ()
    """Asked first, and counted with the others."""


def measure_queries(space: Workspace) -> Iterator[Row]:
    drawer, count = Drawer(space.db, space.chance("queries")), space.queries + 1
    words = drawer.words(count)
    all_series = [series for series in _draw(drawer, count, words) if len(series.urls) > 1]
    scan, csearch = ripgrep_scan(space, words), csearch_times(space, words)[1:]
    with serving(space.db) as server, closing(Client(server)) as client:
        for series in all_series:
            _ask(client, series.urls[0])
        for series in all_series:
            worst = [_ask(client, each) for each in series.worst]
            drawn = [_ask(client, each) for each in series.urls[1:]]
            yield _against_ripgrep(series, worst, drawn, scan)
            if series.what == TEXT_SEARCH:
                yield _against_csearch(drawn, csearch)
        yield server.memory_row("one client")


def _draw(drawer: Drawer, count: int, words: list[str]) -> Iterator[Series]:
    def asking(what: str, share: float, route: str, texts: list[str], *worst: str) -> Series:
        urls = [url(route, q=text) for text in texts]
        return Series(what, share, urls, tuple(url(route, q=text) for text in worst))

    most_used = drawer.most_used_class()
    yield asking("Symbol search", 0.1, "/api/symbols", drawer.names(count), TWO_LETTERS)
    yield asking("Suggestions", 0.1, "/fragment/suggestions", drawer.prefixes(count), "ge")
    worst = most_used[1:] if most_used else ()
    references = [each for each in drawer.references(count) if each not in worst]
    yield Series("First page of references", 0.25, references, worst)
    uses = ["refs:ptr", *([f"refs:{most_used[0]}"] if most_used else [])]
    yield asking(TEXT_SEARCH, 0.4, "/api/search", words, TWO_LETTERS, "zq", *uses)
    yield asking("Text search, page", 0.4, "/search", drawer.words(count), "re", "refs:i32")
    yield Series("File page of 5,000 to 10,000 lines", 0.6, drawer.pages(count, range(5000, 10001)))


def _ask(client: Client, url: str) -> Answer:
    answer = client.get(url)
    if answer.error:
        sys.exit(f"{url}: {answer.error}")
    return answer


def _against_ripgrep(series: Series, worst: list[Answer], drawn: list[Answer], scan: float) -> Row:
    answers = sorted(worst + drawn, key=lambda answer: -answer.seconds)
    median, p95 = (percentile((each.seconds for each in answers), percent) for percent in (50, 95))
    return Row(
        f"{series.what}, p95",
        f"{duration(p95)} (median {duration(median)}, of {len(answers)})",
        f"ripgrep, {duration(scan)}",
        p95 / scan,
        f"≤ {series.share_of_scan}",
        p95 / scan <= series.share_of_scan,
        f"slowest {_listed(answers[:3])}" + (f"; worst cases {_listed(worst)}" if worst else ""),
    )


def _against_csearch(answers: list[Answer], csearch: list[float]) -> Row:
    ours, theirs = percentile((each.seconds for each in answers), 50), percentile(csearch, 50)
    against = f"csearch, {duration(theirs)}"
    return Row(
        f"{TEXT_SEARCH}, median", duration(ours), against, ours / theirs, "≤ 1", ours <= theirs
    )


def _listed(answers: list[Answer]) -> str:
    return ", ".join(f"`{unquote(each.url)}` {duration(each.seconds)}" for each in answers)
