"""Turns the rows of format 2 into records and lookups, with a ledger of what is done.

Most blobs are moved as they are. The rest goes through the packers of the store, so when one
changes for a later format, copy what this file needs of it to here.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

import numpy as np
import sqlalchemy as sa
from alembic import context, op
from msgspec import msgpack

from indexer.model.records import Spans
from indexer.store.batch import Batch
from indexer.store.buckets import name_keys, pack_entries
from indexer.store.encoding import encode_spans, from_planes
from indexer.store.layer import Layer
from indexer.store.link_state import Told, add_told, told_in
from indexer.store.manifest import Settings, TextSegment
from indexer.store.name_list import update_names
from indexer.store.parts import File, Packed, Part, Problem, Step
from indexer.store.shapes import pack_patterns
from indexer.store.site_pages import SiteRow, add_sites
from indexer.store.snapshot import Snapshot
from indexer.store.text import pack_block_starts
from indexer.store.uses import add_edges, add_mentions

revision = "3"
down_revision = "2"

OUTDATED = 2
"""No step is wanted at an even version, so the next run does each again."""
SELECTION = "td:selection"
RETRIED = "; the next run tries again"
# These are the stored numbers of a kind and of two traits.
RECORD, C_LINKAGE, GENERATED = 24, 1, 2
OLD_TABLES = (
    *("old_files", "properties", "overviews", "blocks", "postings", "originals", "repeats"),
    *("analyses", "dataflows", "findings", "link_inputs", "links", "link_outputs", "surroundings"),
    *("sites", "builtins", "mentions", "edges", "names", "opcodes"),
)


def upgrade() -> None:
    op.rename_table("files", "old_files")
    _create_tables()
    db = op.get_bind().connection.driver_connection
    assert isinstance(db, sqlite3.Connection)
    if properties := dict(db.execute("SELECT name, value FROM properties")):
        _Conversion(db, properties).run(context.config.attributes["progress"])
    for table in OLD_TABLES:
        op.drop_table(table)


def _create_tables() -> None:
    def required(kind: type[sa.types.TypeEngine[Any]], *names: str) -> list[sa.Column[Any]]:
        return [sa.Column(name, kind(), nullable=False) for name in names]

    def key(name: str, kind: type[sa.types.TypeEngine[Any]]) -> sa.Column[Any]:
        return sa.Column(name, kind(), primary_key=True)

    op.create_table("headers", key("name", sa.Text), *required(sa.LargeBinary, "content"))
    op.create_table("pages", key("id", sa.Integer), *required(sa.LargeBinary, "content"))
    op.create_table(
        "files",
        key("id", sa.Integer),
        *required(sa.Text, "path", "language"),
        *required(
            sa.Integer, "size", "modified_ns", "changed_ns", "lines", "first_block", "blocks"
        ),
        *required(sa.LargeBinary, "digest"),
        *required(sa.Integer, "is_disassembled"),
        sa.Column("problems", sa.LargeBinary()),
    )


class _Conversion:
    def __init__(self, db: sqlite3.Connection, properties: dict[str, str]) -> None:
        self._db, self._properties = db, properties
        self._batch = Batch(Snapshot.empty(), Layer(db))
        self._names = self._entries_by_file("names")
        self._opcodes = self._entries_by_file("opcodes")
        self._sites = self._rows_by_file("SELECT file, * FROM sites ORDER BY file, id")
        self._edges = self._rows_by_file(
            "SELECT file, source, relation, target FROM edges ORDER BY 1"
        )
        self._mentions = self._rows_by_file(
            "SELECT file, symbol, role, certain, possible FROM mentions ORDER BY 1"
        )

    def run(self, progress: Callable[[float], None]) -> None:
        batch, properties = self._batch, self._properties
        columns = "id, path, language, size, modified_ns, changed_ns, lines, first_block, blocks"
        files = self._db.execute(f"SELECT {columns}, digest, problem FROM old_files ORDER BY id")
        rows = files.fetchall()
        for done, (*fields, problem) in enumerate(rows):
            progress(done / len(rows))
            file = File(*fields)
            batch.put_file(file)
            for packed in self._steps_of(file, problem):
                batch.add(file.id, packed, OUTDATED)
        batch.add_builtins(
            self._db.execute("SELECT symbol, name, sigil, language, kind FROM builtins")
        )
        self._fill_manifest()
        update_names(batch, batch.earlier)
        batch.finish(properties["generation"], properties["indexed"])

    def _fill_manifest(self) -> None:
        batch, manifest, properties = self._batch, self._batch.manifest, self._properties
        manifest.settings = Settings(
            project=properties["project"],
            is_named_by_user=properties.get("named_by") != "folder",
            root=properties.get("root", ""),
            options=properties.get("options", ""),
            uses=json.loads(properties.get("uses", "{}")),
        )
        manifest.walked_ns = int(properties["started_ns"])
        manifest.next_block = int(properties["next_block"])
        manifest.dead_blocks = int(properties["dead_blocks"])
        query = "SELECT id & 0xFFFFFF, blocks FROM postings WHERE id >= ? AND id < ?"
        for number, first_block in enumerate(json.loads(properties["segments"])):
            pages = self._db.execute(query, (number << 24, number + 1 << 24))
            manifest.text_segments.append(TextSegment(batch.write_record(pages), first_block))
        query = "SELECT * FROM overviews WHERE name IN ('checks', 'verification', 'checkout')"
        for name, content in self._db.execute(query).fetchall():
            manifest.summaries[name] = batch.write_record([(0, content)])

    def _steps_of(self, file: File, problem: str | None) -> Iterator[Packed]:
        yield self._text(file)
        offers = Packed(Step.OFFERS)
        add_told(offers, Told.OFFERS, told_in(self._blob("surroundings", "offers", file)))
        yield offers
        yield self._analysis(file, problem)
        generated = told_in(self._blob("link_outputs", "exports", file))
        if patterns := generated.pop(SELECTION, None):
            yield pack_patterns(patterns, ())
        yield self._links(file, generated)
        if "dataflows" in self._properties:  # Format 1 knew no shapes.
            columns = {Part.CODE_FLOW: "code", Part.CHECKS_FLOW: "checks"}
            entries = {Part.OPCODES: self._opcodes.get(file.id, b"")}
            yield Packed(Step.SHAPES, self._records("dataflows", columns, file), entries)
        yield Packed(Step.FINDINGS, self._records("findings", {Part.FINDINGS: "findings"}, file))

    def _text(self, file: File) -> Packed:
        query = "SELECT start, text FROM blocks WHERE id >= ? AND id < ? ORDER BY id"
        blocks = self._db.execute(
            query, (file.first_block, file.first_block + file.blocks)
        ).fetchall()
        if len(blocks) != file.blocks:
            raise sqlite3.DatabaseError("a file has lost some of its text")
        records = self._records("originals", {Part.ORIGINAL: "content"}, file)
        records |= self._records("repeats", {Part.REPEATS: "repeats"}, file)
        if blocks:
            records[Part.TEXT] = [text for _, text in blocks]
        if len(blocks) > 1:
            records[Part.BLOCK_STARTS] = [pack_block_starts([start for start, _ in blocks])]
        return Packed(Step.TEXT, records)

    def _analysis(self, file: File, problem: str | None) -> Packed:
        columns = {Part.SPANS: "spans", Part.TARGETS: "targets", Part.SCOPES: "scopes"}
        if len(records := self._records("analyses", columns, file)) < len(columns):
            raise sqlite3.DatabaseError("a file has lost its analysis")
        records[Part.SPANS] = [encode_spans(_old_spans(blob)) for blob in records[Part.SPANS]]
        records |= self._records("link_inputs", {Part.QUESTIONS: "questions"}, file)
        entries = {Part.NAMED_IN: self._names.get(file.id, b"")}
        packed = Packed(Step.ANALYSIS, records, entries, _problem(Step.ANALYSIS, problem))
        add_told(packed, Told.EXPORTS, told_in(self._blob("link_inputs", "exports", file)))
        return packed

    def _links(self, file: File, generated: dict[str, bytes]) -> Packed:
        packed = Packed(Step.LINKS, self._records("links", {Part.LINKS: "links"}, file))
        packed.problem = _problem(Step.LINKS, self._blob("link_outputs", "problem", file))
        add_told(packed, Told.GENERATED, generated)
        add_sites(packed, _site_rows(self._sites(file.id)))
        add_mentions(packed, self._mentions(file.id))
        add_edges(packed, self._edges(file.id))
        return packed

    def _blob(self, table: str, column: str, file: File) -> Any:
        row = self._db.execute(
            f"SELECT {column} FROM {table} WHERE file = ?", (file.id,)
        ).fetchone()
        return row[0] if row else None

    def _records(self, table: str, columns: dict[Part, str], file: File) -> dict[Part, list[bytes]]:
        blobs = {part: self._blob(table, column, file) for part, column in columns.items()}
        return {part: [blob] for part, blob in blobs.items() if blob}

    def _rows_by_file(self, query: str) -> Callable[[int], list[Any]]:
        """Gives a function that must be asked about the files in the order of their ids."""
        groups = groupby(self._db.execute(query), itemgetter(0))
        current = next(groups, None)

        def rows_of(file: int) -> list[Any]:
            nonlocal current
            while current and current[0] < file:
                current = next(groups, None)
            return [row[1:] for row in current[1]] if current and current[0] == file else []

        return rows_of

    def _entries_by_file(self, table: str) -> dict[int, bytes]:
        """Each row of the table lists twice the id of each file, plus one bit."""
        rows = self._db.execute(f"SELECT name, files FROM {table}").fetchall()
        listed = np.frombuffer(b"".join(files for _, files in rows), "<u4")
        keys = name_keys(name for name, _ in rows).repeat([len(files) // 4 for _, files in rows])
        order = listed.argsort(kind="stable")
        files, firsts = np.unique(listed[order] >> 1, return_index=True)
        groups = zip(files.tolist(), np.split(order, firsts[1:]), strict=False)
        return {file: pack_entries(keys[own], listed[own] & 1) for file, own in groups}


def _old_spans(blob: bytes) -> Spans:
    gaps, lengths, styles, roles, targets = map(from_planes, msgpack.decode(blob))
    ends = (gaps + lengths).cumsum(dtype=np.int32)
    return Spans(ends - lengths, ends, styles, roles, targets - 1)


def _problem(step: Step, said: str | None) -> Problem | None:
    return Problem(step, said.removesuffix(RETRIED), said.endswith(RETRIED)) if said else None


def _site_rows(old: list[Any]) -> list[SiteRow]:
    """In format 2, a generated row follows the definition, or the record, that makes it."""
    rows: list[SiteRow] = []
    makes = [0] * len(old)
    written = record = 0
    for number, (_, _, symbol, name, qualifier, kind, linkage, role, *place, traits) in enumerate(
        old
    ):
        if not traits & GENERATED:
            written = record = number
        elif kind == RECORD:
            record = number
        maker = written if record == number else record
        for each in {written, maker} - {number}:
            makes[each] += 1
        what = symbol, name, qualifier, kind, linkage, role, bool(traits & C_LINKAGE)
        rows.append(SiteRow._make((*what, *place, number - maker, 0)))
    return [
        row._replace(makes=count) if count else row for row, count in zip(rows, makes, strict=True)
    ]
