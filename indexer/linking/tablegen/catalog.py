"""The definitions of a name, as one file sees them."""

from functools import cache, lru_cache
from posixpath import basename, dirname
from typing import TypeVar

from msgspec import msgpack

from indexer.languages.tablegen.tree import NAME, Definition
from indexer.linking.cpp.files import nearness
from indexer.linking.table import Table
from indexer.model import Kind

FILE, INCLUDES = "td:#", "td:include "

_T = TypeVar("_T")
decode_definitions = lru_cache(maxsize=8192)(msgpack.Decoder(list[Definition]).decode)
"""Files share the definitions, and must not change them."""
_FITTING = {
    Kind.CLASS: (Kind.CLASS, Kind.TYPE),
    Kind.MULTICLASS: (Kind.MULTICLASS,),
    Kind.UNKNOWN: (Kind.RECORD, Kind.GLOBAL),
}


class Catalog:
    def __init__(self, table: Table, path: str) -> None:
        self._table, self.path = table, path
        self.looked_up: set[str] = set()
        self.find = cache(self._find)
        self._lineage = cache(self._ancestors)
        self._rank = cache(self._distance)
        self._reachable = {path}
        waiting = [path]
        while waiting:
            for includer, export in self.exported(INCLUDES + waiting.pop()):
                for written in msgpack.decode(export):
                    fresh = set(self.files(includer, written)) - self._reachable
                    self._reachable |= fresh
                    waiting += fresh

    def close(self) -> None:
        """The memos refer back to this, and the collector is slow to free what they hold."""
        for memo in (self.find, self._lineage, self._rank):
            memo.cache_clear()

    def exported(self, name: str) -> list[tuple[str, bytes]]:
        self.looked_up.add(name)
        return self._table.get(name, [])

    def files(self, includer: str, written: str) -> list[str]:
        """The nearest files that an include may mean."""
        suffix = "/" + written.replace("../", "").removeprefix("./")
        named = self.exported(FILE + basename(written))
        near = {p: nearness(includer, p) for p, _ in named if f"/{p}".endswith(suffix)}
        best = max(near.values(), default=0)
        return [path for path in near if near[path] == best]

    def sees(self, other: str) -> bool:
        return other in self._reachable

    def _distance(self, other: str) -> tuple[int, ...]:
        return (
            other != self.path,
            other not in self._reachable,
            dirname(other) != dirname(self.path),
            # Back ends share what is under `include`, and nothing with each other.
            "/include/" not in f"/{other}" and not self._is_family(other),
            -nearness(self.path, other),
        )

    def _is_family(self, other: str) -> bool:
        return self.path.startswith(dirname(other) + "/")

    def nearest(self, found: list[tuple[str, _T]]) -> list[tuple[str, _T]]:
        if len(found) < 2:
            return found
        best = min(self._rank(path) for path, _ in found)
        return [each for each in found if self._rank(each[0]) == best]

    def _find(self, name: str, kind: Kind) -> list[tuple[str, Definition]]:
        """Those that tie for the nearest. Classes, multiclasses and values do not clash."""
        left = self.exported(NAME + name)
        while nearest := self.nearest(left):  # Most are another back end's, and stay encoded.
            if found := [
                (path, definition)
                for path, export in nearest
                for definition in decode_definitions(export)
                if definition.kind in _FITTING[kind]
            ]:
                return found
            passed = set(nearest)
            left = [each for each in left if each not in passed]
        return []

    def owner(self, field: str, classes: tuple[str, ...]) -> tuple[str, str] | None:
        """The path and the name of the class or record that gives these their field."""
        for path, name, fields in self._lineage(classes):
            if field in fields:
                return path, name
        return None

    def _ancestors(self, classes: tuple[str, ...]) -> list[tuple[str, str, list[str]]]:
        """The path, name and fields of each that has fields, nearest first."""
        ancestors = []
        names = list(classes)
        for name in names:
            found = self.find(name, Kind.CLASS) or self.find(name, Kind.UNKNOWN)
            for path, definition in found[:1]:
                if definition.fields:
                    ancestors.append((path, name, definition.fields))
                names += [base.text for base in definition.bases if base.text not in names]
        return ancestors
