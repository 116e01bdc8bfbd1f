"""What a file exports, and which other files it can see."""

from itertools import accumulate
from posixpath import basename

from msgspec import msgpack

from indexer.languages.cpp.library import LIBRARY_HEADERS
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
        by_name: dict[str, list[str]] = {}
        for written in msgpack.decode(includes):
            by_name.setdefault(_INCLUDER_OF + basename(written), []).append(written)
        exports |= {name: msgpack.encode(each) for name, each in by_name.items()}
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


def folders_around(path: str) -> list[str]:
    """Returns `""`, `a/` and `a/b/` for `a/b/c.h`."""
    return ["", *accumulate(f"{folder}/" for folder in path.split("/")[:-1])]


def search_level(header: str) -> int:
    """Returns how many folders a file must share with it, for a build to be likely to find it."""
    folders = header.split("/")[:-1]
    depth = folders.index("include") + 1 if "include" in folders else len(folders)
    return max(depth - _MAX_LEVELS, 0)


def is_on_search_path(path: str, header: str) -> bool:
    """Tells whether its `include` folder, or else its own, is just below one around the file."""
    return not is_source(header) and nearness(path, header) >= search_level(header)


class Files:
    """Answers from the include graph, and tells the memo what each answer depends on.

    A header's own includes are not memoized, or the memo would walk them again for each includer.
    One name stands for all that a file reaches, and `names_behind` expands it at the end.
    """

    def __init__(self, table: Table, memo: Memo) -> None:
        self.memo, self._table = memo, table
        self._graph = IncludeGraph(table, INCLUDE_NAMES)
        self._path_of_name: dict[str, str] = {}
        self._includers: dict[str, dict[str, list[str]]] = {}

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
        return self.sight(path) if is_fragment(path) else self.reachable(path)

    def sight(self, path: str) -> frozenset[str]:
        """Does what `in_sight` does, for a caller that keeps its own result."""
        return self._around(path) if is_fragment(path) else self.closure(path)

    @memoized(frozenset())
    def seen_by_includers(self, path: str) -> frozenset[str]:
        """Returns what a header may rely on without including it."""
        return frozenset() if is_source(path) else self._around(path)

    def _around(self, path: str) -> frozenset[str]:
        """Returns what the file's nearest includers reach, and theirs if it has only a few."""
        found = [path]
        for each in found:
            if len(found) <= _MAX_INCLUDERS and not is_source(each):
                others = [other for other in self.includers(each) if other not in found]
                others.sort(key=lambda other: -nearness(path, other))
                found += others[: _MAX_INCLUDERS + 1 - len(found)]
        return frozenset().union(*map(self.closure, found))

    def includers(self, header: str) -> list[str]:
        """Returns the files with an `#include` that may mean the header."""
        name = _INCLUDER_OF + basename(header)
        self.memo.names_read.update((name, INCLUDE_NAMES.file(header)))
        if name not in self._includers:
            by_header = self._includers[name] = {}
            for path, export in self._table.get(name, ()):
                meant = (self._graph.resolve(path, each) for each in msgpack.decode(export))
                for each in set().union(*meant):
                    by_header.setdefault(each, []).append(path)
        return self._includers[name].get(header, [])

    def surely_included(self, path: str) -> set[str]:
        """Returns the files that its own includes mean, where they can mean only one."""
        meant = (self.resolve(path, written) for written in self._written(path))
        return {paths[0] for paths in meant if len(paths) == 1}

    def may_reach(self, path: str, other: str) -> bool:
        """Tells whether a header that is not reached could be part of the same translation unit."""
        return not is_source(other) if self.is_excerpt(path) else is_on_search_path(path, other)

    @memoized(False)
    def is_excerpt(self, path: str) -> bool:
        """Tells whether it is a source file with no includes, which could then mean any header."""
        return is_source(path) and not self._written(path)

    @memoized(False)
    def finds_all_includes(self, path: str) -> bool:
        """The library's headers need not be found."""
        return self._graph.incomplete.isdisjoint(self.reachable(path))

    def may_force_includes(self, path: str) -> bool:
        """Tells whether a name that it lacks is likely to come from a header that its build adds.

        An include that is not found would explain the name, unless none at all is found.
        """
        return self.finds_all_includes(path) or len(self.reachable(path)) == 1

    def _written(self, path: str) -> list[str]:
        self._depend_on_includes(path)
        return self._graph.written(path)

    def closure(self, path: str) -> frozenset[str]:
        """Does what `reachable` does, for a caller that keeps its own result."""
        self._depend_on_includes(path)
        return frozenset(self._graph.closure({path}))

    def _depend_on_includes(self, path: str) -> None:
        name = INCLUDE_NAMES.includes(path)
        self._path_of_name[name] = path
        self.memo.names_read.add(name)

    def names_behind(self, names: set[str]) -> set[str]:
        """Returns the names read by each call of `reachable` that left its name among these."""
        includers = {self._path_of_name[name] for name in self._path_of_name.keys() & names}
        return self._graph.names_read(self._graph.closure(includers))
