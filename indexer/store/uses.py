"""Which files use a symbol, and the edges between symbols.

Nothing is stored for an occurrence. A *mention* says how often one file uses a symbol in one role,
so a page of references opens only the files on it.
"""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, partial

import numpy as np
from msgspec import Struct

from indexer.model.records import Relation, Role, symbol_key
from indexer.store.batch import BUILTINS
from indexer.store.buckets import pack_entries, symbol_keys
from indexer.store.parts import Builtin, File, Packed, Part
from indexer.store.snapshot import Snapshot

_ROLE, _CERTAIN = 1, 2
"""Columns of the rows of mentions."""


class Mention(Struct, frozen=True, gc=False):
    file: File
    certain: int
    possible: int


def namesake_key(name: str) -> int:
    """Open links count under this key, which stands for all symbols of the name and its sigil."""
    return symbol_key("namesakes", name)


def add_mentions(packed: Packed, rows: Sequence[Sequence[int]]) -> None:
    """Each row has a symbol, a role, and the numbers of certain and of possible uses."""
    if rows:
        symbols, *values = np.array(rows, np.int64).T
        packed.entries[Part.MENTIONS] = pack_entries(symbol_keys(symbols), *values)


def add_edges(packed: Packed, edges: Sequence[tuple[int, int, int]]) -> None:
    """Each has a source, a relation and a target."""
    if edges:
        sources, relations, targets = np.array(edges, np.int64).T
        for part, own, other in (
            (Part.EDGES_FROM, sources, targets),
            (Part.EDGES_TO, targets, sources),
        ):
            packed.entries[part] = pack_entries(
                symbol_keys(own), relations, other >> 32, other & 0xFFFFFFFF
            )


def _mentions(snapshot: Snapshot, symbol: int, role: Role | None = None) -> list[Mention]:
    rows = snapshot.lookup(Part.MENTIONS).find(symbol << 1)
    rows = rows if role is None else rows[rows[:, _ROLE] == role]
    files = snapshot.files.by_id
    ids, places = np.unique(rows[:, 0], return_inverse=True)
    totals = (np.bincount(places, each).astype(np.int64).tolist() for each in rows.T[_CERTAIN:])
    return list(map(Mention, map(files.__getitem__, ids.tolist()), *totals))


class Uses:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.mentions: Callable[..., list[Mention]] = lru_cache(16)(partial(_mentions, snapshot))
        """Takes a symbol and perhaps a role, and gives an entry for each file. Do not change it."""

    def counts(self, symbols: Collection[int]) -> dict[int, int]:
        """Counts the certain uses of each symbol."""
        wanted = list(symbols)
        places, rows = self._snapshot.lookup(Part.MENTIONS).find_all(symbol_keys(wanted))
        counts = np.bincount(places, rows[:, _CERTAIN], len(wanted)).astype(np.int64)
        return dict(zip(wanted, counts.tolist(), strict=True))

    def mentioned(self, symbols: Collection[int]) -> set[int]:
        wanted = list(symbols)
        counts = self._snapshot.lookup(Part.MENTIONS).counts(symbol_keys(wanted))
        return {wanted[place] for place in np.flatnonzero(counts).tolist()}

    def in_use(self, symbols: Collection[int]) -> set[int]:
        """Keeps the symbols that may be referred to, are used implicitly, or override another."""
        used = self.mentioned(symbols)
        others = [symbol for symbol in symbols if symbol not in used]
        places, rows = self._snapshot.lookup(Part.EDGES_FROM).find_all(symbol_keys(others))
        return used | {others[place] for place in places[rows[:, 1] != Relation.BASE].tolist()}

    def edges_from(self, symbol: int, relation: Relation) -> list[int]:
        return self._other_ends(Part.EDGES_FROM, symbol, relation)

    def edges_to(self, symbol: int, relation: Relation) -> list[int]:
        return self._other_ends(Part.EDGES_TO, symbol, relation)

    def _other_ends(self, part: Part, symbol: int, relation: Relation) -> list[int]:
        rows = self._snapshot.lookup(part).find(symbol << 1).tolist()
        return sorted({high << 32 | low for _, own, high, low in rows if own == relation})

    def builtins(self) -> list[Builtin]:
        return self._snapshot.summary(BUILTINS, list[Builtin])
