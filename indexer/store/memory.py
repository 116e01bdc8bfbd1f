"""An index that lives in memory alone."""

import sqlite3

from sqlalchemy.dialects import sqlite
from sqlalchemy.schema import CreateIndex, CreateTable

from indexer.store.reader import Index
from indexer.store.schema import metadata


def draft_in_memory() -> sqlite3.Connection:
    """It is never stored, so it needs no migrations."""
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    for table in metadata.sorted_tables:
        connection.execute(str(CreateTable(table).compile(dialect=sqlite.dialect())))
        for index in table.indexes:
            connection.execute(str(CreateIndex(index).compile(dialect=sqlite.dialect())))
    return connection


def index_from(image: bytes) -> Index:
    """Takes what `serialize` has made of a finished draft, perhaps in another process."""
    connection = sqlite3.connect(":memory:", check_same_thread=False)
    connection.deserialize(image)
    return Index(connection)
