"""A child process that the threads of a server share, each under its own deadline."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from threading import Lock
from typing import Generic, TypeVar

from indexer.deadline import StoppedError, check_deadline
from indexer.processes.child import Child, Failure

Item = TypeVar("Item")
Result = TypeVar("Result")

GRACE_SECONDS = 1.0
"""How long a call that nobody wants may go on. A new process would take about as long to start."""
_CHECK_SECONDS = 0.02


def result_of(future: Future[Result]) -> Result:
    """Raises StoppedError if the caller's deadline ends first."""
    while not wait([future], _CHECK_SECONDS).done:
        check_deadline()
    return future.result()


class SharedChild(Generic[Item, Result]):
    """Calls take turns. One whose deadline ends raises StoppedError, and leaves no work behind."""

    def __init__(self, task: Callable[[Item], Result], memory_bytes: int) -> None:
        self._task, self._memory_bytes = task, memory_bytes
        self._child = Child(task, memory_bytes)
        self._turn, self._thread = Lock(), ThreadPoolExecutor(1)

    def call(self, item: Item, seconds: float) -> Result | Failure:
        while not self._turn.acquire(timeout=_CHECK_SECONDS):
            check_deadline()
        try:
            check_deadline()
            return self._await(self._thread.submit(self._child.call, item, seconds))
        finally:
            self._turn.release()

    def _await(self, call: Future[Result | Failure]) -> Result | Failure:
        try:
            return result_of(call)
        except StoppedError:
            if not wait([call], GRACE_SECONDS).done:
                self._child.stop()
                self._child = Child(self._task, self._memory_bytes)
            raise
