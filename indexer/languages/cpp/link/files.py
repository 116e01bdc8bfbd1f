"""What a file exports, and which other files it can see."""

from posixpath import basename

from msgspec import msgpack

from indexer.languages.cpp.link.library import LIBRARY_HEADERS
from indexer.languages.cpp.link.memo import Memo, memoized
from indexer.languages.cpp.records import FILE_PREFIX, INCLUDES, USING_NAMESPACE
from indexer.languages.linking.includes import IncludeGraph, IncludeNames
from indexer.languages.linking.table import Table
from indexer.model.paths import nearness
from indexer.model.records import Analysis

_SOURCE_SUFFIXES = (
    *(".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".m", ".mm"),
    *(".cu", ".hip", ".cl", ".clcpp", ".i", ".ii"),
)
_INCLUDER_OF = "#includer "
_MAX_INCLUDERS = 8
_MAX_LEVELS = 2
"""From `clang/lib`, a build may well search `llvm/include`, but hardly `lld/ELF/Arch`."""
INCLUDE_NAMES = IncludeNames(FILE_PREFIX, includes_prefix="#include ", library=LIBRARY_HEADERS)


def exports_of(path: str, analysis: Analysis) -> dict[str, bytes]:
    """Completes the analysis' exports with those whose names need the file's path."""
    exports = dict(analysis.exports)
    exports[INCLUDE_NAMES.file(path)] = b""
    if includes := exports.pop(INCLUDES, None):
        exports[INCLUDE_NAMES.includes(path)] = includes
        for fragment in filter(is_fragment, msgpack.decode(includes)):
            exports[_INCLUDER_OF + basename(fragment)] = b""
    if USING_NAMESPACE in exports:
        exports[f"{USING_NAMESPACE} {path}"] = exports[USING_NAMESPACE]
        if is_source(path):
            del exports[USING_NAMESPACE]
    return exports


def is_source(path: str) -> bool:
    """No other file sees what a source file declares."""
    return path.endswith(_SOURCE_SUFFIXES)


def is_fragment(path: str) -> bool:
    """A fragment's declarations belong to whatever scope includes it."""
    return path.endswith((".inc", ".def", ".inl"))


def is_generated(path: str) -> bool:
    """No include tells who sees the names of TableGen's records, whose headers a build makes."""
    return path.endswith(".td")


def _is_close(path: str, header: str) -> bool:
    """Tells whether its `include` folder, or else its own, is just below one around the file."""
    folders = header.split("/")[:-1]
    depth = folders.index("include") + 1 if "include" in folders else len(folders)
    return depth - nearness(path, header) <= _MAX_LEVELS


class Files:
    """Answers from the include graph, and tells the memo what each answer depends on.

    A header's own includes are not memoized, or the memo would walk them again for each includer.
    One name stands for all that a file reaches, and `names_behind` expands it at the end.
    """

    def __init__(self, table: Table, memo: Memo) -> None:
        self.memo, self._table = memo, table
        self._graph = IncludeGraph(table, INCLUDE_NAMES)
        self._path_of_name: dict[str, str] = {}

    def resolve(self, includer: str, written: str) -> tuple[str, ...]:
        """Returns the files that an `#include` may mean."""
        self.memo.names_read.add(INCLUDE_NAMES.file(written))
        return self._graph.resolve(includer, written)

    @memoized(frozenset())
    def reachable(self, path: str) -> frozenset[str]:
        """Returns the file and all that it includes, directly or not."""
        return self.closure(path)

    @memoized(frozenset())
    def in_sight(self, path: str) -> frozenset[str]:
        """Returns what the file reaches. A fragment also sees what its nearest includers do."""
        if not is_fragment(path):
            return self.reachable(path)
        name = _INCLUDER_OF + basename(path)
        self.memo.names_read.add(name)
        others = [other for other, _ in self._table.get(name, ())]
        nearest = sorted(others, key=lambda other: -nearness(path, other))[:_MAX_INCLUDERS]
        units = [reached for reached in map(self.closure, nearest) if path in reached]
        return self.reachable(path).union(*units)

    def may_reach(self, path: str, other: str) -> bool:
        """Tells whether a file that is not reached could be part of the same translation unit.

        That takes an includer, or an include that is not found. The header must also be close
        enough for a build to search its folder, unless the file is an excerpt, with no includes.
        """
        if is_source(other):
            return False
        if is_source(path) and not self._has_includes(path):
            return True
        return _is_close(path, other) and not self._sees_all(path)

    @memoized(False)
    def _has_includes(self, path: str) -> bool:
        self.memo.names_read.add(INCLUDE_NAMES.includes(path))
        return bool(self._graph.written(path))

    @memoized(False)
    def _sees_all(self, path: str) -> bool:
        """Tells whether it is a source file whose includes are all found, but the library's."""
        return is_source(path) and self._graph.incomplete.isdisjoint(self.reachable(path))

    def closure(self, path: str) -> frozenset[str]:
        """Does what `reachable` does, for a caller that keeps its own result."""
        name = INCLUDE_NAMES.includes(path)
        self._path_of_name[name] = path
        self.memo.names_read.add(name)
        return frozenset(self._graph.closure({path}))

    def names_behind(self, names: set[str]) -> set[str]:
        """Returns the names read by each call of `reachable` that left its name among these."""
        includers = {self._path_of_name[name] for name in self._path_of_name.keys() & names}
        return self._graph.names_read(self._graph.closure(includers))
