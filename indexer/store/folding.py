"""Puts one file in the place of several layers, with the same content."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from msgspec import structs

from indexer.store.chain import Link
from indexer.store.layer import PAGE_BITS, Layer, connect_to_draft
from indexer.store.manifest import Changes
from indexer.store.snapshot import Snapshot


def fold(below: Snapshot, links: Sequence[Link], draft: Path, sealed_ns: int = 0) -> None:
    """Adds the live rows of the later layers to a copy of the first. No record is decoded.

    `below` is the index that the first builds on.
    """
    layers, top = [link.layer for link in links], links[-1].snapshot
    first = layers[0].changes
    dead = sorted({record for layer in layers for record in layer.changes.dead_records})
    removed = sorted({id for layer in layers for id in layer.changes.removed_files})
    with closing(connect_to_draft(draft.as_uri())) as connection:
        folded = Layer(connection)
        folded.delete_records(dead)
        for link, layer in zip(links[1:], layers[1:], strict=True):
            _add(connection, link.path, layer.changes, dead)
        changes = Changes(
            first.parent,
            first.first_record,
            top.ledger.changes_since(below.ledger),
            [id for id in removed if id in below.files.by_id],
            [record for record in dead if record < first.first_record],
            [name for layer in layers for name in layer.changes.dead_names] if below.layers else [],
        )
        manifest = structs.replace(top.manifest, sealed_ns=sealed_ns)
        if not (below.layers or manifest.pending):
            manifest.has_traces = False
        folded.write_headers(manifest, changes)
        connection.commit()
        _give_back_room(connection)


def _add(connection: sqlite3.Connection, layer: Path, changes: Changes, dead: list[int]) -> None:
    connection.commit()  # No file can be attached within a transaction.
    connection.execute("ATTACH ? AS later", (f"{layer.as_uri()}?mode=ro&immutable=1",))
    listed = "IN (SELECT value FROM json_each(?))"
    connection.execute(f"DELETE FROM files WHERE id {listed}", (json.dumps(changes.removed_files),))
    connection.execute(
        f"DELETE FROM readable WHERE name {listed}", (json.dumps(changes.dead_names),)
    )
    connection.execute("INSERT OR REPLACE INTO files SELECT * FROM later.files")
    connection.execute("INSERT OR REPLACE INTO readable SELECT * FROM later.readable")
    connection.execute(
        f"INSERT INTO pages SELECT * FROM later.pages WHERE id >> {PAGE_BITS} NOT {listed}",
        (json.dumps(dead),),
    )
    connection.commit()
    connection.execute("DETACH later")


def _give_back_room(connection: sqlite3.Connection) -> None:
    """Free pages are used again by later folds, so this is needed only after a large removal."""
    (free,), (total,) = (
        connection.execute(f"PRAGMA {e}").fetchone() for e in ("freelist_count", "page_count")
    )
    if free > total // 5:
        connection.execute("VACUUM")
