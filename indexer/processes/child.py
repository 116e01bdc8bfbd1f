"""A long-lived child process that runs one task, under a deadline for each call."""

import gc
import os
import pickle
import resource
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# -P: the working directory may be a user's tree, with an `indexer` folder of its own.
_COMMAND = (sys.executable, "-P", "-c", f"from {__name__} import serve; serve()")


@dataclass(frozen=True)
class Failure:
    reason: str


def attempt(task: Callable[[Item], Result], item: Item) -> Result | Failure:
    try:
        return task(item)
    except Exception as error:
        return Failure(f"{type(error).__name__}: {error}".removesuffix(": "))


class Child(Generic[Item, Result]):
    """Starts at the first call, and again after a crash. It ends when its parent does."""

    def __init__(
        self,
        task: Callable[[Item], Result],
        memory_bytes: int | None = None,
        stderr: int = subprocess.DEVNULL,
    ) -> None:
        self._stderr = stderr
        self._task = task
        self._memory_bytes = memory_bytes
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None

    def call(self, item: Item, seconds: float) -> Result | Failure:
        starting = self._running is None
        process, channel = self._running or self._start()
        try:
            if starting:
                channel.send((self._task, self._memory_bytes))
            channel.send((item, seconds))
            result: Result | Failure = channel.recv()
        except (EOFError, OSError):
            channel.close()
            self._running = None
            return Failure(_cause_of_death(process.wait(), seconds))
        return result

    def stop(self) -> None:
        """Safe from another thread: a call under way ends in a failure."""
        if running := self._running:
            running[0].kill()
            running[0].wait()

    def _start(self) -> tuple[subprocess.Popen[bytes], Connection]:
        ours, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen(
                _COMMAND,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=self._stderr,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                start_new_session=True,  # Ctrl-C is for the parent to handle
            )
        self._running = process, Connection(ours.detach())
        return self._running


def _cause_of_death(status: int, seconds: float) -> str:
    if status == -signal.SIGALRM:
        return f"no answer within {seconds:.0f} s"
    if status < 0:
        return f"the process died of {signal.Signals(-status).name}"
    return f"the process exited with status {status}"


def serve() -> None:
    channel = Connection(os.dup(sys.stdin.fileno()))
    gc.disable()  # Tasks make millions of objects and few cycles, so collect between calls.
    task, memory_bytes = channel.recv()
    gc.freeze()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if memory_bytes:
        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        if ceiling == resource.RLIM_INFINITY or memory_bytes < ceiling:
            resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, ceiling))
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    while True:
        try:
            item, seconds = channel.recv()
        except EOFError:
            return
        # The alarm ends the process even inside native code, and even if the parent is gone.
        signal.setitimer(signal.ITIMER_REAL, seconds)
        result = attempt(task, item)
        signal.setitimer(signal.ITIMER_REAL, 0)
        channel.send_bytes(pickle.dumps(result, pickle.HIGHEST_PROTOCOL))
        del item, result
        gc.collect(0)
