"""The time that the work for one request may take, and whether anybody still waits for it.

Each read of an index checks the deadline of its context, so no query has to pass it on.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class StoppedError(Exception):
    """The work has run out of time, or is no longer wanted."""


class Deadline:
    def __init__(self, seconds: float = math.inf) -> None:
        self._deadline = time.monotonic() + seconds
        self.is_withdrawn = False

    def lift(self) -> None:
        self._deadline = math.inf

    def withdraw(self) -> None:
        """Any thread may call this."""
        self.is_withdrawn = True

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    @property
    def is_over(self) -> bool:
        return self.is_withdrawn or time.monotonic() > self._deadline


_current: ContextVar[Deadline | None] = ContextVar("deadline", default=None)


@contextmanager
def deadline_in(seconds: float = math.inf) -> Iterator[Deadline]:
    """It holds for the threads that inherit this context too, and stops them when it ends."""
    deadline = Deadline(seconds)
    token = _current.set(deadline)
    try:
        yield deadline
    finally:
        deadline.withdraw()
        _current.reset(token)


def must_stop() -> bool:
    deadline = _current.get()
    return deadline is not None and deadline.is_over


def check_deadline() -> None:
    if must_stop():
        raise StoppedError
