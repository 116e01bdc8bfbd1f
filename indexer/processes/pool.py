"""Spreading a task over the cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from queue import LifoQueue
from threading import Event
from typing import Any, Generic, Protocol, TypeVar

from indexer.processes.child import Child, Failure, attempt
from indexer.processes.logs import LogEntry

BATCH_BYTES = 2**20
"""A batch takes a few tenths of a second, so the round trip costs little."""
BATCH_ITEMS = 256
BATCHES_AHEAD = 24
"""How many batches wait for each worker. They keep it busy while results are being stored."""
MAX_OBJECTS = 7_000_000
"""A worker that holds more, about 700 MB, is replaced. Python gives little memory back."""
MAX_OBJECTS_HANDED_OVER = 4_000_000
"""A worker that holds more does not take over the next task."""


class Work(Protocol):
    @property
    def size(self) -> int:
        """The item's size in bytes, which decides its batch and its deadline."""


Item = TypeVar("Item", bound=Work)
Result = TypeVar("Result")


class Executor(Protocol):
    @property
    def is_local(self) -> bool:
        """Tells whether its workers can open this machine's files."""

    def map(
        self, task: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Result | Failure]]:
        """Yields each item with its result, in order, and logs here what the task logs.

        `task` is pickled once for each worker, and may keep state there.
        """

    def ask_other_machines(
        self, function: Callable[..., Result], *arguments: object
    ) -> list[Result]:
        """Calls the function in each worker that need not be on this machine."""


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    size = 0
    for item in items:
        batch.append(item)
        size += item.size
        if size >= BATCH_BYTES or len(batch) == BATCH_ITEMS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


@dataclass(frozen=True)
class _BatchTask(Generic[Item, Result]):
    task: Callable[[Item], Result]

    def __call__(self, batch: list[Item]) -> list[Result | Failure]:
        return [attempt(self.task, item) for item in batch]


@dataclass(frozen=True)
class BatchResult(Generic[Result]):
    results: list[Result | Failure]
    entries: list[LogEntry]
    """They travel with the results, since a Dask worker's own log is on another machine."""

    def deliver(self, batch: list[Item]) -> Iterable[tuple[Item, Result | Failure]]:
        """Logs the entries in this process, and pairs each item with its result."""
        for entry in self.entries:
            entry.log()
        return zip(batch, self.results, strict=True)


class Worker(Generic[Item, Result]):
    """A child that takes batches. A crash or a hang costs only the item that caused it."""

    def __init__(self, task: Callable[[Item], Result], seconds_per_megabyte: float) -> None:
        self._entries: list[LogEntry] = []
        self._child = Child(_BatchTask(task), on_log=self._entries.append)
        self._seconds_per_megabyte = seconds_per_megabyte
        self._stopped = Event()
        self._runs, self._objects_needed = 0, 0

    def give(self, task: Callable[[Item], Result]) -> None:
        if self._child.objects_held > MAX_OBJECTS_HANDED_OVER:
            self._child.discard()
        self._child.give(_BatchTask(task))
        self._runs = 0

    def _bound_memory(self) -> None:
        """What a task builds for its first batch it would build again, so that does not count."""
        if self._runs == 2:  # The count that came with the second batch is that after the first.
            self._objects_needed = self._child.objects_held
        if self._runs > 2 and self._child.objects_held > max(MAX_OBJECTS, 2 * self._objects_needed):
            self._child.discard()
            self._runs = 0
        self._runs += 1

    def run(self, batch: list[Item]) -> BatchResult[Result]:
        self._bound_memory()
        self._entries.clear()
        results = self._call(batch)
        if not isinstance(results, Failure):
            return BatchResult(results, self._entries.copy())
        # Each item runs again alone, and logs again what it logged the first time.
        retried = (self._call([item]) for item in batch)
        results = [result if isinstance(result, Failure) else result[0] for result in retried]
        return BatchResult(results, list(dict.fromkeys(self._entries)))

    def _call(self, batch: list[Item]) -> list[Result | Failure] | Failure:
        if self._stopped.is_set():
            return Failure("stopped")
        megabytes = sum(item.size for item in batch) / 2**20
        return self._child.call(batch, self._seconds_per_megabyte * (megabytes + 4))

    def stop(self, *, waits: bool = True) -> None:
        self._stopped.set()
        self._child.stop(waits=waits)


class InProcess:
    """It saves starting workers, but has no deadline, and a crash ends the caller."""

    is_local = True

    def map(
        self, task: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Result | Failure]]:
        return ((item, attempt(task, item)) for item in items)

    def ask_other_machines(
        self, function: Callable[..., Result], *arguments: object
    ) -> list[Result]:
        return []


@dataclass(frozen=True)
class LocalPool:
    is_local = True

    jobs: int
    seconds_per_megabyte: float = 15
    _kept: list[list[Worker[Any, Any]]] = field(default_factory=list, repr=False, compare=False)

    def ask_other_machines(
        self, function: Callable[..., Result], *arguments: object
    ) -> list[Result]:
        return []

    @contextmanager
    def keeping_workers(self) -> Iterator[None]:
        """Within it, each `map` takes over the processes of the last."""
        self._kept.append([])
        try:
            yield
        finally:
            for worker in self._kept.pop():
                worker.stop(waits=False)

    def map(
        self, task: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Result | Failure]]:
        spare = self._kept[-1] if self._kept else []
        workers, spare[:] = spare.copy(), []
        for worker in workers:
            worker.give(task)
        workers += (Worker(task, self.seconds_per_megabyte) for _ in range(len(workers), self.jobs))
        idle: LifoQueue[Worker[Item, Result]] = LifoQueue()
        for worker in workers:
            idle.put(worker)

        def run(batch: list[Item]) -> Iterable[tuple[Item, Result | Failure]]:
            worker = idle.get()
            try:
                return worker.run(batch).deliver(batch)
            finally:
                idle.put(worker)

        pending: deque[Future[Iterable[tuple[Item, Result | Failure]]]] = deque()
        with ThreadPoolExecutor(self.jobs) as threads:
            try:
                for batch in batches(items):
                    pending.append(threads.submit(run, batch))
                    if len(pending) > self.jobs * BATCHES_AHEAD:
                        yield from pending.popleft().result()
                while pending:
                    yield from pending.popleft().result()
                if self._kept:
                    spare += workers
                    workers = []
            finally:
                for worker in workers:
                    worker.stop()
