"""Finds the definitions of a name, as one file sees them."""

from functools import cache, lru_cache
from posixpath import dirname
from typing import TypeVar

from msgspec import msgpack

from indexer.languages.tablegen.tree import NAME, Definition
from indexer.linking.includes import IncludeGraph, IncludeNames
from indexer.linking.table import Table
from indexer.model import Kind
from indexer.paths import nearness

INCLUDE_NAMES = IncludeNames(file_prefix="td:#", includes_prefix="td:include ")

_T = TypeVar("_T")
decode_definitions = lru_cache(maxsize=8192)(msgpack.Decoder(list[Definition]).decode)
"""Files share the definitions, and must not change them."""
_ACCEPTED_KINDS = {
    Kind.CLASS: (Kind.CLASS, Kind.TYPE),
    Kind.MULTICLASS: (Kind.MULTICLASS,),
    Kind.UNKNOWN: (Kind.RECORD, Kind.GLOBAL),
}


class Catalog:
    def __init__(self, table: Table, path: str) -> None:
        self._table, self.path = table, path
        self.looked_up: set[str] = set()
        self.find = cache(self._find)
        self._ancestors = cache(self._find_ancestors)
        self._rank = cache(self._distance)
        self._graph = IncludeGraph(table, INCLUDE_NAMES)
        self._reachable = self._graph.closure({path})
        self.looked_up |= self._graph.names_read(self._reachable)

    def close(self) -> None:
        """Breaks the cycles through the caches, which the garbage collector is slow to free."""
        for memo in (self.find, self._ancestors, self._rank):
            memo.cache_clear()

    def exported(self, name: str) -> list[tuple[str, bytes]]:
        self.looked_up.add(name)
        return self._table.get(name, [])

    def resolve_include(self, written: str) -> tuple[str, ...]:
        self.looked_up.add(INCLUDE_NAMES.file(written))
        return self._graph.resolve(self.path, written)

    def includes(self, other: str) -> bool:
        return other in self._reachable

    def _distance(self, other: str) -> tuple[int, ...]:
        return (
            other != self.path,
            other not in self._reachable,
            dirname(other) != dirname(self.path),
            # Back ends share what is under `include`, and nothing with each other.
            "/include/" not in f"/{other}" and not self._is_in_enclosing_folder(other),
            -nearness(self.path, other),
        )

    def _is_in_enclosing_folder(self, other: str) -> bool:
        return self.path.startswith(dirname(other) + "/")

    def nearest(self, found: list[tuple[str, _T]]) -> list[tuple[str, _T]]:
        if len(found) < 2:
            return found
        best = min(self._rank(path) for path, _ in found)
        return [each for each in found if self._rank(each[0]) == best]

    def _find(self, name: str, kind: Kind) -> list[tuple[str, Definition]]:
        """Returns the definitions that tie for nearest. Other kinds of definition hide none."""
        left = self.exported(NAME + name)
        while nearest := self.nearest(left):  # Most are another back end's, and stay encoded.
            if found := [
                (path, definition)
                for path, export in nearest
                for definition in decode_definitions(export)
                if definition.kind in _ACCEPTED_KINDS[kind]
            ]:
                return found
            passed = set(nearest)
            left = [each for each in left if each not in passed]
        return []

    def field_owner(self, field: str, classes: tuple[str, ...]) -> tuple[str, str] | None:
        """Returns the path and name of the class or record that declares the classes' field."""
        for path, name, fields in self._ancestors(classes):
            if field in fields:
                return path, name
        return None

    def _find_ancestors(self, classes: tuple[str, ...]) -> list[tuple[str, str, list[str]]]:
        """Returns the path, name and fields of each ancestor that has fields, nearest first."""
        ancestors = []
        names = list(classes)
        for name in names:
            found = self.find(name, Kind.CLASS) or self.find(name, Kind.UNKNOWN)
            for path, definition in found[:1]:
                if definition.fields:
                    ancestors.append((path, name, definition.fields))
                names += [base.text for base in definition.bases if base.text not in names]
        return ancestors
