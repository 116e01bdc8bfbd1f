"""The read-only table of declarations that the link stage resolves against."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np

Exports = Sequence[tuple[str, bytes]]
"""The path and the export of every file that has one for a name, in order of path.

An export stays encoded until a linker has looked it up.
"""


class Table(Protocol):
    """Names can be looked up, but not listed, so it may be read lazily from an index."""

    def get(self, name: str, default: Exports, /) -> Exports: ...

    def __contains__(self, name: str, /) -> bool: ...


def build_table(files: Iterable[tuple[str, dict[str, bytes]]]) -> Table:
    """Takes each file's path and exports, in order of path."""
    table: dict[str, list[tuple[str, bytes]]] = {}
    for path, exports in files:
        for name, export in exports.items():
            table.setdefault(name, []).append((path, export))
    return table


class PackedTable:
    """It equals `build_table`'s, in a quarter of the memory, since it has no object for an export.

    A name is known by its hash of 64 bits alone.
    """

    def __init__(self, files: Iterable[tuple[str, dict[str, bytes]]]) -> None:
        self._paths: list[str] = []
        self._joined: list[bytes] = []
        columns = [np.empty((4, 0), np.int64)]
        for number, (path, exports) in enumerate(files):
            self._paths.append(path)
            self._joined.append(b"".join(exports.values()))
            hashes = np.fromiter(map(hash, exports), np.int64, len(exports))
            sizes = np.fromiter(map(len, exports.values()), np.int64, len(exports))
            ends = sizes.cumsum()
            columns.append(np.stack((hashes, np.full_like(ends, number), ends - sizes, ends)))
        hashes, *places = np.concatenate(columns, axis=1)
        order = hashes.argsort(kind="stable")
        self._hashes = hashes[order].data
        self._files, self._starts, self._ends = (e[order].astype(np.int32).data for e in places)
        self._find = lru_cache(1 << 16)(self._search)

    def get(self, name: str, default: Exports, /) -> Exports:
        return self._find(name) or default

    def __contains__(self, name: str, /) -> bool:
        return bool(self._find(name))

    def _search(self, name: str) -> Exports:
        found, at = [], bisect_left(self._hashes, hash(name))
        while at < len(self._hashes) and self._hashes[at] == hash(name):
            file = self._files[at]
            found.append((self._paths[file], self._joined[file][self._starts[at] : self._ends[at]]))
            at += 1
        return found
