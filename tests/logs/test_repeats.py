"""A repeated dump is stored once, and reads as if it were not."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.languages.output.pass_logs import analysis
from indexer.model.repeats import Repeats
from indexer.store.open import open_index
from tests.asking import get, page, places


@pytest.fixture(scope="module")
def text(log_of):
    return log_of("-print-after-all")


@pytest.fixture(scope="module")
def clients(client_of, text):
    """The second has analyzed every dump."""
    once = client_of({"a.log": text}, verify=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(analysis, "MIN_REPEAT", 10**9)
        return once, client_of({"a.log": text}, verify=False)


def test_only_the_distinct_text_is_stored(index_of, text):
    index = open_index(index_of({"a.log": text}))
    (file,) = index.files
    assert sum(len(piece) for _, piece in index.texts.pieces(file, None)) < len(text) / 2
    assert index.texts.content(file) == text


@pytest.mark.parametrize(
    "query", ["mul nsw", "refs:phi", "defs:energy", "/ret.*/", "2 role:comment"]
)
def test_search_finds_every_copy_and_names_its_pass(clients, query):
    once, whole = (get(e, "/api/search", q=query, lines_per_file=0)["files"] for e in clients)
    assert once == whole
    assert all(each["pass"] for each in once[0]["lines"])


def test_a_page_has_the_same_links_within_a_dump(clients):
    def links(client):
        names = page(client, "/xref/p/a.log").one(".listing").one(".chunk")
        later = page(client, "/fragment/chunk/p/a.log", first=1201)
        return [
            (e.text, e.attributes["href"])
            for e in names.all("a") + later.all("a")
            if e.attributes["href"][0] == "#" and e.text[:1] == "%"
        ]

    assert links(clients[0]) == links(clients[1]) != []


def test_a_position_in_a_repeat_is_answered_there(clients):
    lines = get(clients[0], "/api/lines", path="p/a.log", q='"ret i32 %"', limit=1000)["lines"]
    for line in lines[::7]:
        at = {"path": "p/a.log", "line": line["line"], "column": len(line["text"])}
        for route in ("definitions", "references", "related"):
            once, whole = (places(get(each, f"/api/{route}", **at)[route]) for each in clients)
            assert once == whole
        card = page(clients[0], "/fragment/card/p/a.log", line=at["line"], column=at["column"])
        assert "Which pass did this?" in card.words
    repeated = get(clients[0], "/api/lines", path="p/a.log", q='"define dso_local"')["lines"][3]
    once, whole = (page(e, "/graph/p/a.log", line=repeated["line"]).one("#graph") for e in clients)
    assert once.words == whole.words


@given(st.lists(st.sampled_from(["a\n", "bb\nb\n", "cé\n"]), max_size=12))
def test_text_and_ranges_survive_being_stored(pieces):
    text, firsts, found = "", {}, []
    for piece in pieces:
        if (first := firsts.setdefault(piece, len(text))) != len(text):
            found.append((len(text), len(text) + len(piece), first))
        text += piece
    repeats = Repeats(found)
    stored = repeats.to_store(text)
    assert repeats.restored(stored) == text

    def ranges_in(text):
        return np.array([(n, n + 1) for n, e in enumerate(text) if e == "b"], np.int32).reshape(
            -1, 2
        )

    copies = repeats.with_copies(repeats.from_stored(ranges_in(stored)))
    assert sorted(copies.tolist()) == ranges_in(text).tolist()
