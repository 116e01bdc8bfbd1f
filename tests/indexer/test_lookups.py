"""Lookups answer as a dictionary would, through any batches and merges."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.languages.linking.table import PackedTable, build_table
from indexer.store import buckets
from indexer.store.batch import Batch
from indexer.store.buckets import pack_entries
from indexer.store.layer import new_layer
from indexer.store.parts import File, Packed, Part, Step
from indexer.store.snapshot import Snapshot
from indexer.store.tidying import tidy

KEYS = [0, 1 << 8, 5 << 40, 1 << 63, (1 << 63) + (1 << 8), 2**64 - (1 << 8), 77 << 56, 3 << 20]
ENTRIES = st.lists(st.tuples(st.sampled_from(KEYS), st.sampled_from([0, 1, 300, 2**32 - 1])))
BATCHES = st.lists(
    st.tuples(st.dictionaries(st.integers(1, 6), ENTRIES), st.booleans()), max_size=6
)


@pytest.fixture(autouse=True, scope="module")
def small_buckets():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(buckets, "BUCKET_ENTRIES", 2)
        patch.setattr("indexer.store.lookups._BUCKETS_MERGED_AT_ONCE", 2)
        yield


def with_batch(snapshot, entries_by_file, is_tidied):
    batch = Batch(snapshot, new_layer(like=snapshot.layers[-1] if snapshot.layers else None))
    for id, entries in entries_by_file.items():
        batch.put_file(File(id, f"{id}.ll", "llvm", 0, 0, 0, 0, 0, 0, b""))
        packed = pack_entries(np.array([k for k, _ in entries], np.uint64), [v for _, v in entries])
        batch.add(id, Packed(Step.SHAPES, entries={Part.OPCODES: packed}), 1)
    if is_tidied:
        tidy(batch)
    batch.finish()
    return snapshot.with_layers([batch.layer])


@settings(max_examples=60)
@given(BATCHES)
def test_a_lookup_has_the_last_entries_of_each_file(batches):
    snapshot, truth = Snapshot.empty(), {}
    for entries_by_file, is_tidied in batches:
        snapshot = with_batch(snapshot, entries_by_file, is_tidied)
        truth |= entries_by_file
        lookup = snapshot.lookup(Part.OPCODES)
        places, rows = lookup.find_all(np.array(KEYS, np.uint64))
        for place, key in enumerate(KEYS):
            wanted = sorted(
                [id, value] for id, own in truth.items() for k, value in own if k == key
            )
            assert sorted(lookup.find(key).tolist()) == wanted
            assert sorted(rows[places == place].tolist()) == wanted


@given(st.lists(st.dictionaries(st.text("ab#", max_size=2), st.binary(max_size=3)), max_size=5))
def test_a_packed_table_equals_a_plain_one(exports):
    files = [(f"{number}.h", each) for number, each in enumerate(exports)]
    plain, packed = build_table(files), PackedTable(files)
    for name in (*plain, "absent"):
        assert (packed.get(name, ()), name in packed) == (plain.get(name, ()), name in plain)
