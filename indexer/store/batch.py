"""Fills one new layer."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from copy import deepcopy
from datetime import UTC, datetime
from itertools import count, starmap

from msgspec import structs

from indexer.store import lookups
from indexer.store.buckets import buckets_for
from indexer.store.chores import DoChores, do_here
from indexer.store.encoding import encode
from indexer.store.layer import Layer
from indexer.store.manifest import Changes, Segment, new_generation, new_token
from indexer.store.parts import (
    BUILT_ON,
    LOOKUPS,
    PARTS_OF,
    TOLD_TO_OTHERS,
    Builtin,
    File,
    Packed,
    Part,
    Problem,
    Step,
)
from indexer.store.snapshot import Snapshot

BUILTINS = "builtins"
"""The name of the summary that lists them."""

_RECORD_PARTS = [part for part in Part if part not in LOOKUPS]
_CLEARED_BY = {
    step: PARTS_OF[step].union(
        *(
            PARTS_OF[later] - TOLD_TO_OTHERS
            for later in BUILT_ON.get(step, ())
            if later is not Step.COMPILED
        )
    )
    for step in Step
}
"""The parts that no longer hold once a step is done again. The compiler's only replace others."""


class Batch:
    """Some work on top of a snapshot. It does each step at most once for a file."""

    def __init__(self, earlier: Snapshot, layer: Layer, do_chores: DoChores = do_here) -> None:
        self.earlier, self.layer, self.do_chores = earlier, layer, do_chores
        self.manifest = deepcopy(earlier.manifest)
        self.ledger = earlier.ledger.copy()
        layer.changes = Changes(earlier.manifest.generation, self.manifest.next_record)
        self._files: dict[int, File] = {}
        self._removed: list[int] = []
        self._dead: list[int] = []
        self._free_ids = (id for id in count(1) if id not in earlier.files.by_id)
        self._entries: defaultdict[Part, dict[int, bytes]] = defaultdict(dict)
        self._readable: dict[str, tuple[str, str, str]] = {}
        self._builtins: set[tuple[int, str, str, str, int]] = set()

    # Files

    def file(self, id: int) -> File:
        return self._files.get(id) or self.earlier.files.by_id[id]

    def new_id(self) -> int:
        """That of a file which an earlier batch has removed is used again."""
        return next(self._free_ids)

    def put_file(self, file: File) -> None:
        if file.id >= self.ledger.width:
            self.ledger = self.ledger.copy(file.id + file.id // 4 + 1)
        self._files[file.id] = file

    def remove_files(self, files: Collection[File]) -> None:
        self._removed += (file.id for file in files)
        self.manifest.dead_blocks += sum(file.blocks for file in files)
        self.ledger.forget(file.id for file in files)

    # Steps

    def add(self, file: int, packed: Packed, version: int) -> None:
        """Stores what a step has made, in place of all that the step made before."""
        step, ledger = packed.step, self.ledger
        later = BUILT_ON.get(step, ())
        ledger.clear(file, _CLEARED_BY[step], later)
        ledger.versions(step)[file] = version
        first = self.manifest.next_record
        for record, part in enumerate(packed.records, first):
            ledger.set_record(part, file, record)
        self.manifest.next_record += len(packed.records)
        self.layer.write_records(first, packed.records.values())
        for part, entries in packed.entries.items():
            if entries:
                ledger.set_record(part, file, self.manifest.next_record)
                self._entries[part][file] = entries
        for row in packed.readable:
            self._readable[row[0]] = row
        self.add_builtins(packed.builtins)
        self._set_problem(file, (step, *later), packed.problem)

    def add_builtins(self, builtins: Iterable[tuple[int, str, str, str, int]]) -> None:
        self._builtins.update(builtins)

    def _set_problem(self, id: int, in_place_of: tuple[Step, ...], new: Problem | None) -> None:
        file = self.file(id)
        if new or file.problems:
            kept = tuple(each for each in file.problems if each.step not in in_place_of)
            self.put_file(structs.replace(file, problems=(*kept, new) if new else kept))

    def set_version(self, step: Step, files: list[int], version: int) -> None:
        """With 0, the step must be done again. What it has made stays until then."""
        self.ledger.versions(step)[files] = version

    def undo(self, step: Step, files: list[int]) -> None:
        """Drops all that a step has made for files that no longer need it."""
        self.set_version(step, files, 0)
        for part in PARTS_OF[step]:
            self.ledger.records(part)[files] = 0
        for file in files:
            self._set_problem(file, (step,), None)

    # Records

    def write_record(self, pages: Iterable[tuple[int, bytes]]) -> int:
        """Takes the pages with their numbers, and gives the number of the record."""
        record = self.manifest.next_record
        self.manifest.next_record += 1
        self.layer.write_pages(record, pages)
        return record

    def drop_records(self, records: Iterable[int]) -> None:
        """It is for those that the ledger does not list."""
        self._dead += records

    def drop_readable(self, names: Iterable[str]) -> None:
        self.layer.changes.dead_names += names

    def set_summary(self, name: str, summary: object) -> None:
        if name in self.manifest.summaries:
            self.drop_records([self.manifest.summaries[name]])
        self.manifest.summaries[name] = self.write_record([(0, encode(summary))])

    # Lookups

    def _write_entries(self) -> None:
        live: dict[Part, dict[int, bytes]] = {}
        for part, by_file in self._entries.items():
            made_at = self.ledger.records(part)
            if files := [file for file in sorted(by_file) if made_at[file]]:
                live[part] = {file: by_file[file] for file in files}
        self._entries.clear()
        encoded = self.do_chores(starmap(lookups.encoding, live.items()))
        for (part, by_file), (size, pages) in zip(live.items(), encoded, strict=True):
            segment = Segment(self.write_record(pages), len(pages), size, len(by_file), new_token())
            self.manifest.lookups.setdefault(part, []).append(segment)

    def merge_segments(self, part: Part, segments: list[lookups.LiveSegment]) -> None:
        """Puts one segment in the place of a lookup's last ones."""
        own = self.manifest.lookups[part]
        del own[len(own) - len(segments) :]
        self.drop_records(each.segment.record for each in segments)
        if not (live := [each for each in segments if each.live_files]):
            return
        estimate = sum(e.segment.size * e.live_files // e.segment.files for e in live)
        buckets, record, size = buckets_for(estimate), self.write_record(()), 0
        for entries, pages in self.do_chores(lookups.merging(part, live, buckets)):
            self.layer.write_pages(record, pages)
            size += entries
        own.append(Segment(record, buckets, size, sum(e.live_files for e in live), new_token()))

    # The outcome

    def snapshot(self) -> Snapshot:
        """Gives the index with all that was added so far. Ask again after any change."""
        self._write_entries()
        self.layer.write_readable(sorted(self._readable.values()))
        self._readable.clear()
        files = self.earlier.files.changed(self._files.values(), self._removed)
        now = Snapshot((*self.earlier.layers, self.layer), self.manifest, self.ledger, files)
        if self._builtins:
            known = now.summary(BUILTINS, list[Builtin])
            if new := list(_unknown(self._builtins, known)):
                self.set_summary(BUILTINS, [*known, *new])
            self._builtins.clear()
        return now

    def finish(self, generation: str = "", indexed: str = "") -> Snapshot:
        """Ends the layer, and gives the index with it."""
        now, layer, earlier = self.snapshot(), self.layer, self.earlier.ledger
        self.manifest.generation = generation or new_generation()
        self.manifest.indexed = indexed or datetime.now(UTC).isoformat(timespec="seconds")
        changes = structs.replace(
            layer.changes,
            ledger=self.ledger.changes_since(earlier),
            removed_files=self._removed,
            dead_records=self._dead + self.ledger.records_lost_since(earlier, _RECORD_PARTS),
        )
        layer.write_files(self._files.values())
        layer.write_headers(self.manifest, changes)
        layer.connection.commit()
        return now


def _unknown(
    builtins: set[tuple[int, str, str, str, int]], known: list[Builtin]
) -> Iterator[tuple[int, str, str, str, int]]:
    symbols = {each.symbol for each in known}
    for builtin in sorted(builtins):
        if builtin[0] not in symbols:
            symbols.add(builtin[0])
            yield builtin
