"""Finds the definitions of a name, as one file sees them."""

from collections.abc import Sequence
from functools import cache, lru_cache
from posixpath import basename, dirname
from typing import TypeVar

from msgspec import msgpack

from indexer.languages.linking.includes import IncludeGraph, IncludeNames
from indexer.languages.linking.table import Exports, Table
from indexer.languages.tablegen.tree import DERIVED, NAME, Definition, Node, Op
from indexer.model.paths import nearness
from indexer.model.records import Kind, symbol_key

INCLUDE_NAMES = IncludeNames(file_prefix="td:#", includes_prefix="td:include ")
INCLUDED_BY = "td:includes "
"""It prefixes the last part of each path that a file includes."""
STATEMENTS = "td:statements "
"""It prefixes the path of a file, which exports the statements that it can run alone."""

GENERATED = Definition(Kind.RECORD, body=[Node(Op.UNKNOWN)])
"""What a file exports for a record that takes evaluating."""

_T = TypeVar("_T")
decode_definitions = lru_cache(maxsize=8192)(msgpack.Decoder(list[Definition]).decode)
"""Files share the definitions, and must not change them."""
ACCEPTED_KINDS = {
    Kind.CLASS: (Kind.CLASS, Kind.TYPE),
    Kind.MULTICLASS: (Kind.MULTICLASS,),
    Kind.UNKNOWN: (Kind.RECORD, Kind.GLOBAL),
}


def key_of(path: str, kind: Kind, name: str = "", owner: str = "") -> int:
    return symbol_key("tablegen", path, kind.label, owner, name)


class Catalog:
    def __init__(self, table: Table, path: str) -> None:
        self._table, self.path = table, path
        self.looked_up: set[str] = set()
        self.find = cache(self._find)
        self._rank = cache(self._distance)
        self._graph = IncludeGraph(table, INCLUDE_NAMES)
        self.reached_from = cache(self._closure)
        self._reachable = self.reached_from(path)

    def close(self) -> None:
        """Breaks the cycles through the caches, which the garbage collector is slow to free."""
        for memo in (self.find, self._rank, self.reached_from):
            memo.cache_clear()

    def exported(self, name: str) -> Exports:
        self.looked_up.add(name)
        return self._table.get(name, [])

    def resolve_include(self, written: str) -> tuple[str, ...]:
        self.looked_up.add(INCLUDE_NAMES.file(written))
        return self._graph.resolve(self.path, written)

    def includes(self, other: str) -> bool:
        return other in self._reachable

    def includers(self, path: str) -> list[str]:
        """Returns the files that include this one directly."""
        found = []
        for other, written in self.exported(INCLUDED_BY + basename(path)):
            self.looked_up.add(INCLUDE_NAMES.file(path))
            if path in self._graph.resolve(other, written.decode()):
                found.append(other)
        return found

    def roots(self, base: str) -> list[tuple[str, str]]:
        """Returns the path and name of each plain `def` of the class whose file includes this one.

        Such a record, as a `Target` is, says for whom this file is read.
        """
        found = []
        for other, names in self.exported(DERIVED + base):
            is_near = self._is_in_enclosing_folder(other) or dirname(other) == dirname(self.path)
            if is_near and self.path in self.reached_from(other):
                found += [(other, name) for name in msgpack.decode(names)]
        return found

    def _closure(self, path: str) -> set[str]:
        reachable = self._graph.closure({path})
        self.looked_up |= self._graph.names_read(reachable)
        return reachable

    def defined_in(self, path: str, name: str) -> list[Definition]:
        export = self.export_of(path, NAME + name)
        return decode_definitions(export) if export else []

    def export_of(self, path: str, name: str) -> bytes | None:
        return next((export for other, export in self.exported(name) if other == path), None)

    def _distance(self, other: str) -> tuple[int, ...]:
        return (
            other != self.path,
            other not in self._reachable,
            dirname(other) != dirname(self.path),
            not self.is_shared(other),
            -nearness(self.path, other),
        )

    def is_shared(self, other: str) -> bool:
        """Back ends share what is under `include`, and nothing with each other."""
        is_beside = dirname(other) == dirname(self.path)
        return is_beside or "/include/" in f"/{other}" or self._is_in_enclosing_folder(other)

    def _is_in_enclosing_folder(self, other: str) -> bool:
        return self.path.startswith(dirname(other) + "/")

    def nearest(self, found: Sequence[tuple[str, _T]]) -> Sequence[tuple[str, _T]]:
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
                if definition.kind in ACCEPTED_KINDS[kind]
            ]:
                return found
            passed = set(nearest)
            left = [each for each in left if each not in passed]
        return []
