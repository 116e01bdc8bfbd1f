"""The sorted list of all names, each with how widespread it is. Lookups know only their hashes.

A later segment overrides the earlier ones for the names that it has, so an edit writes only the
names that it has brought or taken away.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray

from indexer.store.batch import BUILTINS, Batch
from indexer.store.buckets import name_keys
from indexer.store.chores import Chore
from indexer.store.columns import Targets
from indexer.store.encoding import decode, encode, from_planes, to_planes
from indexer.store.manifest import Segment, new_token
from indexer.store.parts import Part
from indexer.store.site_pages import names_on
from indexer.store.snapshot import Pages, Snapshot
from indexer.store.uses import Uses

PAGE_NAMES = 4096
_FILES_AT_ONCE = 2000
_UNPACKED_RATIO = 4

Standings = NDArray[np.int32]
"""Twice the number of files that hold a name, plus one if a shared symbol has it. 0 means gone."""


class NameSegment:
    """Its first page lists the first name of each of the others."""

    def __init__(self, segment: Segment, pages: Pages) -> None:
        self.token, self._segment, self._pages = segment.token, segment, pages

    def pages_from(self, name: str = "") -> Iterator[tuple[list[str], Standings]]:
        """Yields the names and standings of the page that would hold the name, and of the later."""
        record = self._segment.record
        firsts = decode(self._pages.page(record), list[str])
        for number in range(max(bisect_right(firsts, name), 1), self._segment.pages):
            names, standings = msgpack.decode(self._pages.page(record, number))
            yield decode(names, list[str]), from_planes(standings)

    def whole(self) -> tuple[list[str], Standings]:
        names, standings = zip(*self.pages_from(), strict=True)
        return [name for page in names for name in page], np.concatenate(standings)


def name_segments(snapshot: Snapshot) -> list[NameSegment]:
    return [NameSegment(each, snapshot.pages) for each in snapshot.manifest.names]


def update_names(batch: Batch, listed: Snapshot) -> None:
    """`listed` is the generation that the list was last brought up to date for."""
    now = batch.snapshot()
    touched, lost_builtins = _touched(batch, listed, now)
    builtins = Uses(now).builtins()
    # A new one may be of a file that has come and gone while the index was incomplete.
    doubtful = {each.symbol for each in builtins} - {e.symbol for e in Uses(listed).builtins()}
    doubtful |= {each.symbol for each in builtins if each.name in lost_builtins}
    if unused := doubtful - Uses(now).mentioned(doubtful):
        builtins = [each for each in builtins if each.symbol not in unused]
        batch.set_summary(BUILTINS, builtins)
    if not touched:
        return
    names = sorted(touched)
    keys = name_keys(names)
    is_symbol = now.lookup(Part.SITES_BY_NAME).counts(keys) > 0
    for name in touched.intersection(each.name for each in builtins):
        is_symbol[bisect_right(names, name) - 1] = True
    _write(batch, names, (now.lookup(Part.NAMED_IN).counts(keys) << 1 | is_symbol).astype(np.int32))


class _Stored(NamedTuple):
    """The records that hold a file's names."""

    targets: bytes | None
    sites: list[bytes]
    is_linked: bool

    @staticmethod
    def of(snapshot: Snapshot, file: int) -> "_Stored":
        records = snapshot.blob(Part.TARGETS, file), snapshot.blobs(Part.SITES, file)
        return _Stored(*records, snapshot.has(Part.MENTIONS, file))

    def names(self) -> tuple[list[str], list[str], list[str]]:
        """Gives the names of its targets, of its sites, and of the builtins that it links to."""
        if not self.targets:
            return [], [], []
        targets = Targets(self.targets)
        held = targets.names()
        builtins = [held[number] for number in targets.builtins()] if self.is_linked else []
        return held, [name for page in self.sites for name in names_on(page)], builtins


def _touched(batch: Batch, before: Snapshot, now: Snapshot) -> tuple[set[str], set[str]]:
    """Gives the names that a file has gained or lost, and those of its earlier builtins."""
    files = now.differing(before, (Part.TARGETS, Part.SITES, Part.MENTIONS))

    def chores() -> Iterator[Chore[tuple[list[str], set[str]]]]:
        for first in range(0, len(files), _FILES_AT_ONCE):
            some = files[first : first + _FILES_AT_ONCE]
            pairs = [(_Stored.of(before, id), _Stored.of(now, id)) for id in some]
            size = sum(len(each.targets or b"") for pair in pairs for each in pair)
            yield Chore(_touched_in, (pairs,), size * _UNPACKED_RATIO)

    touched, lost_builtins = set[str](), set[str]()
    for names, builtins in batch.do_chores(chores()):
        touched.update(names)
        lost_builtins |= builtins
    return touched, lost_builtins


def _touched_in(pairs: list[tuple[_Stored, _Stored]]) -> tuple[list[str], set[str]]:
    touched, lost_builtins = set[str](), set[str]()
    for before, now in pairs:
        (held, symbols, builtins), (new_held, new_symbols, new_builtins) = (
            before.names(),
            now.names(),
        )
        touched.update(
            set(held).symmetric_difference(new_held) if before.targets != now.targets else ()
        )
        touched |= {*symbols, *builtins} ^ {*new_symbols, *new_builtins}
        lost_builtins.update(builtins)
    return list(touched), lost_builtins


def merge_names(batch: Batch, count: int) -> None:
    """Puts one segment in the place of the last so many."""
    own = batch.manifest.names
    standings: dict[str, int] = {}
    for segment in name_segments(batch.snapshot())[-count:]:
        names, numbers = segment.whole()
        standings.update(zip(names, numbers.tolist(), strict=True))
    batch.drop_records(each.record for each in own[-count:])
    del own[-count:]
    # That a name is gone matters only where an earlier segment still lists it.
    if names := sorted(standings if own else filter(standings.get, standings)):
        _write(batch, names, np.fromiter(map(standings.get, names), np.int32, len(names)))


def _write(batch: Batch, names: Sequence[str], standings: Standings) -> None:
    pages = [encode(names[::PAGE_NAMES])]
    for first in range(0, len(names), PAGE_NAMES):
        own = slice(first, first + PAGE_NAMES)
        pages.append(msgpack.encode((encode(names[own]), to_planes(standings[own]))))
    record = batch.write_record(enumerate(pages))
    batch.manifest.names.append(Segment(record, len(pages), len(names), 0, new_token()))
