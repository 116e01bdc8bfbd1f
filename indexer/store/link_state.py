"""What files tell each other by name, and which files have depended on which names.

No page reads this. It lets one file be analyzed and linked without reading the others.
"""

from collections.abc import Collection, Iterator
from enum import Enum

from msgspec import Raw, msgpack

from indexer.store.buckets import name_key, name_keys, pack_entries
from indexer.store.encoding import decode, encode
from indexer.store.parts import File, Packed, Part
from indexer.store.snapshot import Snapshot

ByName = dict[str, bytes]


class Told(Enum):
    """A sort of thing that a file tells others by name: its record, and the lookup by name."""

    OFFERS = Part.OFFERS, Part.OFFERED_BY
    """What a quick scan finds, such as macros, for the analyses of the files that include it."""
    FRAGMENT_OFFERS = Part.FRAGMENT_OFFERS, Part.FRAGMENT_OFFERED_BY
    """What its analysis has made of the fragments that it includes."""
    EXPORTS = Part.EXPORTS, Part.EXPORTED_BY
    """Its declarations."""
    GENERATED = Part.GENERATED, Part.GENERATED_BY
    """The declarations that linking it has made, for a language that is linked later."""

    def __init__(self, record: Part, lookup: Part) -> None:
        self.record, self.lookup = record, lookup


def add_told(packed: Packed, sort: Told, by_name: ByName) -> None:
    if by_name:
        packed.records[sort.record] = [encode(by_name)]
        packed.entries[sort.lookup] = pack_entries(name_keys(by_name))


def add_generated(packed: Packed, generated: ByName) -> None:
    add_told(packed, Told.GENERATED, generated)


def add_looked_up(packed: Packed, names: Collection[str]) -> None:
    if names:
        packed.entries[Part.LOOKED_UP_BY] = pack_entries(name_keys(names))


def add_asked(packed: Packed, asked: object, questions: Collection[str]) -> None:
    packed.records[Part.ASKED] = [encode(asked)]
    packed.entries[Part.ASKED_BY] = pack_entries(name_keys(questions))


def told_in(blob: bytes | None) -> ByName:
    return decode(blob, ByName) if blob else {}


def told_by(packed: Packed, sort: Told) -> ByName:
    return told_in(packed.blob(sort.record))


class LinkState:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def told(self, sort: Told, file: File) -> ByName:
        return told_in(self._snapshot.blob(sort.record, file.id))

    def stored(self, sort: Told) -> Iterator[tuple[File, bytes]]:
        """Yields each file that tells something, with what `told_in` takes."""
        for file in self._snapshot.files_having(sort.record):
            yield file, self._snapshot.blob(sort.record, file.id) or b""

    def files_telling(self, sort: Told, name: str) -> list[File]:
        """Now and then, one of them does not have the name."""
        rows, files = self._snapshot.lookup(sort.lookup).find(name_key(name)), self._snapshot.files
        return [files.by_id[id] for id in set(rows[:, 0].tolist())] if len(rows) else []

    def changed_since(self, earlier: Snapshot, sort: Told) -> set[str]:
        """Gives the names of which some file tells something else now."""
        changed: set[str] = set()
        for id in self._snapshot.differing(earlier, [sort.record]):
            before, now = (each.blob(sort.record, id) for each in (earlier, self._snapshot))
            if before != now:
                changed.update(name for name, _ in told_in(before).items() ^ told_in(now).items())
        return changed

    def unlinked(self, file: File) -> bytes | None:
        """Gives the encoded `links.Unlinked` of a file that a linker answers for."""
        return self._snapshot.blob(Part.QUESTIONS, file.id)

    def questions(self, file: File) -> bytes:
        """Gives what the file's analysis has left for its linker, if anything."""
        blob = self.unlinked(file)
        return msgpack.decode(decode(blob, list[Raw])[0], type=bytes) if blob else b""

    def asked(self, file: File) -> bytes | None:
        return self._snapshot.blob(Part.ASKED, file.id)

    @property
    def has_lookers(self) -> bool:
        return bool(self._snapshot.ledger.records(Part.LOOKED_UP_BY).any())

    def files_that_looked_up(self, names: Collection[str]) -> list[int]:
        return self._snapshot.lookup(Part.LOOKED_UP_BY).files_with(name_keys(names))

    def files_that_may_ask(self, names: Collection[str]) -> set[int]:
        """Gives those whose analyses have asked one of the names, or that hold one."""
        keys, lookups = name_keys(names), map(self._snapshot.lookup, (Part.ASKED_BY, Part.NAMED_IN))
        return {file for lookup in lookups for file in lookup.files_with(keys)}
