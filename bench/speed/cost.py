"""What a run of `llxr index` costs, with every process that it starts."""

import ctypes
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Event

import psutil

from bench.speed.table import duration

LLXR = Path(sys.executable).with_name("llxr")
SECONDS_BETWEEN_SAMPLES = 0.5
"""Reading PSS walks the page tables, which takes time from what is measured."""
_PR_SET_CHILD_SUBREAPER = 36


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_bytes: int
    """The largest sampled sum of PSS, in which a shared page counts once."""

    def __str__(self) -> str:
        return f"{duration(self.wall)} (CPU {duration(self.cpu)})"


def index_cost(tree: Path, db: Path, *flags: str, llxr: Path = LLXR) -> Cost:
    # Adopt orphans, such as the child of a stopped worker, or their CPU time would be lost.
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    command = [str(llxr), "index", str(tree), "--db", str(db), *flags]
    ended = Event()
    cpu_before, started = _cpu_of_ended_children(), time.perf_counter()
    with ThreadPoolExecutor(1) as sampler:
        peak = sampler.submit(_peak_of_descendants, ended)
        try:
            run = subprocess.run(command, capture_output=True, text=True, check=False)
            wall = time.perf_counter() - started
        finally:
            ended.set()
    if run.returncode:
        sys.exit(f"llxr index failed:\n{run.stderr}")
    psutil.wait_procs(psutil.Process().children(), timeout=5)
    return Cost(wall, _cpu_of_ended_children() - cpu_before, peak.result())


def fresh_index_cost(tree: Path, db: Path, *flags: str, llxr: Path = LLXR) -> Cost:
    db.unlink(missing_ok=True)
    return index_cost(tree, db, *flags, llxr=llxr)


def _cpu_of_ended_children() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _peak_of_descendants(ended: Event) -> int:
    peak = 0
    while not ended.wait(SECONDS_BETWEEN_SAMPLES):
        total = 0
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
        peak = max(peak, total)
    return peak
