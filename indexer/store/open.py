"""Opens an index for reading."""

import logging
import shutil
import sqlite3
import time
from collections.abc import Iterable
from contextlib import closing, nullcontext, suppress
from pathlib import Path

from indexer.errors import DamagedIndexError, UserError
from indexer.processes.scratch import scratch_folder, temporary_folder
from indexer.store.full_disk import is_disk_full
from indexer.store.header import REVISION, is_index
from indexer.store.reader import Index

SECONDS_BETWEEN_REPORTS = 2

_log = logging.getLogger("llxr")


def open_index(path: Path, copies: Path | None = None) -> Index:
    """An index of an older format is read through a migrated copy. The file is never written.

    Processes that give the same folder of `copies` share one.
    """
    try:
        if not is_index(path):
            raise UserError(f"{path} is not an LLXR index")
        connection = _connect(path)
        revision = _revision(connection)
        if revision > int(REVISION):
            raise UserError(f"{path} was written by a newer LLXR: upgrade, or use another file")
        return Index(connection if revision == int(REVISION) else _migrated(path, copies))
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except DamagedIndexError as error:
        raise DamagedIndexError(error.__cause__, path) from error
    except sqlite3.DatabaseError as error:
        raise DamagedIndexError(error, path) from error


def is_sound(path: Path) -> bool:
    """Tells whether SQLite finds the file intact. This reads all of it."""
    with suppress(sqlite3.DatabaseError), closing(_connect(path)) as connection:
        return connection.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
    return False


def _revision(connection: sqlite3.Connection) -> int:
    row = connection.execute("SELECT version_num FROM alembic_version").fetchone()
    if not row or not str(row[0]).isdecimal() or int(row[0]) < 1:
        raise sqlite3.DatabaseError("it names no format")
    return int(row[0])


def _connect(path: Path) -> sqlite3.Connection:
    uri = f"{path.resolve().as_uri()}?immutable=1"
    connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
    connection.execute("PRAGMA cache_size = -32768")
    return connection


def remove_copies(copies: Path, but_of: Iterable[Path]) -> None:
    with suppress(OSError):  # An index has gone just now, so this will be called again.
        kept = set(map(_name_of_copy, but_of))
        for copy in copies.glob("*.db"):
            if copy.name not in kept:
                copy.unlink(missing_ok=True)


def _name_of_copy(path: Path) -> str:
    status = path.stat()
    return f"{status.st_dev}-{status.st_ino}-{status.st_mtime_ns}.db"


def _migrated(path: Path, copies: Path | None) -> sqlite3.Connection:
    from filelock import FileLock

    try:
        with nullcontext(copies) if copies else scratch_folder() as folder:
            copy = folder / _name_of_copy(path)
            with FileLock(copy.with_suffix(".lock")):
                if not copy.exists():
                    _convert(path, copy)
            return _connect(copy)  # An open file outlives its name.
    except (OSError, sqlite3.OperationalError) as error:
        if not is_disk_full(error):
            raise
        raise UserError(
            f"{temporary_folder()} has no room for a converted copy of {path}:"
            " free some, or set TMPDIR to another folder"
        ) from error


def _convert(path: Path, copy: Path) -> None:
    from indexer.store.versions import migrate  # Alembic takes a third of a second to import.

    _log.warning(
        "%s has an older format: until `llxr index` replaces it, a copy is converted", path
    )
    draft, told = copy.with_suffix(".tmp"), time.monotonic()

    def tell(share: float) -> None:
        nonlocal told
        if time.monotonic() - told >= SECONDS_BETWEEN_REPORTS:
            told = time.monotonic()
            _log.warning("converting %s: %.0f%%", path, 100 * share)

    try:
        migrate(shutil.copyfile(path, draft), tell)
        draft.replace(copy)
    finally:
        draft.unlink(missing_ok=True)
