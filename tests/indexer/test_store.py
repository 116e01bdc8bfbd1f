import sqlite3
from contextlib import closing

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import create_engine

from indexer.model.records import Kind, Link, Linkage, Resolution, Role, Spans, Style, Target
from indexer.store.columns import Links, Targets, encode_links, encode_targets
from indexer.store.encoding import decode_spans, encode_spans
from indexer.store.header import REVISION
from indexer.store.open import open_index
from indexer.store.schema import metadata
from indexer.store.versions import alembic_config

SIZES = st.integers(0, 300) | st.integers(0, 2**24)


@given(
    st.lists(
        st.tuples(SIZES, SIZES, st.sampled_from(Style), st.sampled_from(Role), SIZES), max_size=50
    )
)
def test_spans_survive_their_encoding(rows):
    flat, end = [], 0
    for gap, length, style, role, target in rows:
        start, end = end + gap, end + gap + length
        flat += start, end, style, role, target - 1
    spans = Spans.from_flat(flat)
    again = decode_spans(encode_spans(spans))
    assert all(vars(again)[name].tolist() == vars(spans)[name].tolist() for name in vars(spans))


def test_an_index_has_the_declared_schema_and_the_newest_revision(index_of):
    db = index_of({"a.ll": "@g = global i8 0"})
    with create_engine(f"sqlite:///{db}").connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    assert ScriptDirectory.from_config(alembic_config()).get_current_head() == REVISION
    with closing(sqlite3.connect(db)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_an_excerpt_may_cross_blocks(index_of):
    text = "".join(f"é line {number}\n" for number in range(10_000))
    index = open_index(index_of({"a.txt": text}))
    (file,) = index.files
    assert file.blocks > 2
    assert index.texts.text(file) == text
    for start, end in (0, 5), (30_000, 70_000), (len(text) - 5, len(text)):
        assert index.texts.excerpt(file, start, end) == text[start:end]


TARGETS = st.builds(
    Target,
    st.sampled_from(["a", "ab", "", "é"]),
    st.sampled_from(Kind),
    st.sampled_from(Linkage),
    st.integers(-1, 70_000),
    st.sampled_from(["", "@", "%"]),
)
KEYS = st.lists(st.integers(0, 3) | st.integers(0, 2**63 - 1), max_size=20, unique=True).map(tuple)


@given(st.lists(TARGETS))
def test_targets_are_the_same_one_by_one_and_all_at_once(targets):
    stored = Targets(encode_targets(targets))
    assert [stored[number] for number in range(len(stored))] == targets
    assert stored.named("a") == [number for number, each in enumerate(targets) if each.name == "a"]
    assert list(stored) == targets


@given(st.dictionaries(SIZES, st.builds(Link, st.sampled_from(Resolution), KEYS, st.booleans())))
def test_links_are_the_same_one_by_one_and_all_at_once(links):
    stored = Links(encode_links(links))
    assert {target: stored[target] for target in stored} == links
    assert stored.holding(1) == sorted(target for target in links if 1 in links[target].symbols)
    assert stored.get(-1) is None
    assert stored.as_dict() == links
