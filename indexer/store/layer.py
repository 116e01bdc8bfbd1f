"""One SQLite file of an index."""

import json
import sqlite3
from collections.abc import Collection, Iterable
from threading import Lock
from typing import Any
from weakref import finalize

from msgspec import DecodeError, msgpack, structs

from indexer.deadline import check_deadline, must_stop
from indexer.errors import DamagedIndexError, UserError
from indexer.store.encoding import decode, encode
from indexer.store.full_disk import is_trouble_of_the_system
from indexer.store.header import APPLICATION_ID, REVISION
from indexer.store.manifest import Changes, Manifest
from indexer.store.parts import File, Problem

PAGE_BITS = 24
"""A record has at most two to this power of pages."""
SMALL_PAGE_BYTES, LARGE_PAGE_BYTES = 4096, 65536
"""SQLite's small pages leave a sixth of a file unused, and its large ones bloat a small file."""

_STEPS_BETWEEN_CHECKS = 100_000
_AMONG = "IN (SELECT value FROM json_each(?))"
_decode_problems = msgpack.Decoder(tuple[Problem, ...]).decode


class Layer:
    """Any thread may read it. Every read checks the deadline."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self._lock = Lock()
        connection.set_progress_handler(must_stop, _STEPS_BETWEEN_CHECKS)
        self.manifest, self.changes = Manifest(), Changes()

    @classmethod
    def of_finished(cls, connection: sqlite3.Connection) -> "Layer":
        layer = cls(connection)
        finalize(layer, connection.close)  # Left to itself, it would wait for the collector.
        headers = dict(layer.rows("SELECT name, content FROM headers"))
        try:
            layer.manifest = decode(headers["manifest"], Manifest)
            layer.changes = decode(headers["changes"], Changes)
        except (KeyError, TypeError, DecodeError) as error:
            raise DamagedIndexError(error) from error
        return layer

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            check_deadline()
            try:
                return self.connection.execute(query, values).fetchall()
            except sqlite3.DatabaseError as error:
                check_deadline()
                if is_trouble_of_the_system(error):
                    raise UserError(f"the index cannot be read or written: {error}") from error
                raise DamagedIndexError(error) from error

    def files(self) -> list[File]:
        rows = self.rows("SELECT * FROM files")
        return [
            File(*row[:-2], row[-2] == 1, _decode_problems(row[-1]) if row[-1] else ())  # type: ignore[call-arg]
            for row in rows
        ]

    def page(self, record: int, page: int) -> bytes:
        rows = self.rows("SELECT content FROM pages WHERE id = ?", record << PAGE_BITS | page)
        if not rows:
            raise DamagedIndexError("a page is missing")
        content: bytes = rows[0][0]
        return content

    def pages(self, record: int, first: int = 0, stop: int = 1 << PAGE_BITS) -> list[bytes]:
        query = "SELECT content FROM pages WHERE id >= ? AND id < ? ORDER BY id"
        start = record << PAGE_BITS
        return [content for (content,) in self.rows(query, start + first, start + stop)]

    def pages_among(self, record: int, pages: Collection[int]) -> list[bytes]:
        """Gives those that exist."""
        ids = json.dumps([record << PAGE_BITS | page for page in pages])
        query = f"SELECT content FROM pages WHERE id {_AMONG}"
        return [content for (content,) in self.rows(query, ids)]

    def readable_names(self, names: Collection[str]) -> list[tuple[str, str]]:
        query = f"SELECT name, text FROM readable WHERE name {_AMONG}"
        return self.rows(query, json.dumps(list(names)))

    def mangled_names(self, short: str) -> list[tuple[str, str]]:
        return self.rows("SELECT name, text FROM readable WHERE short = ?", short)

    def all_mangled_names(self) -> list[str]:
        return [name for (name,) in self.rows("SELECT name FROM readable")]

    # Only a draft is written to.

    def write_pages(self, record: int, pages: Iterable[tuple[int, bytes]]) -> None:
        start = record << PAGE_BITS
        rows = ((start | number, content) for number, content in pages)
        self.connection.executemany("INSERT INTO pages VALUES (?, ?)", rows)

    def write_records(self, first: int, records: Iterable[list[bytes]]) -> None:
        """Takes the pages of each record, in order."""
        rows = [
            row
            for record, pages in enumerate(records, first)
            for row in enumerate(pages, record << PAGE_BITS)
        ]
        if rows:
            self.connection.executemany("INSERT INTO pages VALUES (?, ?)", rows)

    def write_files(self, files: Iterable[File]) -> None:
        rows = (
            (*structs.astuple(file)[:-1], msgpack.encode(file.problems) if file.problems else None)
            for file in files
        )
        slots = ",".join("?" * len(File.__struct_fields__))
        self.connection.executemany(f"INSERT OR REPLACE INTO files VALUES ({slots})", rows)

    def write_readable(self, rows: Iterable[tuple[str, str, str]]) -> None:
        self.connection.executemany("INSERT OR REPLACE INTO readable VALUES (?, ?, ?)", rows)

    def write_headers(self, manifest: Manifest, changes: Changes) -> None:
        self.manifest, self.changes = manifest, changes
        rows = ("manifest", encode(manifest)), ("changes", encode(changes))
        self.connection.executemany("INSERT OR REPLACE INTO headers VALUES (?, ?)", rows)

    def delete_records(self, records: Iterable[int]) -> None:
        ranges = ((each << PAGE_BITS, (each + 1) << PAGE_BITS) for each in records)
        self.connection.executemany("DELETE FROM pages WHERE id >= ? AND id < ?", ranges)


def connect_to_draft(location: str, content_bytes: int = 0) -> sqlite3.Connection:
    """A draft that fails is thrown away, so it needs no journal.

    `content_bytes` is about what the file is to hold in the end.
    """
    connection = sqlite3.connect(location, check_same_thread=False, uri=True)
    is_large = content_bytes > 100 * LARGE_PAGE_BYTES
    connection.execute(f"PRAGMA page_size = {LARGE_PAGE_BYTES if is_large else SMALL_PAGE_BYTES}")
    for pragma in ("journal_mode = OFF", "synchronous = OFF", "secure_delete = ON"):
        connection.execute(f"PRAGMA {pragma}")
    return connection


def new_layer(
    location: str = ":memory:", like: Layer | None = None, content_bytes: int = 0
) -> Layer:
    """Makes the tables. With a layer to copy them from, SQLAlchemy need not be imported."""
    connection = connect_to_draft(location, content_bytes)
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    if like:
        statements = [sql for (sql,) in like.rows("SELECT sql FROM sqlite_master WHERE sql != ''")]
    else:
        from indexer.store.schema import statements_of_schema

        statements = statements_of_schema()
    for statement in statements:
        connection.execute(statement)
    connection.execute("INSERT INTO alembic_version VALUES (?)", (REVISION,))
    layer = Layer(connection)
    finalize(layer, connection.close)
    return layer
