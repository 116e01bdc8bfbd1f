"""Opening an index to read it."""

import sqlite3
from pathlib import Path

from indexer.errors import UserError
from indexer.store.header import REVISION, is_index
from indexer.store.reader import Index


def open_index(path: Path) -> Index:
    try:
        if not is_index(path):
            raise UserError(f"{path} is not an LLXR index")
        uri = f"{path.resolve().as_uri()}?immutable=1"
        connection = sqlite3.connect(uri, uri=True, check_same_thread=False)
        if connection.execute("SELECT version_num FROM alembic_version").fetchone() != (REVISION,):
            raise UserError(f"{path} was written by a newer LLXR: upgrade, or index again")
        return Index(connection)
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except sqlite3.DatabaseError as error:
        raise UserError(f"{path} is damaged ({error}): index again") from error
