"""Ranks the names of shared symbols by how many files hold them."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, filterfalse, islice

from indexer.store.encoding import compress, decode, decompress, encode

Ranks = defaultdict[int, list[str]]
"""Sorted names, by the size of their list of files."""

_RANKED = """
    SELECT name, coalesce(length(files), 0)
    FROM (SELECT DISTINCT name FROM sites {0} UNION SELECT name FROM builtins {0} ORDER BY name)
    LEFT JOIN names USING (name)
"""


class VocabularyWriter:
    """An update ranks only the names that it has touched."""

    def __init__(self, db: sqlite3.Connection, *, is_new: bool) -> None:
        self._db, self._is_new = db, is_new
        self._touched: set[str] = set()

    def touch(self, names: Iterable[str]) -> None:
        """Takes names whose sites, builtins or files may have changed."""
        if not self._is_new:
            self._touched.update(names)

    def overviews(self) -> dict[str, bytes]:
        """`ranks` cuts the vocabulary into runs of names that as many files hold."""
        ranks: Ranks = defaultdict(list)
        if self._is_new:
            rows = self._db.execute(_RANKED.format(""))
        else:
            ranks.update(self._untouched())
            query = _RANKED.format("WHERE name IN (SELECT value FROM json_each(:names))")
            rows = self._db.execute(query, {"names": json.dumps(list(self._touched))})
        for name, size in rows:
            if "\n" not in name:
                ranks[size].append(name)
        runs = [(size, sorted(ranks[size])) for size in sorted(ranks, reverse=True) if ranks[size]]
        text = "\n".join(chain.from_iterable(names for _, names in runs))
        return {
            "vocabulary": compress(text.encode()),
            "ranks": encode([(size, len(names)) for size, names in runs]),
        }

    def _untouched(self) -> dict[int, list[str]]:
        query = "SELECT name, content FROM overviews WHERE name IN ('vocabulary', 'ranks')"
        stored = dict(self._db.execute(query))
        names = iter(decompress(stored["vocabulary"]).decode().split("\n"))
        return {
            size: list(filterfalse(self._touched.__contains__, islice(names, count)))
            for size, count in decode(stored["ranks"], list[tuple[int, int]])
        }
