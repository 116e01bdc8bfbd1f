"""What is worked out from a project's paths and languages alone. An edit changes none of it."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from posixpath import dirname

import numpy as np
from numpy.typing import NDArray
from pyroaring import BitMap

from indexer.caching import cached
from indexer.model.lines import Lines
from indexer.model.records import symbol_key
from indexer.store.parts import File

_TESTS = re.compile(r"/(?:unit)?test(?:s|ing|data|suite)?(?:/|$)", re.IGNORECASE)


class Paths:
    """Later generations share it, so it gives out the ids of files, and never the files."""

    def __init__(self, project: str, files: Sequence[File], ignored: Collection[str]) -> None:
        """The files are in order of path. `ignored` are the paths that git ignores."""
        self._project, self._files, self._ignored = project, files, ignored
        self._ids_ending: dict[tuple[str, ...], list[int]] = {}

    @cached
    def id_by_key(self) -> dict[int, int]:
        return {symbol_key(file.path): file.id for file in self._files}

    @cached
    def ids_by_name(self) -> dict[str, list[int]]:
        """The files, grouped by the last part of their paths."""
        ids: dict[str, list[int]] = {}
        for file in self._files:
            ids.setdefault(file.path.rpartition("/")[2], []).append(file.id)
        return ids

    def ids_ending(self, endings: tuple[str, ...]) -> list[int]:
        if endings not in self._ids_ending:
            self._ids_ending[endings] = [e.id for e in self._files if e.path.endswith(endings)]
        return self._ids_ending[endings]

    @cached
    def file_ids(self) -> BitMap:
        return BitMap(file.id for file in self._files)

    @cached
    def ids_by_language(self) -> dict[str, BitMap]:
        return self._ids_by(lambda file: file.language)

    @cached
    def ids_by_folder(self) -> dict[str, BitMap]:
        """Maps each folder to the ids of the files directly in it."""
        return self._ids_by(lambda file: f"{self._project}/{file.path}".rpartition("/")[0])

    def _ids_by(self, group: Callable[[File], str]) -> dict[str, BitMap]:
        groups: defaultdict[str, BitMap] = defaultdict(BitMap)
        for file in self._files:
            groups[group(file)].add(file.id)
        return dict(groups)

    @cached
    def test_ids(self) -> BitMap:
        folders = self.ids_by_folder.items()
        return BitMap.union(BitMap(), *(ids for name, ids in folders if _TESTS.search(name)))

    @cached
    def ignored_ids(self) -> BitMap:
        return BitMap(file.id for file in self._files if file.path in self._ignored)

    def standing(self, file: File) -> tuple[bool, bool]:
        """Sources come first, then tests, and last what git ignores."""
        return file.id in self.ignored_ids, file.id in self.test_ids

    @cached
    def file_order(self) -> NDArray[np.int64]:
        """Maps each file's id to its rank, by its standing and then its path."""
        files = sorted(self._files, key=self.standing)
        order = np.zeros(self.file_ids.max() + 1, dtype=np.int64)
        order[[file.id for file in files]] = range(len(files))
        return order

    @cached
    def listing(self) -> str:
        """Each path on a line, so that one scan searches them all."""
        paths = (f"{self._project}/{file.path}" for file in self._files)
        return "".join(path.replace("\n", " ") + "\n" for path in paths)

    @cached
    def lower_listing(self) -> str:
        return self.listing.encode().lower().decode()

    @cached
    def _lines(self) -> Lines:
        return Lines(self.listing)

    def files_at(self, offsets: Iterable[int]) -> BitMap:
        """The ids of the files whose lines in `listing` hold the offsets."""
        lines = np.unique(self._lines.lines_of(np.fromiter(offsets, dtype=np.int32)))
        return BitMap(self._files[line - 1].id for line in lines.tolist())


def is_test_path(path: str) -> bool:
    return bool(_TESTS.search(dirname(path)))
