"""Writes blocks of text, and their trigrams.

Ids of blocks only grow. An update adds a segment for its own blocks, since even a few files touch
most trigrams. The postings of removed blocks stay until a compaction; readers ignore them.
"""

import json
import sqlite3
from collections.abc import Sequence

from indexer.store import schema
from indexer.store.encoding import decompress
from indexer.store.pack import Block
from indexer.store.rows import insert
from indexer.store.trigrams import Segment, trigrams_of

MAX_SMALL_SEGMENTS = 12
RECENT_BLOCKS = 8000
"""Segments that begin within the last so many blocks count as small."""
MAX_DEAD_SHARE = 0.3


class TextWriter:
    def __init__(self, db: sqlite3.Connection, properties: dict[str, str]) -> None:
        self._db = db
        self._segments: list[int] = json.loads(properties.get("segments", "[]"))
        """The first block of each."""
        self._next_block = int(properties.get("next_block", 1))
        self._dead_blocks = int(properties.get("dead_blocks", 0))
        self._segment: Segment | None = None

    def add(self, blocks: Sequence[Block]) -> int:
        """Returns the id of the first block."""
        first = self._next_block
        self._next_block += len(blocks)
        insert(self._db, schema.blocks, ((n, b.start, b.text) for n, b in enumerate(blocks, first)))
        for number, block in enumerate(blocks, first):
            self._post(number, block.trigrams)
        return first

    def remove(self, first: int, count: int) -> None:
        self._db.execute("DELETE FROM blocks WHERE id >= ? AND id < ?", (first, first + count))
        self._dead_blocks += count

    def finish(self) -> dict[str, str]:
        """Returns the properties to store."""
        self._write_segment()
        (live,) = self._db.execute("SELECT coalesce(sum(blocks), 0) FROM files").fetchone()
        small = [first for first in self._segments if self._next_block - first < RECENT_BLOCKS]
        if self._dead_blocks > MAX_DEAD_SHARE * (live + self._dead_blocks):
            self._compact(0)
            self._dead_blocks = 0
        elif len(small) > MAX_SMALL_SEGMENTS:
            self._compact(len(self._segments) - len(small))
        counts = {"next_block": str(self._next_block), "dead_blocks": str(self._dead_blocks)}
        return {"segments": json.dumps(self._segments)} | counts

    def _post(self, block: int, trigrams: bytes) -> None:
        if self._segment and not self._segment.has_room_for(block):
            self._write_segment()
        self._segment = self._segment or Segment(block)
        self._segment.add(block, trigrams)

    def _write_segment(self) -> None:
        if segment := self._segment:
            number = len(self._segments)
            rows = ((number << 24 | trigram, posting) for trigram, posting in segment.postings())
            insert(self._db, schema.postings, rows)
            self._segments.append(segment.first_block)
            self._segment = None

    def _compact(self, kept: int) -> None:
        """Makes all but the first `kept` segments again, from the text."""
        first_block = self._segments[kept]
        del self._segments[kept:]
        self._db.execute("DELETE FROM postings WHERE id >= ?", (kept << 24,))
        query = "SELECT id, text FROM blocks WHERE id >= ? ORDER BY id"
        for block, text in self._db.execute(query, (first_block,)):
            self._post(block, trigrams_of(decompress(text)).tobytes())
        self._write_segment()
