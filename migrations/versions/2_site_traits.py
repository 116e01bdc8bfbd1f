"""Gives each site its traits, and calls its linkage by that name."""

import json
from collections import defaultdict
from collections.abc import Iterator

import sqlalchemy as sa
from alembic import op

from indexer.languages.cpp.linkage import find_c_linkage
from indexer.lines import Lines
from indexer.store.encoding import decompress

revision = "2"
down_revision = "1"

# These are the stored numbers of Kind.FUNCTION, Kind.GLOBAL and the trait.
FUNCTION, GLOBAL = 6, 9
C_LINKAGE = 1


def upgrade() -> None:
    # SQLite does both without rewriting a row.
    op.alter_column("sites", "reach", new_column_name="linkage")
    op.add_column("sites", sa.Column("traits", sa.Integer(), nullable=False, server_default="0"))
    db = op.get_bind()
    db.exec_driver_sql(
        "UPDATE sites SET traits = ? WHERE id IN (SELECT value FROM json_each(?))",
        (C_LINKAGE, json.dumps(list(_sites_with_c_linkage(db)))),
    )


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
    for (language, first_block, blocks), sites in sites_by_file.items():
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
