"""A language is one record."""

from app.queries.browser import Browser
from app.values.places import Location
from indexer import registry
from indexer.model.records import Analysis, Kind, Linkage, Role, Spans, Style, Target
from indexer.options.given import Options
from indexer.registry import Language
from indexer.stages.pipeline import build_index
from tests.processes import InProcess
from tests.trees import write_tree


def analyze_toy(text):
    """Its first word is defined, and any other is a use of that."""
    words, flat = text.split(" "), []
    for number, word in enumerate(words):
        start = len(" ".join([*words[:number], ""])) if number else 0
        role = Role.REFERENCE if number else Role.DEFINITION
        flat += start, start + len(word), Style.FUNCTION, role, 0
    return Analysis(Spans.from_flat(flat), [Target(words[0], Kind.FUNCTION, Linkage.FILE)])


def test_a_new_language_takes_one_record(tmp_path, monkeypatch):
    toy = Language("toy", ("plaything",), (".toy",), analyze=analyze_toy)
    monkeypatch.setattr(registry, "LANGUAGES", [*registry.LANGUAGES, toy])
    monkeypatch.setitem(registry._BY_NAME, toy.name, toy)
    tree, db = write_tree(tmp_path / "p", {"a.toy": "spin spin"}), tmp_path / "p.db"
    build_index(tree, db, Options(executor=InProcess()))
    browser = Browser.open([db])
    assert browser.symbols.definitions(Location("p/a.toy", 1, 7)).items == [
        Location("p/a.toy", 1, 1)
    ]
    assert [hit.path for hit in browser.search.results("defs:spin lang:plaything").hits] == [
        "p/a.toy"
    ]
    assert [entry.name for entry in browser.files.outline("p/a.toy")] == ["spin"]
