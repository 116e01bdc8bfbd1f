import sqlite3
from collections.abc import Iterable, Sequence

from sqlalchemy import Table


def insert(db: sqlite3.Connection, table: Table, rows: Iterable[Sequence[object]]) -> None:
    """Each row has a value for every column, in order. It replaces one with the same key."""
    slots = ",".join("?" * len(table.columns))
    db.executemany(f"INSERT OR REPLACE INTO {table.name} VALUES ({slots})", rows)
