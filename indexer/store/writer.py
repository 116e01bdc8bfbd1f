"""Fills a draft, which is empty or a copy of the last index."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Column
from sqlalchemy.dialects import sqlite
from sqlalchemy.schema import CreateIndex

from indexer.model.records import Side
from indexer.store import schema
from indexer.store.columns import Targets
from indexer.store.encoding import encode, hash_names
from indexer.store.file_lists import FileLists
from indexer.store.pack import PackedFile, PackedLinks
from indexer.store.reader import HAS_DATAFLOWS, File, Index
from indexer.store.rows import insert
from indexer.store.text_writer import TextWriter
from indexer.store.vocabulary_writer import VocabularyWriter
from indexer.tree.sources import Source

_ROWS_AT_ONCE = 100_000
_FEW_FILES = 100
"""Up to so many, looking up their names is quicker than a scan."""
_AMONG = "IN (SELECT value FROM json_each(?))"
_ID = np.dtype("<u4")
_ANALYZED = (
    *(schema.originals, schema.repeats, schema.analyses, schema.findings),
    *(schema.surroundings, schema.link_inputs, schema.dataflows),
)
_LINKED = schema.links, schema.link_outputs, schema.sites, schema.mentions, schema.edges


def _listed(values: Iterable[str]) -> str:
    return json.dumps(list(values))


class Writer:
    """Remove and add files, then unlink and link them, and `finish`.

    A file that this writer has added or linked cannot be removed or unlinked again.
    """

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        properties = dict(connection.execute("SELECT name, value FROM properties"))
        self._is_new = not properties
        self._text = TextWriter(connection, properties)
        (self._last_file,) = connection.execute("SELECT coalesce(max(id), 0) FROM files").fetchone()
        self._builtins: set[int] = set()
        self._names = FileLists(connection, schema.names, is_new=self._is_new)
        self._opcodes = FileLists(connection, schema.opcodes, is_new=self._is_new)
        self.vocabulary = VocabularyWriter(connection, is_new=self._is_new)
        # These rows arrive in random order. They wait here, and are inserted sorted.
        self._mentions: list[NDArray[np.int64]] = []
        for index in schema.sites.indexes if self._is_new else ():
            self._db.execute(f"DROP INDEX {index.name}")

    def remove_files(self, files: Collection[File]) -> None:
        """No table has an index by file: one scan of each costs less than keeping one."""
        if not files:
            return
        ids = [file.id for file in files]
        names = self._names_in(ids) if len(ids) <= _FEW_FILES else None
        self._remove_links(ids)
        for table in _ANALYZED:
            self._db.execute(f"DELETE FROM {table.name} WHERE file {_AMONG}", (json.dumps(ids),))
        self._db.execute(f"DELETE FROM files WHERE id {_AMONG}", (json.dumps(ids),))
        for file in files:
            self._text.remove(file.first_block, file.blocks)
        is_removed = np.zeros(self._last_file + 1, dtype=np.bool_)
        is_removed[ids] = True
        self.vocabulary.touch(self._names.remove(is_removed, names))
        self._opcodes.remove(is_removed)

    def _names_in(self, ids: list[int]) -> set[str]:
        rows = self._db.execute(
            f"SELECT targets FROM analyses WHERE file {_AMONG}", (json.dumps(ids),)
        )
        return {target.name for (blob,) in rows for target in Targets(blob).as_list()}

    def _remove_links(self, ids: list[int]) -> None:
        self._touch(f"SELECT name FROM sites WHERE file {_AMONG}", json.dumps(ids))
        for table in _LINKED:
            self._db.execute(f"DELETE FROM {table.name} WHERE file {_AMONG}", (json.dumps(ids),))

    def _touch(self, query: str, *values: str) -> None:
        self.vocabulary.touch(name for (name,) in self._db.execute(query, values))

    def restamp(self, files: Iterable[tuple[File, Source]]) -> None:
        """Stores the new times of files that were touched but not changed."""
        rows = ((source.modified_ns, source.changed_ns, file.id) for file, source in files)
        self._db.executemany("UPDATE files SET modified_ns = ?, changed_ns = ? WHERE id = ?", rows)

    def add_file(self, source: Source, packed: PackedFile) -> None:
        db, file = self._db, self._last_file + 1
        self._last_file = file
        about = source.path, packed.language, source.size, source.modified_ns, source.changed_ns
        text = packed.lines, self._text.add(packed.blocks), len(packed.blocks), packed.digest
        insert(db, schema.files, [(file, *about, *text, packed.problem)])
        insert(db, schema.analyses, [(file, *packed.analysis)])
        insert(db, schema.readable, packed.readable)
        if packed.original is not None:
            insert(db, schema.originals, [(file, packed.original)])
        if packed.repeats is not None:
            insert(db, schema.repeats, [(file, packed.repeats)])
        if packed.findings is not None:
            insert(db, schema.findings, [(file, packed.findings)])
        if packed.surroundings is not None:
            insert(db, schema.surroundings, [(file, *packed.surroundings)])
        if flows := packed.dataflows:
            blobs = (flows[side][0] if side in flows else b"" for side in Side)
            insert(db, schema.dataflows, [(file, *blobs)])
        for side, (_, keys) in flows.items():
            self._opcodes.add(keys, file, side)
        self._names.add(packed.used_names, file, False)
        self._names.add(packed.defined_names, file, True)
        self.vocabulary.touch(chain(packed.used_names, packed.defined_names))
        if isinstance(packed.links, PackedLinks):
            self.add_links(file, packed.links, packed.language)
        else:
            insert(db, schema.link_inputs, [(file, *packed.links)])

    def offers(self) -> dict[str, bytes]:
        """Returns each file's offers by its path, still encoded."""
        return self._by_path(schema.surroundings.c.offers)

    def asked(self) -> dict[str, bytes]:
        return self._by_path(schema.surroundings.c.asked)

    def exports(self, languages: Collection[str] | None = None) -> dict[str, bytes]:
        return self._by_path(schema.link_inputs.c.exports, languages)

    def link_exports(self) -> dict[str, bytes]:
        return self._by_path(schema.link_outputs.c.exports)

    def _by_path(
        self, column: Column[bytes], languages: Collection[str] | None = None
    ) -> dict[str, bytes]:
        query = f"SELECT path, {column.name} FROM files JOIN {column.table.name} ON file = id"
        if languages is None:
            return dict(self._db.execute(query))
        return dict(self._db.execute(f"{query} WHERE language {_AMONG}", (_listed(languages),)))

    def names_by_file(self, names: Collection[str]) -> dict[int, list[str]]:
        """Tells which of these names each file of the last index holds."""
        found = defaultdict(list)
        query = f"SELECT name, files FROM names WHERE name {_AMONG}"
        for name, files in self._db.execute(query, (_listed(names),)):
            for file in (np.frombuffer(files, dtype=_ID) >> 1).tolist():
                found[file].append(name)
        return found

    def unlink(self, names: Collection[str], languages: Collection[str]) -> None:
        """Makes each file of these languages that looked up one of the names wait for links."""
        if not names:
            return
        hashes = np.frombuffer(hash_names(names), dtype=_ID)
        query = f"""
            SELECT file, looked_up FROM files JOIN links ON file = id
            WHERE language {_AMONG} AND id IN (SELECT file FROM link_inputs)
        """
        ids = []
        for file, blob in self._db.execute(query, (_listed(languages),)):
            own = np.frombuffer(blob, dtype=_ID)
            if (hashes.take(hashes.searchsorted(own), mode="clip") == own).any():
                ids.append(file)
        if ids:
            self._remove_links(ids)

    def unlinked(self, languages: Collection[str]) -> list[tuple[int, str, str]]:
        """Returns the id, path and language of each of their files that waits for links."""
        query = f"""
            SELECT id, path, language FROM files
            WHERE language {_AMONG} AND id NOT IN (SELECT file FROM links) ORDER BY path
        """
        return self._db.execute(query, (_listed(languages),)).fetchall()

    def link_input(self, file: int) -> tuple[bytes, bytes]:
        query = "SELECT targets, questions FROM analyses JOIN link_inputs USING (file)"
        targets, questions = self._db.execute(f"{query} WHERE file = ?", (file,)).fetchone()
        return targets, questions

    def add_links(self, file: int, packed: PackedLinks, language: str) -> None:
        db = self._db
        insert(db, schema.links, [(file, packed.links, packed.looked_up)])
        if packed.outputs:
            insert(db, schema.link_outputs, [(file, *packed.outputs)])
        insert(db, schema.sites, ((None, file, *site) for site in packed.sites))
        self.vocabulary.touch(str(name) for _, name, *_ in packed.sites)
        insert(db, schema.edges, ((*edge, file) for edge in packed.edges))
        for symbol, name, sigil, kind in packed.builtins:
            if symbol not in self._builtins:
                self._builtins.add(symbol)
                insert(db, schema.builtins, [(symbol, name, sigil, language, kind)])
        mentions = np.frombuffer(packed.mentions, dtype=np.int64).reshape(-1, 4)
        if len(mentions):
            files = np.full((len(mentions), 1), file)
            self._mentions.append(np.concatenate((mentions[:, :1], files, mentions[:, 1:]), axis=1))

    def finish(self, properties: dict[str, str]) -> Index:
        """Writes the rows that have waited, and returns the draft as an index to read."""
        db = self._db
        insert(db, schema.properties, (properties | self._text.finish() | HAS_DATAFLOWS).items())
        self._names.finish()
        self._opcodes.finish()
        if self._mentions:
            mentions = np.concatenate(self._mentions)
            order = np.argsort(mentions[:, 0], kind="stable")
            for first in range(0, len(order), _ROWS_AT_ONCE):
                columns = mentions[order[first : first + _ROWS_AT_ONCE]].T.tolist()
                insert(db, schema.mentions, zip(*columns, strict=True))
        self._touch("SELECT name FROM builtins")
        db.execute(
            "DELETE FROM builtins WHERE NOT EXISTS"
            " (SELECT 1 FROM mentions WHERE symbol = builtins.symbol)"
        )
        for index in schema.sites.indexes if self._is_new else ():
            db.execute(str(CreateIndex(index).compile(dialect=sqlite.dialect())))
        return Index(db)

    def write_overviews(self, **records: object) -> None:
        """Each record is stored under its name, beside the vocabulary."""
        overviews = {name: encode(record) for name, record in records.items()}
        insert(self._db, schema.overviews, (overviews | self.vocabulary.overviews()).items())
