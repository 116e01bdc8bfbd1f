"""Which file an `#include` means, and which files a file can see."""

import posixpath

from msgspec import msgpack

from indexer.languages.cpp.records import INCLUDES, USING_NAMESPACE
from indexer.linking.cpp.memo import Memo, remembered
from indexer.linking.table import Table
from indexer.model import Analysis

_SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx", ".c++", ".C", ".m", ".mm", ".cu")


def exports_of(path: str, analysis: Analysis) -> dict[str, bytes]:
    """The analysis' exports, with those that are named after the file."""
    exports = dict(analysis.exports)
    exports["#" + posixpath.basename(path)] = b""
    if includes := exports.pop(INCLUDES, None):
        exports["#include " + path] = includes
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
    def __init__(self, table: Table) -> None:
        super().__init__()
        self._table = table

    def exported(self, name: str) -> list[tuple[str, bytes]]:
        self.needs.add(name)
        return self._table.get(name, [])

    @remembered(())
    def headers(self, folder: str, written: str) -> tuple[str, ...]:
        """The nearest files that an include in that folder may mean."""
        paths = [path for path, _ in self.exported("#" + posixpath.basename(written))]
        beside = posixpath.normpath(posixpath.join(folder, written))
        if beside in paths:
            return (beside,)
        suffix = "/" + posixpath.normpath(written).replace("../", "")
        paths = [path for path in paths if ("/" + path).endswith(suffix)]
        best = max((nearness(folder + "/", path) for path in paths), default=0)
        return tuple(path for path in paths if nearness(folder + "/", path) == best)

    @remembered(())
    def _included(self, path: str) -> tuple[str, ...]:
        folder = posixpath.dirname(path)
        return tuple(
            header
            for _, export in self.exported("#include " + path)
            for written in msgpack.decode(export)
            for header in self.headers(folder, written)
        )

    @remembered(frozenset())
    def reachable(self, path: str) -> frozenset[str]:
        """The file, and all that it includes, directly or not."""
        seen = {path}
        waiting = [path]
        while waiting:
            for header in self._included(waiting.pop()):
                if header not in seen:
                    seen.add(header)
                    waiting.append(header)
        return frozenset(seen)
