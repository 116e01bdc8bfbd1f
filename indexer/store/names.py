"""Finding names, and the files that hold them. Locals count too."""

import fnmatch
import re
from collections.abc import Callable, Collection, Iterator
from heapq import merge
from itertools import groupby, islice
from operator import itemgetter

from indexer.store.buckets import name_key
from indexer.store.name_list import NameSegment, name_segments
from indexer.store.parts import Part
from indexer.store.snapshot import Snapshot

_WILDCARD = re.compile(r"[*?]")
_AFTER_ALL = "\U0010ffff"

_Filter = Callable[[list[str]], list[int]]
"""Gives the places of the names that are wanted."""


def has_wildcard(glob: str) -> bool:
    return bool(_WILDCARD.search(glob))


class Names:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.segments = name_segments(snapshot)

    def files_naming(self, name: str, *, defining: bool = False) -> list[int]:
        """Gives the ids of the files in which the name occurs, or in which it is defined."""
        rows = self._snapshot.lookup(Part.NAMED_IN).find(name_key(name))
        ids: list[int] = (rows[rows[:, 1] == 1] if defining else rows)[:, 0].tolist()
        return ids

    def numbered(self, stem: str, limit: int) -> list[str]:
        """Gives the stem, and the names in which a digit or a dot follows it."""
        low, high = f"{stem}.", f"{stem}:"

        def wanted(names: list[str]) -> list[int]:
            return [at for at, name in enumerate(names) if name == stem or low <= name < high]

        return self._held(self._between(stem, high, wanted), limit)

    def matching(self, glob: str, limit: int) -> list[str]:
        """`*` and `?` are the wildcards."""
        return self._held(self._matching(glob), limit)

    def symbols_matching(self, glob: str) -> list[str]:
        """Gives names of shared symbols, also those that are generated and that no file spells."""
        if not has_wildcard(glob):
            return [glob]
        return [name for name, standing in self._matching(glob) if standing & 1]

    def _held(self, names: Iterator[tuple[str, int]], limit: int) -> list[str]:
        held = (name for name, standing in names if standing > 1 and not self.is_hidden(name))
        return list(islice(held, limit))

    def is_hidden(self, name: str) -> bool:
        """Tells a name of the list that only files which are newly left out have."""
        parts, snapshot = (Part.NAMED_IN, Part.SITES_BY_NAME), self._snapshot
        return snapshot.hides_files and not any(
            len(snapshot.lookup(e).find(name_key(name))) for e in parts
        )

    def _matching(self, glob: str) -> Iterator[tuple[str, int]]:
        pieces = _WILDCARD.split(glob)
        longest = max(pieces, key=len)
        matches = re.compile(fnmatch.translate(glob.replace("[", "[[]"))).match

        def wanted(names: list[str]) -> list[int]:
            return [at for at, name in enumerate(names) if longest in name and matches(name)]

        return self._between(pieces[0], pieces[0] + _AFTER_ALL, wanted)

    def _between(self, low: str, high: str, wanted: _Filter) -> Iterator[tuple[str, int]]:
        """Yields names in order, with their standings. The filter must reject any out of range."""
        found = (_among(each, low, high, wanted) for each in reversed(self.segments))
        return (next(same) for _, same in groupby(merge(*found, key=itemgetter(0)), itemgetter(0)))

    def readable(self, names: Collection[str]) -> dict[str, str]:
        """Gives the demangled form of each of these names that is mangled."""
        return dict(row for layer in self._snapshot.layers for row in layer.readable_names(names))

    def mangled(self, short: str) -> dict[str, str]:
        """Gives the mangled names whose demangled form ends in this name, with that form."""
        rows = sorted(row for layer in self._snapshot.layers for row in layer.mangled_names(short))
        return {name: text for name, text in rows if self.files_naming(name)}


def _among(segment: NameSegment, low: str, high: str, wanted: _Filter) -> Iterator[tuple[str, int]]:
    for names, standings in segment.pages_from(low):
        yield from ((names[at], standings.item(at)) for at in wanted(names))
        if names[-1] >= high:
            return
