"""The tables that analyses and linkers look names up in, read from indexes.

A worker with many files builds the whole table once. For a few, it reads only the names that are
asked for, so that one file links in milliseconds however large the index is.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from heapq import merge
from operator import itemgetter
from pathlib import Path
from threading import Lock

from cachetools import LRUCache

from indexer.errors import DamagedIndexError, UserError
from indexer.languages.linking.table import Exports, PackedTable, Table, build_table
from indexer.model.stages import Stage
from indexer.registry import LANGUAGES, LINKINGS, Linking
from indexer.store.chain import Chain
from indexer.store.encoding import encode
from indexer.store.link_state import ByName, Told, told_in
from indexer.store.open import open_chain
from indexer.store.parts import File, Part
from indexer.store.reader import Index
from indexer.tree.sources import decode

_PATH = itemgetter(0)
_chains: LRUCache[Path, Chain] = LRUCache(8)
"""What this process has read of each index, which the next task need not read again."""
_decoded: LRUCache[Hashable, ByName] = LRUCache(1_500_000, lambda told: len(told) + 1)
"""What lazy tables have read, by record. Each edit looks up much the same."""
_decoded_lock = Lock()


@dataclass(frozen=True)
class IndexAt:
    """An index that a worker opens for itself."""

    location: Path
    is_being_written: bool = False
    """All the work that has been saved is meant, and not only what is served."""

    def open(self) -> Index:
        chain = open_chain(self.location, earlier=_chains.get(self.location))
        if self.is_being_written and chain.damaged_next:
            raise DamagedIndexError("a layer cannot be read", self.location)
        _chains[self.location] = chain
        return Index(chain.head if self.is_being_written else chain.served)

    @property
    def size(self) -> int:
        """A worker can be given it to open, ahead of its first task."""
        return 0


def open_ahead(index: IndexAt) -> None:
    decode(b"")  # This imports the decoder.
    with suppress(UserError):
        index.open()


def linkable(indexes: Iterable[Index]) -> tuple[IndexAt, ...]:
    """Leaves out one that lacks symbols yet: half of a name's overloads would mislead."""
    ready = (each for each in indexes if Stage.SYMBOLS not in each.pending)
    return tuple(IndexAt(each.location) for each in ready if each.location)


@dataclass(frozen=True)
class Shelf:
    """What some files of an index tell."""

    sort: Told
    languages: frozenset[str] | None = None
    """None stands for all."""
    takes_from_others: Callable[[str], bool] | None = None
    """It picks the names that files of the other languages add."""

    def is_own(self, file: File) -> bool:
        return self.languages is None or file.language in self.languages


def shelves_of(linking: Linking) -> tuple[Shelf, ...]:
    """A linker sees its languages' exports, and what those that are linked earlier generate."""
    earlier = LINKINGS[: LINKINGS.index(linking)]
    own = frozenset(each.name for each in LANGUAGES if each.linking is linking)
    generating = frozenset(each.name for each in LANGUAGES if each.linking in earlier)
    exports = Shelf(Told.EXPORTS, own, linking.borrows)
    return (exports, Shelf(Told.GENERATED, generating)) if generating else (exports,)


def shelves_of_offers(*, for_fragments: bool) -> tuple[Shelf, ...]:
    sorts = (Told.OFFERS, Told.FRAGMENT_OFFERS) if for_fragments else (Told.OFFERS,)
    return tuple(map(Shelf, sorts))


@dataclass(frozen=True)
class TableSource:
    """How a worker comes by a table. Of files with one path, the given or the earliest counts."""

    shelves: Sequence[Shelf] = ()
    indexes: Sequence[IndexAt] = ()
    given: Sequence[Mapping[str, ByName]] = ()
    """What further files tell, by their paths."""
    is_whole: bool = False
    stored: Sequence[tuple[str, bytes]] = field(default=(), repr=False)
    """It has the place of the indexes, for a worker that cannot open those."""

    def table(self) -> Table:
        indexes = [each.open() for each in self.indexes]
        if not self.is_whole:
            return LazyTable(self.shelves, indexes, self.given)
        stored = [*self.stored, *self._stored_in(indexes)]
        stored.sort(key=_PATH)
        given = sorted((each for some in self.given for each in some.items()), key=_PATH)
        decoded = ((path, told_in(blob)) for path, blob in stored)
        # Offers are few, and are asked about every word, which a dict does faster.
        has_exports = any(each.sort is Told.EXPORTS for each in self.shelves)
        return (PackedTable if has_exports else build_table)(merge(decoded, given, key=_PATH))

    def detached(self) -> "TableSource":
        stored = list(self._stored_in([each.open() for each in self.indexes]))
        return replace(self, indexes=(), is_whole=True, stored=stored)

    def _stored_in(self, indexes: Sequence[Index]) -> Iterator[tuple[str, bytes]]:
        for place, index in enumerate(indexes):
            for shelf in self.shelves:
                for file, blob in index.link_state.stored(shelf.sort):
                    if _is_hidden(file.path, indexes[:place], self.given):
                        continue
                    if shelf.is_own(file):
                        yield file.path, blob
                    elif takes := shelf.takes_from_others:
                        told = told_in(blob)
                        if taken := {name: told[name] for name in filter(takes, told)}:
                            yield file.path, encode(taken)


def _is_hidden(path: str, earlier: Sequence[Index], given: Sequence[Mapping[str, ByName]]) -> bool:
    return any(path in each for each in given) or any(path in e.file_by_path for e in earlier)


def _told(index: Index, sort: Told, file: File) -> ByName:
    record = index.snapshot.ledger.record(sort.record, file.id)
    key = index.settings.tree, record, file.path, file.digest
    with _decoded_lock:
        told = _decoded.get(key)
    if told is None:
        told = index.link_state.told(sort, file)
        with _decoded_lock, suppress(ValueError):  # It is too large to keep.
            _decoded[key] = told
    return told


class LazyTable:
    """It equals the whole table, and decodes only the files that have a name which is asked for."""

    def __init__(
        self,
        shelves: Sequence[Shelf],
        indexes: Sequence[Index],
        given: Sequence[Mapping[str, ByName]] = (),
    ) -> None:
        self._shelves, self._indexes, self._given = shelves, indexes, given
        files = sorted((each for some in given for each in some.items()), key=_PATH)
        self._given_table = build_table(files)
        self._found: dict[str, Exports] = {}
        self._told: dict[tuple[Part, File], ByName] = {}

    def get(self, name: str, default: Exports, /) -> Exports:
        if (found := self._found.get(name)) is None:
            found = [*self._stored(name), *self._given_table.get(name, ())]
            found.sort(key=_PATH)
            self._found[name] = found
        return found or default

    def __contains__(self, name: str, /) -> bool:
        return bool(self.get(name, ()))

    def _stored(self, name: str) -> Iterator[tuple[str, bytes]]:
        for place, index in enumerate(self._indexes):
            for shelf in self._shelves:
                for file in index.link_state.files_telling(shelf.sort, name):
                    takes = shelf.takes_from_others
                    if shelf.is_own(file) or (takes and takes(name)):
                        export = self._told_by(place, shelf.sort, file).get(name)
                        if export is not None:
                            yield file.path, export

    def _told_by(self, place: int, sort: Told, file: File) -> ByName:
        if (told := self._told.get((sort.record, file))) is None:
            is_hidden = _is_hidden(file.path, self._indexes[:place], self._given)
            told = {} if is_hidden else _told(self._indexes[place], sort, file)
            self._told[sort.record, file] = told
        return told
