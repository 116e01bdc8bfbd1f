"""The hidden files beside an index: its lock, and what the indexer that holds it is doing."""

import fcntl
import os
import socket
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout
from msgspec import DecodeError, Struct, json, structs

from indexer.errors import UserError
from indexer.model.stages import Activity

_NOTE_BYTES = 512
"""A note is padded to this length, so that one write replaces the last."""
_SECONDS_BETWEEN_TRIES = 0.05
_TRIES_WITHOUT_NOTE = 10


class WorkingFiles(NamedTuple):
    """They are under names that no file of a user's has."""

    lock: Path
    holder: Path
    """Has the `_Note` of the process that holds the lock."""
    draft: Path
    copy: Path
    """The draft of the index's own file, made while the work that goes into it is done."""
    anew: Path
    """An index that is to replace a damaged one."""
    options: Path
    """A copy of the index's options, so that they outlast damage to it."""

    @classmethod
    def of(cls, index: Path) -> "WorkingFiles":
        return cls(*(index.with_name(f"{prefix_of(index)}{role}") for role in cls._fields))


def prefix_of(index: Path) -> str:
    """The names of an index's working files and layers start with this."""
    return f".{index.name}.llxr-"


class _Note(Struct, frozen=True):
    process: str
    follows: bool
    activity: Activity | None = None
    """It is None until the holder has found something to do."""


class Holder:
    """Tells servers and other indexers what this one is doing."""

    def __init__(self, descriptor: int, follows: bool) -> None:
        self._descriptor = descriptor
        self._note = _Note(f"process {os.getpid()} on {socket.gethostname()}", follows)
        self.tell(None)

    def tell(self, activity: Activity | None) -> None:
        note = json.encode(structs.replace(self._note, activity=activity))
        os.pwrite(self._descriptor, note.ljust(_NOTE_BYTES), 0)


@contextmanager
def locking(index: Path, *, follows: bool) -> Iterator[Holder]:
    """The system drops a lock when its holder dies, so neither it nor the note is ever stale."""
    files = WorkingFiles.of(index)
    # The next run may be another user's, who can delete our files here but not write them.
    lock = FileLock(files.lock, blocking=False, mode=0o666)
    _acquire(lock, index, follows)
    try:
        files.holder.unlink(missing_ok=True)
        with files.holder.open("wb") as note:
            fcntl.flock(note, fcntl.LOCK_EX)
            yield Holder(note.fileno(), follows)
    finally:
        files.holder.unlink(missing_ok=True)
        lock.release()


def _acquire(lock: FileLock, index: Path, follows: bool) -> None:
    """One that follows a tree holds the lock only while it has work, so it is worth waiting for."""
    tries = 0
    while True:
        with suppress(Timeout):
            lock.acquire()
            return
        note = _live_note(index)
        tries = 0 if note else tries + 1
        if not follows and (not note.follows if note else tries > _TRIES_WITHOUT_NOTE):
            whose = f", {note.process}" if note else ""
            raise UserError(f"{index} is being written by another llxr{whose}")
        time.sleep(_SECONDS_BETWEEN_TRIES)


def _live_note(index: Path) -> _Note | None:
    with suppress(OSError, DecodeError), WorkingFiles.of(index).holder.open("rb") as note:
        try:
            fcntl.flock(note, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return json.decode(note.read(), type=_Note)
    return None


def activity_on(index: Path) -> Activity | None:
    """Gives None unless an indexer is at work on the index, whose path must be resolved."""
    note = _live_note(index)
    return note.activity if note else None
