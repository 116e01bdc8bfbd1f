"""Finds the file that an include means, without the build's search path."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass
from sys import intern

from msgspec import msgpack

from indexer.languages.linking.table import Table
from indexer.model.paths import nearness

MODULE_PREFIX = "module "
"""It starts what is included by the name that a file gives itself, and not by its path."""


@dataclass(frozen=True)
class IncludeNames:
    """The names under which one language exports its files and their includes."""

    file_prefix: str
    includes_prefix: str
    library: frozenset[str] = frozenset()
    """The headers that come with a compiler. Only a file close by can take the place of one."""

    def file(self, path: str) -> str:
        """Every file exports this name, which it shares with its namesakes in other folders."""
        return self.file_prefix + path.rpartition("/")[2]

    def includes(self, path: str) -> str:
        """A file exports the paths that it includes, as they are written, under this name."""
        return self.includes_prefix + path


def _may_replace_library(path: str, written: str, shared_folders: int) -> bool:
    """Tells whether the folder to search is one below the includer's, or below one around that.

    Within one top-level folder it may be two below, as `Inputs/Headers` is.
    """
    levels = path.count("/") - written.count("/") - shared_folders
    return levels <= (2 if shared_folders else 1)


class IncludeGraph:
    def __init__(self, table: Table, names: IncludeNames) -> None:
        self._table, self._names = table, names
        self._resolved: dict[tuple[str, str], tuple[str, ...]] = {}
        self._included: dict[str, tuple[str, ...]] = {}
        self._names_read: dict[str, tuple[str, ...]] = {}
        self.incomplete: set[str] = set()
        """The files, of those in any closure so far, that include a header which is not found."""

    def resolve(self, includer: str, written: str) -> tuple[str, ...]:
        """Returns the file beside the includer, or else the nearest whose paths end that way."""
        key = includer[: includer.rfind("/") + 1], written
        if (paths := self._resolved.get(key)) is None:
            paths = self._resolved[key] = self._search(*key)
        return paths

    def _search(self, folder: str, written: str) -> tuple[str, ...]:
        paths = [path for path, _ in self._table.get(self._names.file(written), ())]
        if written.startswith(MODULE_PREFIX):
            return tuple(paths)
        beside = posixpath.normpath(posixpath.join(folder, written))
        if beside in paths:
            return (beside,)
        suffix = "/" + posixpath.normpath(written).replace("../", "")
        near = {path: nearness(folder, path) for path in paths if f"/{path}".endswith(suffix)}
        if written in self._names.library:
            near = {path: n for path, n in near.items() if _may_replace_library(path, written, n)}
        best = max(near.values(), default=0)
        return tuple([path for path in near if near[path] == best])

    def closure(self, paths: set[str]) -> set[str]:
        """Returns these files and all that they include, directly or not."""
        seen: set[str] = set()
        while paths:
            seen |= paths
            for path in paths.difference(self._included):
                self._read_includes(path)
            paths = set().union(*map(self._included.__getitem__, paths)) - seen
        return seen

    def names_read(self, closure: Iterable[str]) -> set[str]:
        """Returns the table names that a result of `closure` depends on."""
        return set().union(*map(self._names_read.__getitem__, closure))

    def written(self, path: str) -> list[str]:
        """Returns the paths that the file includes, as it writes them."""
        exports = self._table.get(self._names.includes(path), ())
        return [each for _, export in exports for each in msgpack.decode(export)]

    def _read_includes(self, path: str) -> None:
        name, written = self._names.includes(path), self.written(path)
        included = [header for each in written for header in self.resolve(path, each)]
        if not all(self.resolve(path, e) for e in written if e not in self._names.library):
            self.incomplete.add(path)
        self._included[path] = tuple(included)
        self._names_read[path] = (name, *map(intern, map(self._names.file, written)))
