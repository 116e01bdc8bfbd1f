"""One generation of an index: its layers, its files, and where each file's parts are."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from indexer.caching import cached
from indexer.store.encoding import decode
from indexer.store.layer import Layer
from indexer.store.ledger import Ledger
from indexer.store.lookups import Lookup
from indexer.store.manifest import Manifest
from indexer.store.parts import File, Part

Summary = TypeVar("Summary")


class Listing:
    """Whoever works something out from the paths alone can keep it here, with `cached`."""

    ranks: NDArray[np.int32] | None = None


class FileSet:
    """Generations share one for as long as no file changes."""

    def __init__(self, by_id: dict[int, File], listing: Listing | None = None) -> None:
        self.by_id = by_id
        self.listing = listing or Listing()
        """It is the same object for sets whose files have the same ids, paths and languages."""

    @cached
    def in_order(self) -> list[File]:
        return sorted(self.by_id.values(), key=attrgetter("path"))

    @cached
    def by_path(self) -> dict[str, File]:
        return {file.path: file for file in self.in_order}

    @property
    def ranks(self) -> NDArray[np.int32]:
        """For each id, the file's place in the order of paths."""
        if self.listing.ranks is None:
            ranks = np.zeros(max(self.by_id, default=0) + 1, np.int32)
            ranks[[file.id for file in self.in_order]] = range(len(self.by_id))
            self.listing.ranks = ranks
        return self.listing.ranks

    def changed(self, files: Collection[File], removed: Collection[int] = ()) -> "FileSet":
        """Files are removed before the others are added, which may take their ids."""
        if not files and not removed:
            return self
        by_id, is_listed_alike = self.by_id.copy(), not removed
        for id in removed:
            by_id.pop(id, None)
        for file in files:
            old = by_id.get(file.id)
            if not old or (old.path, old.language) != (file.path, file.language):
                is_listed_alike = False
            by_id[file.id] = file
        return FileSet(by_id, self.listing if is_listed_alike else None)


class Pages:
    """Finds the layer that holds a record."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self._layers = layers
        self._firsts = [layer.changes.first_record for layer in layers]

    def layer_of(self, record: int) -> Layer:
        return self._layers[bisect_right(self._firsts, record) - 1]

    def page(self, record: int, number: int = 0) -> bytes:
        return self.layer_of(record).page(record, number)


@dataclass(frozen=True)
class Snapshot:
    layers: tuple[Layer, ...]
    manifest: Manifest
    ledger: Ledger
    files: FileSet
    hides_files: bool = False
    """The list of names may then have some that only the hidden files hold."""

    @staticmethod
    def empty() -> "Snapshot":
        return Snapshot((), Manifest(), Ledger(), FileSet({}))

    def with_layers(self, layers: Sequence[Layer]) -> "Snapshot":
        if not layers:
            return self
        files = self.files
        for layer in layers:
            files = files.changed(layer.files(), layer.changes.removed_files)
        ledger = self.ledger.changed_by(layer.changes.ledger for layer in layers)
        return Snapshot((*self.layers, *layers), layers[-1].manifest, ledger, files)

    def without(self, files: Collection[int]) -> "Snapshot":
        if not files:
            return self
        ledger = self.ledger.copy()
        ledger.forget(files)
        return Snapshot(self.layers, self.manifest, ledger, self.files.changed((), files), True)

    @cached
    def pages(self) -> Pages:
        return Pages(self.layers)

    def has(self, part: Part, file: int) -> bool:
        return file < self.ledger.width and self.ledger.record(part, file) != 0

    def files_having(self, part: Part) -> list[File]:
        by_id = self.files.by_id
        return [by_id[id] for id in np.flatnonzero(self.ledger.records(part)).tolist()]

    def blob(self, part: Part, file: int, page: int = 0) -> bytes | None:
        """Gives a page of the file's record, or None if it has no such record."""
        record = self.ledger.record(part, file) if file < self.ledger.width else 0
        return self.pages.page(record, page) if record else None

    def blobs(self, part: Part, file: int, *bounds: int) -> list[bytes]:
        """Gives the pages of the file's record: all, or those from a first to before a last."""
        record = self.ledger.record(part, file) if file < self.ledger.width else 0
        return self.pages.layer_of(record).pages(record, *bounds) if record else []

    @cached
    def _lookups(self) -> dict[Part, Lookup]:
        return {}

    def lookup(self, part: Part) -> Lookup:
        if (lookup := self._lookups.get(part)) is None:
            segments, made_at = self.manifest.lookups.get(part, []), self.ledger.records(part)
            lookup = self._lookups[part] = Lookup(part, segments, made_at, self.pages.page)
        return lookup

    def summary(self, name: str, shape: type[Summary]) -> Summary:
        """One that was never written is empty."""
        record = self.manifest.summaries.get(name)
        return decode(self.pages.page(record), shape) if record else shape()

    def differing(self, earlier: "Snapshot", parts: Iterable[Part]) -> list[int]:
        return self.ledger.differing(earlier.ledger, parts)
