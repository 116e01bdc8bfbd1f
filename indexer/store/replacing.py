"""Putting a new index in the place of the old one, all at once or not at all."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy.exc import OperationalError

from indexer.errors import UserError
from indexer.store.header import APPLICATION_ID, is_index
from indexer.store.versions import migrate


def working_files(path: Path) -> tuple[Path, Path]:
    """The lock and the draft that stand beside an index."""
    return Path(f"{path}.lock"), Path(f"{path}.tmp")


@contextmanager
def replacing(path: Path) -> Iterator[sqlite3.Connection]:
    """Gives a draft to fill, which becomes the index unless the block raises."""
    target = path.resolve()
    lock, draft = working_files(target)
    try:
        if not target.parent.is_dir():
            raise UserError(f"cannot write {path}: there is no folder {path.parent}")
        if target.exists() and not _is_replaceable(target):
            raise UserError(f"{path} is not an LLXR index, so it was left alone")
        with FileLock(lock, blocking=False):
            try:
                with closing(_new_draft(draft)) as connection:
                    yield connection
                    connection.commit()
                _sync(draft)
                draft.replace(target)
                _sync(target.parent)
            finally:
                draft.unlink(missing_ok=True)
    except Timeout as error:
        raise UserError(f"another llxr is writing {path}") from error
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error
    except (sqlite3.OperationalError, OperationalError) as error:
        raise UserError(f"cannot write {path}: {getattr(error, 'orig', error)}") from error


def _is_replaceable(path: Path) -> bool:
    return path.is_file() and (path.stat().st_size == 0 or is_index(path))


def _new_draft(draft: Path) -> sqlite3.Connection:
    draft.unlink(missing_ok=True)
    migrate(draft)
    connection = sqlite3.connect(draft)
    # A draft that fails is thrown away, so it needs no journal.
    connection.executescript(
        f"""
        PRAGMA application_id = {APPLICATION_ID};
        PRAGMA journal_mode = OFF;
        PRAGMA synchronous = OFF;
        PRAGMA cache_size = -65536;
        """
    )
    return connection


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
