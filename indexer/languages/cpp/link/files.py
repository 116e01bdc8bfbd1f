"""What a file exports, and which other files it can see."""

from indexer.languages.cpp.link.memo import Memo, memoized
from indexer.languages.cpp.records import INCLUDES, USING_NAMESPACE
from indexer.languages.linking.includes import IncludeGraph, IncludeNames
from indexer.languages.linking.table import Table
from indexer.model.records import Analysis

_SOURCE_SUFFIXES = (
    *(".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".m", ".mm"),
    *(".cu", ".hip", ".cl", ".clcpp", ".i", ".ii"),
)
INCLUDE_NAMES = IncludeNames(file_prefix="#", includes_prefix="#include ")


def exports_of(path: str, analysis: Analysis) -> dict[str, bytes]:
    """Completes the analysis' exports with those whose names need the file's path."""
    exports = dict(analysis.exports)
    exports[INCLUDE_NAMES.file(path)] = b""
    if includes := exports.pop(INCLUDES, None):
        exports[INCLUDE_NAMES.includes(path)] = includes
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


class Files:
    """Answers from the include graph, and tells the memo what each answer depends on.

    A header's own includes are not memoized, or the memo would walk them again for each includer.
    One name stands for all that a file reaches, and `names_behind` expands it at the end.
    """

    def __init__(self, table: Table, memo: Memo) -> None:
        self.memo = memo
        self._graph = IncludeGraph(table, INCLUDE_NAMES)
        self._path_of_name: dict[str, str] = {}

    def resolve(self, includer: str, written: str) -> tuple[str, ...]:
        """Returns the files that an `#include` may mean."""
        self.memo.names_read.add(INCLUDE_NAMES.file(written))
        return self._graph.resolve(includer, written)

    @memoized(frozenset())
    def reachable(self, path: str) -> frozenset[str]:
        """Returns the file and all that it includes, directly or not."""
        name = INCLUDE_NAMES.includes(path)
        self._path_of_name[name] = path
        self.memo.names_read.add(name)
        return frozenset(self._graph.closure({path}))

    def names_behind(self, names: set[str]) -> set[str]:
        """Returns the names read by each call of `reachable` that left its name among these."""
        includers = {self._path_of_name[name] for name in self._path_of_name.keys() & names}
        return self._graph.names_read(self._graph.closure(includers))
