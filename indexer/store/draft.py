"""Replaces the old index with a new one, atomically."""

import os
import shutil
import socket
import sqlite3
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from indexer.errors import DamagedIndexError, UserError
from indexer.store.full_disk import is_disk_full
from indexer.store.header import APPLICATION_ID, is_index
from indexer.store.open import is_sound, open_index
from indexer.store.reader import Index

PAGE_BYTES = 32768
"""Most blobs are a few kB. With half this, a tenth of the file is left unused."""


Draft = sqlite3.Connection


class WorkingFiles(NamedTuple):
    """The files beside an index. They are hidden, under names that no file of a user's has."""

    lock: Path
    holder: Path
    """Says which process holds the lock."""
    draft: Path
    options: Path
    """A copy of the index's options, so that they outlast damage to it."""

    @classmethod
    def of(cls, index: Path) -> "WorkingFiles":
        return cls(*(index.with_name(f".{index.name}.llxr-{role}") for role in cls._fields))


class HeldIndex:
    """An index file that no other indexer can write."""

    def __init__(self, path: Path) -> None:
        self._path = path
        files = WorkingFiles.of(path)
        self._draft, self._options = files.draft, files.options
        self._is_sound: Future[bool] | None = None
        self.is_unreadable = False
        """`last` has found an index that is too damaged to open."""
        self._draft.unlink(missing_ok=True)  # of a run that was killed

    def copy_of_options(self) -> str:
        return self._options.read_text() if self._options.exists() else ""

    def copy_options(self, options: str) -> None:
        if options != self.copy_of_options():
            self._options.unlink(missing_ok=True)  # It may be another user's.
            if options:
                self._options.write_text(options)

    def last(self) -> Index | None:
        """Returns the existing index, or None if there is none or it is too damaged to open.

        All of it is then checked, beside the work. `require_sound` waits for the outcome.
        """
        if self._path.exists() and self._path.stat().st_size:
            with suppress(DamagedIndexError):
                last = open_index(self._path)
                self._is_sound = ThreadPoolExecutor(1).submit(is_sound, self._path)
                return last
            self.is_unreadable = True
        return None

    def is_sound(self) -> bool:
        return not self._is_sound or self._is_sound.result()

    def require_sound(self) -> None:
        if not self.is_sound():
            raise DamagedIndexError("SQLite finds faults in it", self._path)

    @contextmanager
    def draft(self, *, from_last: bool) -> Iterator[Draft]:
        """Gives a draft to fill, which becomes the index unless the block raises.

        Only an index of this format can be built on. An older one has no file that is up to date.
        """
        try:
            if from_last:
                shutil.copyfile(self._path, self._draft)
            else:
                self._create()
            with closing(sqlite3.connect(self._draft)) as connection:
                # A draft that fails is thrown away, so it needs no journal.
                for pragma in ("journal_mode = OFF", "synchronous = OFF", "cache_size = -65536"):
                    connection.execute(f"PRAGMA {pragma}")
                yield connection
                if from_last:
                    self.require_sound()
                connection.commit()
            if self._path.exists():
                shutil.copymode(self._path, self._draft)
            _sync(self._draft)
            self._draft.replace(self._path)
            _sync(self._path.parent)
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError):
                raise
            raise DamagedIndexError(error, self._path) from error
        finally:
            self._draft.unlink(missing_ok=True)

    def _create(self) -> None:
        from indexer.store.versions import migrate  # An update does without Alembic's slow import.

        with closing(sqlite3.connect(self._draft)) as connection:
            connection.execute(f"PRAGMA page_size = {PAGE_BYTES}")
            connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        migrate(self._draft)


@contextmanager
def holding(path: Path) -> Iterator[HeldIndex]:
    """The system drops the lock when its holder dies, so none is ever stale."""
    target = path.resolve()
    try:
        if not target.parent.is_dir():
            raise UserError(f"cannot write {path}: there is no folder {path.parent}")
        if target.exists() and not _is_replaceable(target):
            raise UserError(f"{path} is not an LLXR index, so it was left alone")
        lock, holder, *_ = WorkingFiles.of(target)
        # The next run may be another user's, who can delete our files here but not write them.
        with FileLock(lock, blocking=False, mode=0o666):
            try:
                holder.unlink(missing_ok=True)
                holder.write_text(f"process {os.getpid()} on {socket.gethostname()}")
                yield HeldIndex(target)
            finally:
                holder.unlink(missing_ok=True)
    except Timeout as error:
        raise UserError(f"{path} is being written by {_read_holder(holder)}") from error
    except (OSError, sqlite3.OperationalError) as error:
        cause = getattr(error, "strerror", error)
        if is_disk_full(error):
            cause = f"{target.parent} has no room for its draft"
        raise UserError(f"cannot write {path}: {cause}") from error


def _read_holder(note: Path) -> str:
    try:
        return f"another llxr, {note.read_text()}"
    except OSError:
        return "another llxr"


def _is_replaceable(path: Path) -> bool:
    return path.is_file() and (path.stat().st_size == 0 or is_index(path))


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
