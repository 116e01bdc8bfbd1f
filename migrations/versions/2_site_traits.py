"""Gives each site its traits, and adds the tables for macros, TableGen, pass logs and shapes."""

import json
from collections import defaultdict
from collections.abc import Iterator

import sqlalchemy as sa
from alembic import context, op

from indexer.languages.cpp.read.linkage import find_c_linkage
from indexer.model.lines import Lines
from indexer.store.encoding import decompress

revision = "2"
down_revision = "1"

# These are the stored numbers of three kinds and of two traits.
FUNCTION, GLOBAL, RECORD = 6, 9, 24
C_LINKAGE, GENERATED = 1, 2


def upgrade() -> None:
    # SQLite does both without rewriting a row.
    op.alter_column("sites", "reach", new_column_name="linkage")
    op.add_column("sites", sa.Column("traits", sa.Integer(), nullable=False, server_default="0"))
    db = op.get_bind()
    db.exec_driver_sql(
        "UPDATE sites SET traits = ? WHERE id IN (SELECT value FROM json_each(?))",
        (C_LINKAGE, json.dumps(list(_sites_with_c_linkage(db)))),
    )
    # A generated record's row follows that of its `def` or `defm`, and has the same position.
    db.exec_driver_sql(
        """
        UPDATE sites SET traits = ? WHERE kind = ? AND (file, line, "column") =
            (SELECT file, line, "column" FROM sites AS earlier WHERE earlier.id = sites.id - 1)
        """,
        (GENERATED, RECORD),
    )
    op.create_table("link_outputs", _file(), sa.Column("problem", sa.Text()), _blob("exports"))
    op.create_table("surroundings", _file(), _blob("offers"), _blob("asked"))
    op.create_table("repeats", _file(), _blob("repeats"))
    op.create_table("dataflows", _file(), _blob("code"), _blob("checks"))
    name = sa.Column("name", sa.Text(), primary_key=True)
    op.create_table("opcodes", name, _blob("files"), sqlite_with_rowid=False)


def _file() -> sa.Column[int]:
    return sa.Column("file", sa.Integer(), nullable=False, primary_key=True)


def _blob(name: str) -> sa.Column[bytes]:
    return sa.Column(name, sa.LargeBinary(), nullable=False)


def _sites_with_c_linkage(db: sa.Connection) -> Iterator[int]:
    rows = db.exec_driver_sql(
        """
        SELECT language, first_block, blocks, sites.id, line, "column"
        FROM sites JOIN files ON files.id = file
        WHERE kind IN (?, ?) AND language IN ('c', 'cpp', 'objc')
        """,
        (FUNCTION, GLOBAL),
    )
    sites_by_file = defaultdict(list)
    for language, first_block, blocks, *site in rows:
        sites_by_file[language, first_block, blocks].append(site)
    for done, ((language, first_block, blocks), sites) in enumerate(sites_by_file.items()):
        context.config.attributes["progress"](done / len(sites_by_file))
        text = _text(db, first_block, blocks)
        linkage = find_c_linkage(text, language)
        if linkage.boundaries:
            lines = Lines(text)
            for site, line, column in sites:
                if linkage.holds_at(lines.extent(line)[0] + column - 1):
                    yield site


def _text(db: sa.Connection, first_block: int, blocks: int) -> str:
    query = "SELECT text FROM blocks WHERE id >= ? AND id < ? ORDER BY id"
    blobs = db.exec_driver_sql(query, (first_block, first_block + blocks)).scalars()
    return b"".join(map(decompress, blobs)).decode()
