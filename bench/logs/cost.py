"""What a large log costs, against the time that opt took to write it and against its file page.

python -m bench.logs.cost OPT MODULE.ll
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from urllib.parse import quote

from app.queries.browser import Browser
from bench.speed.cost import index_cost
from bench.speed.server import Client, serving

PATH = "logs/a.log"
SAMPLES = 40


def _pages(db: Path) -> list[tuple[str, str, str]]:
    """Draws changed steps, and gives the page of each, that of its line, and a fate's."""
    browser, chance, pages = Browser.open([db]), random.Random(0), list[tuple[str, str, str]]()
    functions = browser.timelines.logged_functions(PATH).items
    while len(pages) < SAMPLES:
        name = chance.choice(functions).name
        steps = [
            each for each in browser.timelines.steps(PATH, name, limit=10**6).items if each.changed
        ]
        for step in chance.sample(steps, min(len(steps), 4)):
            page = f"/timeline/{PATH}?function={quote(name)}&step={step.line}"
            pages.append((page, f"/xref/{PATH}?line={step.line}", f"{page}&line={step.line + 4}"))
    return pages


def main(opt: str, module: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        log, db = Path(folder, PATH), Path(folder, "a.db")
        log.parent.mkdir()
        started = time.perf_counter()
        with log.open("wb") as file:
            command = [opt, "-O2", "-print-after-all", "-disable-output", module]
            subprocess.run(command, stderr=file, check=True)
        written, cost = time.perf_counter() - started, index_cost(log.parent, db)
        print(f"{log.stat().st_size / 1e6:.0f} MB, written in {written:.1f} s, indexed in {cost}")
        print(
            f"{cost.wall / written:.2f} of opt's time, {cost.peak_bytes / 1e9:.2f} GB at the peak"
        )
        print(f"{db.stat().st_size / 1e6:.0f} MB of index")
        pages = _pages(db)
        with serving(db) as server:
            client = Client(server)
            print(f"the first page: {client.get(f'/xref/{PATH}').seconds:.2f} s")
            answers = [list(map(client.get, each)) for each in pages]
        assert not [each.error for some in answers for each in some if each.error]
        for name, some in zip(
            ("step", "file page", "fate"), zip(*answers, strict=True), strict=True
        ):
            times = [1000 * each.seconds for each in some]
            print(f"a {name}: median {median(times):.0f} ms, at most {max(times):.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])
