"""A long-lived child process that runs one task, under a deadline for each call."""

import gc
import logging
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
from threading import Thread
from typing import Generic, TypeVar

from indexer.deadline import StoppedError
from indexer.errors import UserError
from indexer.processes.logs import LogEntry, current_item, forward_logs, name_of

Item = TypeVar("Item")
Result = TypeVar("Result")

FAULT = "LLXR failed"
NO_ANSWER = "no answer"

# -P: the working directory may be a user's tree, with an `indexer` folder of its own.
_COMMAND = (sys.executable, "-P", "-c", f"from {__name__} import serve; serve()")
_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    # glibc would give each large array back to the system, and fault its pages in again.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(64 << 20),
}

_log = logging.getLogger("llxr")


@dataclass(frozen=True)
class Failure:
    """Stands in for a result. A task returns one for a failure that it expects."""

    reason: str
    """One line."""
    is_fault: bool = False
    """The fault is LLXR's own, and the reason begins with "LLXR failed"."""
    error: UserError | None = None
    """It is not the item's fault, and would meet every other item too."""


def attempt(task: Callable[[Item], Result], item: Item) -> Result | Failure:
    """An exception from the task is a fault in LLXR, and is logged with its traceback."""
    token = current_item.set(item)
    try:
        return task(item)
    except StoppedError:
        raise
    except Exception as error:
        return _failure_from(error, name_of(item))
    finally:
        current_item.reset(token)


def _failure_from(error: Exception, subject: str) -> Failure:
    if isinstance(error, MemoryError):  # Like a deadline, this is a limit and not a fault.
        return Failure("out of memory")
    if isinstance(error, UserError):
        return Failure(str(error), error=error)
    _log.error("%s: %s", subject, FAULT, exc_info=error)
    return Failure(f"{FAULT}: {_one_line(error)}", is_fault=True)


def _one_line(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".partition("\n")[0].removesuffix(": ")


class Child(Generic[Item, Result]):
    """The process starts at the first call, and again after a crash. It ends with its parent."""

    def __init__(
        self,
        task: Callable[[Item], Result],
        memory_bytes: int | None = None,
        stderr: int = subprocess.DEVNULL,
        warm_up: Item | None = None,
        on_log: Callable[[LogEntry], None] = LogEntry.log,
    ) -> None:
        """`on_log` is given whatever the child logs, during the call that caused it.

        `warm_up` is an item that makes the task load its native library. The child runs it once,
        so that each crash costs only a fork. If that gives a failure, so does every call.
        """
        self._task = task
        self._memory_bytes = memory_bytes
        self._stderr = stderr
        self._warm_up = warm_up
        self._on_log = on_log
        self._running: tuple[subprocess.Popen[bytes], Connection] | None = None
        self._logged_start_error = ""
        self._is_task_new = False
        self._is_stopped = False
        self.objects_held = 0
        """How many the process held when it took its last item."""

    def give(self, task: Callable[[Item], Result]) -> None:
        """A process that is running takes the task over, which saves importing LLXR again."""
        self._task, self._is_task_new = task, True

    def _hand_over(self) -> None:
        self._is_task_new = False
        if running := self._running:
            with suppress(EOFError, OSError):
                running[1].send((_NewTask(self._task), 0))
                if running[1].recv() == "ready":
                    return
            self.discard()  # A new process tells what is wrong, if anything is.

    def call(self, item: Item, seconds: float) -> Result | Failure:
        """A process that died before it took the item is replaced, and the item is not blamed."""
        if self._is_task_new:
            self._hand_over()
        was_idle = self._running is not None
        reply, is_taken = self._exchange(item, seconds)
        if isinstance(reply, Death) and not is_taken:
            is_retried = was_idle and not self._is_stopped
            self.discard()
            if is_retried:
                return self.call(item, seconds)
        return reply.as_failure(seconds) if isinstance(reply, Death) else reply

    def _exchange(self, item: Item, seconds: float) -> tuple["Result | Failure | Death", bool]:
        """Gives the reply, and whether the child had taken the item."""
        is_starting = self._running is None
        process, channel = self._running or self._start()
        start_error, is_taken = "", False
        try:
            if is_starting:
                start_error = self._send_task(process, channel)
                channel.recv()  # The child says that it is ready.
                start_error = ""
            channel.send((item, seconds))
            reply: Result | Failure | Death | LogEntry | _Taken
            while isinstance(reply := channel.recv(), LogEntry | _Taken):
                if isinstance(reply, _Taken):
                    is_taken, self.objects_held = True, reply.objects_held
                else:
                    self._on_log(reply)
        except (EOFError, OSError):
            channel.close()
            self._running = None
            reply = Death(process.wait())
        return self._failure_to_start(start_error) if start_error else reply, is_taken

    def discard(self) -> None:
        """The next call starts a new process."""
        self.objects_held = 0
        if running := self._running:
            self.stop()
            running[1].close()
            self._running = None

    def stop(self, *, waits: bool = True) -> None:
        """Another thread may call this. A call that is under way then ends in a failure.

        The system takes a fifth of a second to clear a large process away.
        """
        self._is_stopped = True
        if running := self._running:
            with suppress(ProcessLookupError, PermissionError):  # It has ended already.
                os.killpg(running[0].pid, signal.SIGKILL)
            if waits:
                running[0].wait()
            else:
                Thread(target=running[0].wait, daemon=True).start()

    def _start(self) -> tuple[subprocess.Popen[bytes], Connection]:
        self._is_stopped = False
        ours, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen(
                _COMMAND,
                stdin=theirs.fileno(),
                stdout=self._stderr,  # See `_end_start_up`.
                stderr=subprocess.PIPE,
                env=os.environ | _ENVIRONMENT,
                start_new_session=True,  # Ctrl-C is for the parent to handle.
            )
        self._running = process, Connection(ours.detach())
        return self._running

    def _send_task(self, process: subprocess.Popen[bytes], channel: Connection) -> str:
        """Returns what the child wrote to standard error before it was ready, or before it died."""
        assert process.stderr
        with process.stderr as stderr:
            with suppress(ConnectionError):  # The caller's next use of the channel fails too.
                channel.send((self._task, self._memory_bytes, self._warm_up))
            return stderr.read().decode(errors="replace").strip()

    def _failure_to_start(self, stderr: str) -> Failure:
        summary = f"{FAULT} to start a child process"
        if stderr != self._logged_start_error:  # Each further call would log the same again.
            self._logged_start_error = stderr
            self._on_log(LogEntry(_log.name, logging.ERROR, f"{summary}\n{stderr}"))
        return Failure(f"{summary}: {stderr.splitlines()[-1]}")


@dataclass(frozen=True)
class _NewTask:
    task: Callable[..., object]


@dataclass(frozen=True)
class _Taken:
    """The child says that it has the item, so that a death from now on is the item's doing."""

    objects_held: int


@dataclass(frozen=True)
class Death:
    status: int
    """The exit status, or minus the number of the signal."""

    def as_failure(self, seconds: float) -> Failure:
        if self.status == -signal.SIGALRM:
            return Failure(f"{NO_ANSWER} within {seconds:.0f} s")
        if self.status < 0:
            return Failure(f"the process died of {signal.Signals(-self.status).name}")
        return Failure(f"the process exited with status {self.status}")


def serve() -> None:
    """The child's main function."""
    channel = Connection(os.dup(sys.stdin.fileno()))
    gc.disable()  # Tasks make millions of objects and few cycles, so collect between calls.
    task, memory_bytes, warm_up = channel.recv()
    gc.freeze()
    forward_logs(channel.send)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if memory_bytes:
        ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
        if ceiling == resource.RLIM_INFINITY or memory_bytes < ceiling:
            with suppress(ValueError, OSError):  # macOS refuses it.
                resource.setrlimit(resource.RLIMIT_DATA, (memory_bytes, ceiling))
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    _end_start_up(channel)
    if warm_up is not None:
        task = _warmed_up(task, warm_up)
        while fork := os.fork():
            if not (status := os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1])):
                return
            channel.send(Death(status))
    tasks = [task]
    del task  # A later one takes its place, and its memory.
    _answer_calls(tasks.pop(), channel)


def _end_start_up(channel: Connection) -> None:
    """Until now, standard error was a pipe, from which the parent learns why a start failed.

    The file that takes its place came as standard output, which from now on is discarded.
    """
    os.dup2(sys.stdout.fileno(), sys.stderr.fileno())
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), sys.stdout.fileno())
    channel.send("ready")


def _warmed_up(task: Callable[[object], object], item: object) -> Callable[[object], object]:
    """The task, or if it fails on the item, one that always gives that failure."""
    outcome = attempt(task, item)
    return (lambda _: outcome) if isinstance(outcome, Failure) else task


def _answer_calls(task: Callable[[object], object], channel: Connection) -> None:
    while True:
        try:
            item, seconds = channel.recv()
            if isinstance(item, _NewTask):
                task = item.task
                gc.collect()
                channel.send("ready")
            else:
                channel.send(_Taken(sys.getallocatedblocks()))
                channel.send_bytes(_pickled_result(task, item, seconds))
            del item
        except (EOFError, OSError):  # The parent is gone.
            return
        except Exception as error:
            channel.send(_failure_from(error, "pickling an item or its result"))
        gc.collect(0)


def _pickled_result(task: Callable[[object], object], item: object, seconds: float) -> bytes:
    # The alarm ends the process even inside native code, and even if the parent is gone.
    signal.setitimer(signal.ITIMER_REAL, seconds)
    result = attempt(task, item)
    signal.setitimer(signal.ITIMER_REAL, 0)
    return pickle.dumps(result, pickle.HIGHEST_PROTOCOL)
