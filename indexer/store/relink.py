"""Replaces what one file's names refer to, in a finished draft."""

import sqlite3
from dataclasses import dataclass

import numpy as np

from indexer.model.lines import Lines
from indexer.model.records import Analysis, Declared, Link, Linked, Spans, Target
from indexer.store.columns import encode_targets
from indexer.store.encoding import encode_spans
from indexer.store.pack import mentioned_keys, pack_links, unlinked_of
from indexer.store.reader import File, Index
from indexer.store.vocabulary_writer import VocabularyWriter


@dataclass(frozen=True)
class Relinked:
    """The file's earlier targets, links and sites all remain, even where no span uses them."""

    file: File
    spans: Spans
    targets: list[Target]
    links: dict[int, Link]
    added: dict[int, Declared]
    """The targets of new definitions. Only these may bring a new name into the file."""


class Relinker:
    def __init__(
        self, connection: sqlite3.Connection, index: Index, vocabulary: VocabularyWriter
    ) -> None:
        self._db, self._vocabulary = connection, vocabulary
        self.index = index

    def replace(self, new: Relinked) -> None:
        file, spans, targets = new.file.id, new.spans, new.targets
        unlinked = unlinked_of(Analysis(spans, targets), Lines(self.index.text(new.file)))
        packed = pack_links(targets, unlinked, Linked(new.links, new.added))
        self._db.execute(
            "UPDATE analyses SET spans = ?, targets = ? WHERE file = ?",
            (encode_spans(spans), encode_targets(targets), file),
        )
        self._db.execute("UPDATE links SET links = ? WHERE file = ?", (packed.links, file))
        self._forget_mentions(new)
        mentions = np.frombuffer(packed.mentions, dtype=np.int64).reshape(-1, 4)
        self._db.executemany(
            "INSERT INTO mentions VALUES (?, ?, ?, ?, ?)", np.insert(mentions, 1, file, 1).tolist()
        )
        for site in packed.sites:
            slots = ", ?" * len(site)
            self._db.execute(f"INSERT INTO sites VALUES (NULL, ?{slots})", (file, *site))
        self._vocabulary.touch(str(name) for _, name, *_ in packed.sites)
        for name in {targets[number].name for number in new.added}:
            self._note_definition(name, file)
            self._vocabulary.touch([name])

    def _forget_mentions(self, new: Relinked) -> None:
        """Deletes by symbol, because the table has no index by file."""
        keys = {k for n, link in new.links.items() for k in mentioned_keys(new.targets[n], link)}
        self._db.executemany(
            "DELETE FROM mentions WHERE symbol = ? AND file = ?",
            ((key, new.file.id) for key in keys),
        )

    def _note_definition(self, name: str, file: int) -> None:
        row = self._db.execute("SELECT files FROM names WHERE name = ?", (name,)).fetchone()
        entries = np.frombuffer(row[0] if row else b"", dtype="<u4")
        entries = np.union1d(entries[entries >> 1 != file], [2 * file + 1]).astype("<u4")
        self._db.execute("INSERT OR REPLACE INTO names VALUES (?, ?)", (name, entries.tobytes()))
