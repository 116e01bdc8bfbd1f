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
from contextlib import suppress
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
        warm_up: Item | None = None,
    ) -> None:
        """With `warm_up`, the child runs that item once, and each crash costs it only a fork."""
        self._warm_up = warm_up
        self._stderr = stderr
        self._task = task
        self._memory_bytes = memory_bytes
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None

    def call(self, item: Item, seconds: float) -> Result | Failure:
        starting = self._running is None
        process, channel = self._running or self._start()
        try:
            if starting:
                channel.send((self._task, self._memory_bytes, self._warm_up))
            channel.send((item, seconds))
            result: Result | Failure | _Death = channel.recv()
        except (EOFError, OSError):
            channel.close()
            self._running = None
            result = _Death(process.wait())
        return result.as_failure(seconds) if isinstance(result, _Death) else result

    def stop(self) -> None:
        """Safe from another thread: a call under way ends in a failure."""
        if running := self._running:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(running[0].pid, signal.SIGKILL)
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


@dataclass(frozen=True)
class _Death:
    status: int

    def as_failure(self, seconds: float) -> Failure:
        if self.status == -signal.SIGALRM:
            return Failure(f"no answer within {seconds:.0f} s")
        if self.status < 0:
            return Failure(f"the process died of {signal.Signals(-self.status).name}")
        return Failure(f"the process exited with status {self.status}")


def serve() -> None:
    channel = Connection(os.dup(sys.stdin.fileno()))
    gc.disable()  # Tasks make millions of objects and few cycles, so collect between calls.
    task, memory_bytes, warm_up = channel.recv()
    gc.freeze()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if memory_bytes:
        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        if ceiling == resource.RLIM_INFINITY or memory_bytes < ceiling:
            resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, ceiling))
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    if warm_up is not None:
        attempt(task, warm_up)
        while fork := os.fork():
            if not (status := os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1])):
                return
            channel.send(_Death(status))
    _answer_calls(task, channel)


def _answer_calls(task: Callable[[object], object], channel: Connection) -> None:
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
