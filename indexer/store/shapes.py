"""The dataflows of files, which files have which opcodes, and the patterns of back ends."""

from collections.abc import Collection

import numpy as np
from pyroaring import BitMap

from indexer.model.dataflow import Dataflow
from indexer.model.records import Side
from indexer.store.buckets import name_key, name_keys, pack_entries
from indexer.store.encoding import compress, decode_dataflow, decompress, encode_dataflow
from indexer.store.parts import File, Packed, Part, Step
from indexer.store.snapshot import Snapshot
from indexer.store.text import bitmap_of

FLOW_PARTS = {Side.CODE: Part.CODE_FLOW, Side.CHECKS: Part.CHECKS_FLOW}


def pack_shapes(dataflows: dict[Side, Dataflow]) -> Packed:
    records = {FLOW_PARTS[side]: [encode_dataflow(each)] for side, each in dataflows.items()}
    entries = (pack_entries(name_keys(each.keys()), side) for side, each in dataflows.items())
    return Packed(Step.SHAPES, records, {Part.OPCODES: b"".join(entries)})


def pack_patterns(patterns: bytes, looked_up: Collection[str]) -> Packed:
    records = {Part.PATTERNS: [compress(patterns)]} if patterns else {}
    entries = {Part.PATTERNS_LOOKED_UP_BY: pack_entries(name_keys(looked_up))}
    return Packed(Step.PATTERNS, records, entries)


class Shapes:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    @property
    def were_indexed(self) -> bool:
        """An index may come from a release that knew no shapes."""
        ledger = self._snapshot.ledger
        is_analyzed = ledger.versions(Step.ANALYSIS).any() and not self._snapshot.manifest.pending
        return not is_analyzed or bool(ledger.versions(Step.SHAPES).any())

    def dataflow(self, file: File, side: Side) -> Dataflow | None:
        blob = self._snapshot.blob(FLOW_PARTS[side], file.id)
        return decode_dataflow(blob) if blob else None

    def patterns(self, file: File) -> bytes:
        """Gives what the language's `Linking.patterns_of` has made, if anything."""
        blob = self._snapshot.blob(Part.PATTERNS, file.id)
        return decompress(blob) if blob else b""

    def files_whose_patterns_need(self, names: Collection[str]) -> list[int]:
        return self._snapshot.lookup(Part.PATTERNS_LOOKED_UP_BY).files_with(name_keys(names))

    def files_with_opcodes(self, key: str, side: Side) -> BitMap:
        """Takes one of `Dataflow.keys`."""
        rows = self._snapshot.lookup(Part.OPCODES).find(name_key(key))
        return bitmap_of(np.ascontiguousarray(rows[rows[:, 1] == side, 0]))
