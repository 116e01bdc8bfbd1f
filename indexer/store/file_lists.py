"""Writes a table that lists files by name."""

import json
import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import partial
from itertools import islice
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Table

from indexer.store.rows import insert

_ROWS_AT_ONCE = 100_000
_ID = np.dtype("<u4")


class FileLists:
    """An entry is twice a file's id, plus one bit. They wait here, and are inserted sorted."""

    def __init__(self, db: sqlite3.Connection, table: Table, *, is_new: bool) -> None:
        self._db, self._table, self._is_new = db, table, is_new
        self._entries: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))

    def add(self, names: Iterable[str], file: int, bit: int) -> None:
        entries, entry = self._entries, 2 * file + bit
        for name in names:
            entries[name].append(entry)

    def remove(
        self, is_removed: NDArray[np.bool_], names: Collection[str] | None = None
    ) -> list[str]:
        """Takes a flag for each file's id, and gives the names whose lists have changed.

        Without the files' names, it reads the whole table.
        """
        changed: list[tuple[bytes, str]] = []
        query = f"SELECT name, files FROM {self._table.name}"
        if names is None:
            cursor = self._db.execute(query)
        else:
            among = "WHERE name IN (SELECT value FROM json_each(?))"
            cursor = self._db.execute(f"{query} {among}", (json.dumps(list(names)),))
        while rows := list(islice(cursor, _ROWS_AT_ONCE)):
            blobs = list(map(itemgetter(1), rows))
            entries = np.frombuffer(b"".join(blobs), dtype=_ID)
            ends = np.cumsum(list(map(len, blobs))) // _ID.itemsize
            hits = np.flatnonzero(is_removed[entries >> 1])
            for row in np.unique(ends.searchsorted(hits, side="right")).tolist():
                own = np.frombuffer(blobs[row], dtype=_ID)
                changed.append((own[~is_removed[own >> 1]].tobytes(), rows[row][0]))
        self._db.executemany(f"UPDATE {self._table.name} SET files = ? WHERE name = ?", changed)
        emptied = ((name,) for files, name in changed if not files)
        self._db.executemany(f"DELETE FROM {self._table.name} WHERE name = ?", emptied)
        return [name for _, name in changed]

    def finish(self) -> None:
        insert(self._db, self._table, map(self._row, sorted(self._entries)))

    def _row(self, name: str) -> tuple[str, bytes]:
        query = f"SELECT files FROM {self._table.name} WHERE name = ?"
        earlier = None if self._is_new else self._db.execute(query, (name,)).fetchone()
        return name, (earlier[0] if earlier else b"") + self._entries[name].tobytes()
