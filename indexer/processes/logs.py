"""Carrying what a child process logs to the log of its parent."""

import logging
import reprlib
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass

current_item: ContextVar[object] = ContextVar("current_item", default=None)
"""The item that a task is working on. Each record that leaves the child names it."""

_SHORT = reprlib.Repr()
_SHORT.maxstring = _SHORT.maxother = 120


@dataclass(frozen=True)
class LogEntry:
    """A log record as plain values, which can always be pickled."""

    logger: str
    level: int
    text: str
    """The message, and then the traceback if there is one."""

    def log(self) -> None:
        logging.getLogger(self.logger).log(self.level, "%s", self.text)


def name_of(item: object) -> str:
    """The item's `path` if it has one, or else its shortened `repr`."""
    return getattr(item, "path", None) or _SHORT.repr(item)


def forward_logs(send: Callable[[LogEntry], None]) -> None:
    """Gives `send` every record of this process. The parent's log decides which levels to keep."""
    logging.basicConfig(
        handlers=[_Forwarder(send)], level=logging.NOTSET, format="%(message)s", force=True
    )


class _Forwarder(logging.Handler):
    def __init__(self, send: Callable[[LogEntry], None]) -> None:
        super().__init__()
        self._send = send

    def emit(self, record: logging.LogRecord) -> None:
        item, text = current_item.get(), self.format(record)
        prefix = "" if item is None else f"{name_of(item)}: "
        self._send(LogEntry(record.name, record.levelno, prefix + text.removeprefix(prefix)))
