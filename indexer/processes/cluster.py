"""Spreading a task over a Dask cluster."""

import asyncio
import pickle
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from queue import LifoQueue
from typing import Any, cast

from indexer.errors import UserError
from indexer.processes.child import Failure
from indexer.processes.pool import (
    BATCHES_AHEAD,
    BatchResult,
    Item,
    LocalPool,
    Result,
    Worker,
    batches,
)
from indexer.processes.versions import versions

try:
    import dask.config
    import distributed
except ImportError as error:
    raise UserError("--scheduler needs Dask: pip install 'llxr[dask]'") from error

CONNECT_SECONDS = 5
FIRST_WORKER_SECONDS = 30
_SETTINGS = {
    "distributed.admin.large-graph-warning-threshold": "1TB",  # A batch carries its files.
    "distributed.comm.timeouts.connect": CONNECT_SECONDS,
}


@contextmanager
def connect(address: str) -> Iterator["Cluster"]:
    with dask.config.set(_SETTINGS):
        try:
            client = distributed.Client(address, set_as_default=False)
        except (OSError, TypeError, ValueError) as error:
            reason = error.__cause__ or error
            raise UserError(f"cannot reach a Dask scheduler at {address}: {reason}") from error
        with client:
            try:
                client.wait_for_workers(1, FIRST_WORKER_SECONDS)
            except TimeoutError as error:
                raise UserError(f"the Dask scheduler at {address} has no workers") from error
            for worker, theirs in _ask_workers(client, versions).items():
                _require_same_versions(worker, theirs, versions())
            yield Cluster(client)


def _ask_workers(
    client: distributed.Client, function: Callable[..., Result], *arguments: object
) -> dict[str, Result]:
    """Gives the answers by address. A thread works each out, so the worker stays responsive."""
    answers = dict(client.run(asyncio.to_thread, function, *arguments, on_error="return"))
    for worker, answer in answers.items():
        if isinstance(answer, Exception):
            raise UserError(
                f"the Dask worker {worker} failed, and may lack this version of LLXR:"
                f" {_first_line(answer)}"
            )
    return answers


def _require_same_versions(worker: str, theirs: dict[str, str], ours: dict[str, str]) -> None:
    for name, own in ours.items():
        if theirs.get(name) != own:
            raise UserError(
                f"the Dask worker {worker} has {name} {theirs.get(name)}, and llxr index has {own}:"
                " install the same on both, and restart the worker"
            )


@dataclass(frozen=True)
class Cluster:
    """An `Executor`. Dask runs a lost worker's batches again elsewhere."""

    is_local = False

    client: distributed.Client
    seconds_per_megabyte: float = LocalPool.seconds_per_megabyte

    def ask_other_machines(
        self, function: Callable[..., Result], *arguments: object
    ) -> list[Result]:
        return list(_ask_workers(self.client, function, *arguments).values())

    def map(
        self, task: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[tuple[Item, Result | Failure]]:
        pending: deque[tuple[list[Item], distributed.Future[bytes]]] = deque()

        def oldest() -> Iterable[tuple[Item, Result | Failure]]:
            batch, future = pending.popleft()
            outcome: BatchResult[Result] = pickle.loads(future.result())
            return outcome.deliver(batch)

        try:
            with self._installed(task) as name:
                for batch in batches(items):
                    # The batch goes as bytes, or Dask would search it for futures.
                    content = pickle.dumps(batch)
                    future = self.client.submit(_run, name, content, versions(), pure=False)
                    pending.append((batch, future))
                    while len(pending) > sum(self.client.nthreads().values()) * BATCHES_AHEAD:
                        yield from oldest()
                while pending:
                    yield from oldest()
        except (CancelledError, ConnectionError, distributed.KilledWorker) as error:
            raise UserError(f"the Dask cluster failed: {_first_line(error)}") from error
        finally:
            pending.clear()  # Dask cancels the futures that nobody holds.

    @contextmanager
    def _installed(self, task: object) -> Iterator[str]:
        name = f"llxr-{secrets.token_hex(8)}"
        plugin = _Children(pickle.dumps(task, pickle.HIGHEST_PROTOCOL), self.seconds_per_megabyte)
        try:
            try:
                self._register(plugin, name)
            except OSError:  # A worker was lost meanwhile. The second try leaves it out.
                self._register(plugin, name)
            yield name
        finally:
            if self.client.status == "running":
                with suppress(OSError, ValueError):  # A worker is lost, or never got the plugin.
                    self.client.unregister_worker_plugin(name)

    def _register(self, plugin: "_Children", name: str) -> None:
        try:
            self.client.register_plugin(plugin, name)
        except ImportError as error:
            raise UserError(f"the Dask cluster needs LLXR installed: {error}") from error


class _Children(distributed.WorkerPlugin):
    """Keeps a child process for each thread of a Dask worker.

    The scheduler keeps a plugin and gives it to workers that join later, whereas scattered data
    is lost with the workers that hold it.
    """

    def __init__(self, task: bytes, seconds_per_megabyte: float) -> None:
        self._task = task
        self._seconds_per_megabyte = seconds_per_megabyte
        self._is_stopped = False

    def setup(self, worker: distributed.Worker) -> None:
        task = cast(Callable[[Any], Any], _Pickled(self._task))
        threads = range(worker.state.nthreads)
        self._children = [Worker(task, self._seconds_per_megabyte) for _ in threads]
        self._idle: LifoQueue[Worker[Any, Any]] = LifoQueue()
        for child in self._children:
            self._idle.put(child)

    def run(self, batch: list[Any]) -> BatchResult[Any]:
        child = self._idle.get()
        try:
            results = child.run(batch)
        finally:
            self._idle.put(child)
        if self._is_stopped:  # The worker is leaving, and the failures are not the items' fault.
            raise distributed.Reschedule
        return results

    def teardown(self, worker: distributed.Worker) -> None:
        self._is_stopped = True
        for child in self._children:
            child.stop()


@dataclass(frozen=True)
class _Pickled:
    """Unpickles as the object that `content` holds, so only the child builds that object."""

    content: bytes

    def __reduce__(self) -> tuple[Callable[[bytes], object], tuple[bytes]]:
        return pickle.loads, (self.content,)


def _run(name: str, batch: bytes, wanted: dict[str, str]) -> bytes:
    worker = distributed.get_worker()
    _require_same_versions(worker.address, versions(), wanted)  # It may have joined late.
    children = worker.plugins[name]
    assert isinstance(children, _Children)
    return pickle.dumps(children.run(pickle.loads(batch)), pickle.HIGHEST_PROTOCOL)


def _first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0] or type(error).__name__
