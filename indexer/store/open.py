"""Opens an index for reading."""

import logging
import shutil
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path

from indexer.errors import DamagedIndexError, UserError
from indexer.processes.scratch import scratch_folder, temporary_folder
from indexer.store.chain import Chain, connect, read_chain
from indexer.store.full_disk import is_disk_full, is_trouble_of_the_system
from indexer.store.header import REVISION, is_index
from indexer.store.reader import Index

SECONDS_BETWEEN_REPORTS = 2

_log = logging.getLogger("llxr")


def open_index(path: Path, copies: Path | None = None) -> Index:
    """Gives the generation that is served."""
    return Index(open_chain(path, copies).served, readable_at(path, copies))


def open_chain(path: Path, copies: Path | None = None, earlier: Chain | None = None) -> Chain:
    """An index of an older format is read through a migrated copy. The file is never written.

    Processes that give the same folder of `copies` share one.
    """
    with _blaming(path):
        return read_chain(path.resolve(), partial(_connect_to_first, path, copies), earlier)


def readable_at(path: Path, copies: Path | None) -> Path:
    """Gives the file that another process can open without converting it again."""
    with suppress(OSError):
        if copies and (copy := copies / _name_of_copy(path)).exists():
            return copy
    return path.resolve()


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except DamagedIndexError as error:
        raise DamagedIndexError(error.reason, path) from error
    except sqlite3.DatabaseError as error:
        if is_trouble_of_the_system(error):
            raise UserError(f"cannot read {path}: {error}") from error
        raise DamagedIndexError(error, path) from error


def _connect_to_first(given: Path, copies: Path | None, path: Path) -> sqlite3.Connection:
    if not is_index(path):
        raise UserError(f"{given} is not an LLXR index")
    connection = connect(path)
    return _migrated(given, copies) if _is_older(connection, given) else connection


def has_older_format(path: Path) -> bool:
    with _blaming(path), closing(connect(path)) as connection:
        return _is_older(connection, path)


def _is_older(connection: sqlite3.Connection, path: Path) -> bool:
    row = connection.execute("SELECT version_num FROM alembic_version").fetchone()
    if not row or not str(row[0]).isdecimal() or int(row[0]) < 1:
        raise sqlite3.DatabaseError("it names no format")
    if int(row[0]) > int(REVISION):
        raise UserError(f"{path} was written by a newer LLXR: upgrade, or use another file")
    return int(row[0]) < int(REVISION)


def is_sound(path: Path) -> bool:
    """Tells whether SQLite finds the file intact. This reads all of it."""
    with suppress(sqlite3.DatabaseError), closing(connect(path.resolve())) as connection:
        return connection.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
    return False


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
                    _make_copy(path, copy)
            return connect(copy.resolve())  # An open file outlives its name.
    except (OSError, sqlite3.OperationalError) as error:
        if not is_disk_full(error):
            raise
        raise UserError(
            f"{temporary_folder()} has no room for a converted copy of {path}:"
            " free some, or set TMPDIR to another folder"
        ) from error


def _make_copy(path: Path, copy: Path) -> None:
    _log.warning(
        "%s has an older format: until `llxr index` replaces it, a copy is converted", path
    )
    draft = copy.with_suffix(".tmp")
    try:
        convert(path, draft)
        draft.replace(copy)
    finally:
        draft.unlink(missing_ok=True)


def convert(path: Path, draft: Path) -> None:
    """Writes a copy of an older index in today's format."""
    from indexer.store.versions import migrate  # Alembic takes a third of a second to import.

    told = time.monotonic()

    def tell(share: float) -> None:
        nonlocal told
        if time.monotonic() - told >= SECONDS_BETWEEN_REPORTS:
            told = time.monotonic()
            _log.warning("converting %s: %.0f%%", path, 100 * share)

    try:
        draft.touch(0o600)  # The index may be private.
        migrate(shutil.copyfile(path, draft), tell)
    except sqlite3.DatabaseError as error:
        if is_trouble_of_the_system(error):
            raise
        raise DamagedIndexError(error, path) from error
