"""Which file an `#include` means, and which files a file can see."""

import posixpath
from functools import cache
from sys import intern

from msgspec import msgpack

from indexer.languages.cpp.records import INCLUDES, USING_NAMESPACE
from indexer.linking.cpp.memo import Memo, remembered
from indexer.linking.table import Table
from indexer.model import Analysis

_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".m", ".mm", ".cu")


def _file_name(path: str) -> str:
    return "#" + path.rpartition("/")[2]


def _includes_name(path: str) -> str:
    return "#include " + path


def exports_of(path: str, analysis: Analysis) -> dict[str, bytes]:
    """The analysis' exports, with those that are named after the file."""
    exports = dict(analysis.exports)
    exports[_file_name(path)] = b""
    if includes := exports.pop(INCLUDES, None):
        exports[_includes_name(path)] = includes
    if USING_NAMESPACE in exports:
        exports[f"{USING_NAMESPACE} {path}"] = exports[USING_NAMESPACE]
        if is_source(path):
            del exports[USING_NAMESPACE]
    return exports


def is_source(path: str) -> bool:
    """What a source file declares, no other file sees."""
    return path.endswith(_SOURCE_SUFFIXES)


def is_fragment(path: str) -> bool:
    return path.endswith((".inc", ".def", ".inl"))


def nearness(path: str, other: str) -> int:
    """How many leading folders two paths share."""
    return posixpath.commonprefix([path, other]).count("/")


class Files(Memo):
    """The graph of includes stays out of the memo, which would walk it again for each header."""

    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table = table
        self._headers = cache(self._find_headers)
        self._included = cache(self._find_included)
        self._includers: dict[str, str] = {}
        """For the name of a file's includes, its path."""
        self._names_read: dict[str, tuple[str, ...]] = {}
        """By path, the names that following its includes one step reads."""

    def names_used(self) -> set[str]:
        """The name of a file's includes stands for all that following them reads."""
        names = super().names_used()
        includers = {self._includers[name] for name in self._includers.keys() & names}
        names.update(*map(self._names_read.__getitem__, self._closure(includers)))
        return names

    def exported(self, name: str) -> list[tuple[str, bytes]]:
        self.needs.add(name)
        return self._table.get(name, [])

    def headers(self, folder: str, written: str) -> tuple[str, ...]:
        """The nearest files that an include in that folder may mean."""
        self.needs.add(_file_name(written))
        return self._headers(folder, written)

    def _find_headers(self, folder: str, written: str) -> tuple[str, ...]:
        paths = [path for path, _ in self._table.get(_file_name(written), ())]
        beside = posixpath.normpath(posixpath.join(folder, written))
        if beside in paths:
            return (beside,)
        suffix = "/" + posixpath.normpath(written).replace("../", "")
        paths = [path for path in paths if ("/" + path).endswith(suffix)]
        best = max((nearness(folder + "/", path) for path in paths), default=0)
        return tuple(path for path in paths if nearness(folder + "/", path) == best)

    def _find_included(self, path: str) -> tuple[str, ...]:
        folder, name = posixpath.dirname(path), _includes_name(path)
        written = [
            each for _, export in self._table.get(name, ()) for each in msgpack.decode(export)
        ]
        headers = tuple([header for each in written for header in self._headers(folder, each)])
        self._includers[name] = path
        self._names_read[path] = (name, *map(intern, map(_file_name, written)))
        return headers

    @remembered(frozenset())
    def reachable(self, path: str) -> frozenset[str]:
        """The file, and all that it includes, directly or not."""
        self.needs.add(_includes_name(path))
        return frozenset(self._closure({path}))

    def _closure(self, paths: set[str]) -> set[str]:
        seen: set[str] = set()
        while paths:
            seen |= paths
            paths = set().union(*map(self._included, paths)) - seen
        return seen
