"""The dataflows of files, and which files have which opcodes."""

import numpy as np
from pyroaring import BitMap

from indexer.model.dataflow import Dataflow
from indexer.model.records import Side
from indexer.store.buckets import name_key, name_keys, pack_entries
from indexer.store.encoding import decode_dataflow, encode_dataflow
from indexer.store.parts import File, Packed, Part, Step
from indexer.store.snapshot import Snapshot
from indexer.store.text import bitmap_of

FLOW_PARTS = {Side.CODE: Part.CODE_FLOW, Side.CHECKS: Part.CHECKS_FLOW}


def pack_shapes(dataflows: dict[Side, Dataflow]) -> Packed:
    records = {FLOW_PARTS[side]: [encode_dataflow(each)] for side, each in dataflows.items()}
    entries = (pack_entries(name_keys(each.keys()), side) for side, each in dataflows.items())
    return Packed(Step.SHAPES, records, {Part.OPCODES: b"".join(entries)})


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

    def files_with_opcodes(self, key: str, side: Side) -> BitMap:
        """Takes one of `Dataflow.keys`."""
        rows = self._snapshot.lookup(Part.OPCODES).find(name_key(key))
        return bitmap_of(np.ascontiguousarray(rows[rows[:, 1] == side, 0]))
