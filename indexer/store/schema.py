"""The tables of a layer. A change here needs a migration; a test compares the two."""

from functools import cache
from typing import Any

from sqlalchemy import Column, Index, Integer, LargeBinary, MetaData, String, Table, Text
from sqlalchemy.dialects import sqlite
from sqlalchemy.schema import CreateIndex, CreateTable, ExecutableDDLElement

metadata = MetaData()


def _integers(*names: str) -> list[Column[Any]]:
    return [Column(name, Integer, nullable=False) for name in names]


def _texts(*names: str) -> list[Column[Any]]:
    return [Column(name, Text, nullable=False) for name in names]


def _blob(name: str) -> Column[bytes]:
    return Column(name, LargeBinary, nullable=False)


# The layer's `Manifest` and its `Changes`, by name.
headers = Table("headers", metadata, Column("name", Text, primary_key=True), _blob("content"))

# The columns are the fields of `parts.File`. A row takes the place of an earlier layer's.
files = Table(
    "files",
    metadata,
    Column("id", Integer, primary_key=True),
    *_texts("path", "language"),
    *_integers("size", "modified_ns", "changed_ns", "lines", "first_block", "blocks"),
    _blob("digest"),
    *_integers("is_disassembled"),
    Column("problems", LargeBinary),
)

# The pages of all records. The id is the record's number times 2**24, plus the page's.
pages = Table("pages", metadata, Column("id", Integer, primary_key=True), _blob("content"))

# Mangled names as people read them. `short` is the last name in that. It depends on no file.
readable = Table(
    "readable",
    metadata,
    Column("name", Text, primary_key=True),
    *_texts("short", "text"),
    Index("readable_by_short", "short"),
    sqlite_with_rowid=False,
)


@cache
def statements_of_schema() -> list[str]:
    """Gives the SQL that makes these tables, and the one in which Alembic keeps the format."""
    version = Column("version_num", String(32), primary_key=True)
    tables = [*metadata.sorted_tables, Table("alembic_version", MetaData(), version)]
    indexes = (CreateIndex(index) for table in tables for index in table.indexes)
    statements: list[ExecutableDDLElement] = [*map(CreateTable, tables), *indexes]
    return [str(each.compile(dialect=sqlite.dialect())) for each in statements]
