"""Filling an index."""

import sqlite3
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Table
from sqlalchemy.dialects import sqlite
from sqlalchemy.schema import CreateIndex

from indexer.findings import Check
from indexer.sources import Source
from indexer.store import schema
from indexer.store.encoding import compress, decode, encode
from indexer.store.packing import PackedFile, PackedLinks
from indexer.store.reader import Index
from indexer.store.trigrams import Segment

_ROWS_AT_ONCE = 100_000


class Writer:
    """Call `add_file` for each file, `add_links` for each that waits for links, then `finish`."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._next_file = 1
        self._next_block = 1
        self._segment = Segment()
        self._segments = 0
        self._builtins: set[int] = set()
        # These rows arrive in random order. They wait here, and are inserted sorted.
        self._names: defaultdict[str, array[int]] = defaultdict(partial(array, "I"))
        self._mentions: list[NDArray[np.int64]] = []
        for index in schema.sites.indexes:
            self._db.execute(f"DROP INDEX {index.name}")

    def add_file(self, source: Source, packed: PackedFile) -> None:
        file, first_block = self._next_file, self._next_block
        self._next_file += 1
        self._next_block += len(packed.blocks)
        about = source.path, packed.language, source.size, source.modified_ns, packed.lines
        text = first_block, len(packed.blocks), packed.digest
        self._insert(schema.files, [(file, *about, *text, packed.problem)])
        for number, block in enumerate(packed.blocks, first_block):
            self._insert(schema.blocks, [(number, block.start, block.text)])
            self._segment.add(number, block.trigrams)
            if self._segment.is_full:
                self._write_segment()
        self._insert(schema.analyses, [(file, *packed.analysis)])
        if packed.original is not None:
            self._insert(schema.originals, [(file, packed.original)])
        self._insert(schema.readable, packed.readable)
        if packed.findings is not None:
            self._insert(schema.findings, [(file, packed.findings)])
        for name in packed.used_names:
            self._names[name].append(2 * file)
        for name in packed.defined_names:
            self._names[name].append(2 * file + 1)
        if isinstance(packed.linkage, PackedLinks):
            self.add_links(file, packed.linkage, packed.language)
        else:
            self._insert(schema.link_inputs, [(file, *packed.linkage)])

    def _write_segment(self) -> None:
        postings = self._segment.postings()
        self._insert(
            schema.postings, ((self._segments << 24 | each, ids) for each, ids in postings)
        )
        self._segment = Segment()
        self._segments += 1

    def exports(self) -> Iterator[tuple[str, dict[str, bytes]]]:
        """Of the files that go through the link stage, in order of path."""
        query = "SELECT path, exports FROM files JOIN link_inputs ON file = id"
        for path, blob in sorted(self._db.execute(query)):
            yield path, decode(blob, dict[str, bytes])

    def unlinked(self) -> list[tuple[int, str, str]]:
        """The id, path and language of each file that waits for links."""
        return self._db.execute(
            "SELECT id, path, language FROM files WHERE id NOT IN (SELECT file FROM links)"
            " ORDER BY path"
        ).fetchall()

    def link_input(self, file: int) -> tuple[bytes, bytes]:
        query = (
            "SELECT targets, questions FROM analyses JOIN link_inputs USING (file) WHERE file = ?"
        )
        targets, questions = self._db.execute(query, (file,)).fetchone()
        return targets, questions

    def add_links(self, file: int, packed: PackedLinks, language: str) -> None:
        self._insert(schema.links, [(file, packed.links, packed.looked_up)])
        self._insert(schema.sites, ((None, file, *site) for site in packed.sites))
        self._insert(schema.edges, ((*edge, file) for edge in packed.edges))
        for symbol, name, sigil, kind in packed.builtins:
            if symbol not in self._builtins:
                self._builtins.add(symbol)
                self._insert(schema.builtins, [(symbol, name, sigil, language, kind)])
        mentions = np.frombuffer(packed.mentions, dtype=np.int64).reshape(-1, 4)
        self._mentions.append(np.insert(mentions, 1, file, axis=1))

    def set_problem(self, file: int, problem: str) -> None:
        self._db.execute("UPDATE files SET problem = ? WHERE id = ?", (problem, file))

    def set_checks(self, checks: list[Check]) -> None:
        self._insert(schema.overviews, [("checks", encode(checks))])

    def finish(self, properties: dict[str, str]) -> Index:
        """Gives the draft to read."""
        self._write_segment()
        self._insert(schema.properties, (properties | {"segments": str(self._segments)}).items())
        self._insert(schema.names, ((n, self._names[n].tobytes()) for n in sorted(self._names)))
        if self._mentions:
            mentions = np.concatenate(self._mentions)
            order = np.argsort(mentions[:, 0], kind="stable")
            for first in range(0, len(order), _ROWS_AT_ONCE):
                columns = mentions[order[first : first + _ROWS_AT_ONCE]].T.tolist()
                self._insert(schema.mentions, zip(*columns, strict=True))
        for index in schema.sites.indexes:
            self._db.execute(str(CreateIndex(index).compile(dialect=sqlite.dialect())))
        return Index(self._db)

    def write_vocabulary(self) -> None:
        rows = self._db.execute(
            """
            SELECT name, coalesce(length(files), 0)
            FROM (SELECT DISTINCT name FROM sites UNION SELECT name FROM builtins ORDER BY name)
            LEFT JOIN names USING (name)
            """
        ).fetchall()
        rows.sort(key=itemgetter(1), reverse=True)
        listing = "\n".join(name for name, _ in rows if "\n" not in name)
        self._insert(schema.overviews, [("vocabulary", compress(listing.encode()))])

    def _insert(self, table: Table, rows: Iterable[Sequence[object]]) -> None:
        slots = ",".join("?" * len(table.columns))
        self._db.executemany(f"INSERT OR REPLACE INTO {table.name} VALUES ({slots})", rows)
