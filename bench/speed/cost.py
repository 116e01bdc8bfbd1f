"""What a run of `llxr index` costs, with every process that it starts."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event, Thread

import psutil

from bench.speed.table import duration
from indexer.store.working_files import prefix_of

LLXR = Path(sys.executable).with_name("llxr")
SECONDS_BETWEEN_SAMPLES = 1.0
"""Reading PSS walks the page tables, which takes time from what is measured."""


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    parent_cpu: float
    peak_bytes: int
    """The largest sampled sum of PSS, in which a shared page counts once."""

    def __str__(self) -> str:
        return duration(self.wall)


class Meter:
    """Samples a process and its descendants, so it is of no use for a run of a few seconds."""

    def __init__(self, pid: int) -> None:
        self._parent, self.started = psutil.Process(pid), time.perf_counter()
        self._cpu: dict[psutil.Process, float] = {}
        self._peak = 0

    def sample(self) -> None:
        total = 0
        with suppress(psutil.Error):
            for process in (self._parent, *self._parent.children(recursive=True)):
                with suppress(psutil.Error):
                    self._cpu[process] = sum(process.cpu_times()[:2])
                    total += process.memory_full_info().pss
        self._peak = max(self._peak, total)

    def cost(self) -> Cost:
        wall = time.perf_counter() - self.started
        return Cost(wall, sum(self._cpu.values()), self._cpu.get(self._parent, 0), self._peak)


@contextmanager
def metering(pid: int) -> Iterator[Meter]:
    meter, ended = Meter(pid), Event()

    def sample_until_ended() -> None:
        while not ended.wait(SECONDS_BETWEEN_SAMPLES):
            meter.sample()

    Thread(target=sample_until_ended, daemon=True).start()
    try:
        yield meter
    finally:
        ended.set()


def index_cost(tree: Path, db: Path, *flags: str, llxr: Path = LLXR) -> Cost:
    command = [str(llxr), "index", str(tree), "--db", str(db), *flags]
    with (
        subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process,
        metering(process.pid) as meter,
    ):
        _, complaints = process.communicate()
        cost = meter.cost()
    if process.returncode:
        sys.exit(f"llxr index failed:\n{complaints.decode(errors='replace')}")
    return cost


def remove_index(db: Path) -> None:
    for file in (db, *db.parent.glob(f"{prefix_of(db)}*")):
        file.unlink(missing_ok=True)


def fresh_index_cost(tree: Path, db: Path, *flags: str, llxr: Path = LLXR) -> Cost:
    remove_index(db)
    return index_cost(tree, db, *flags, llxr=llxr)
