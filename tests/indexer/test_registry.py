"""A language is one record, and what outdates its records follows from that."""

from pathlib import Path

import pytest

from app.queries.browser import Browser
from app.values.places import Location
from indexer import registry
from indexer.model.records import Analysis, Kind, Linkage, Role, Spans, Style, Target
from indexer.options.given import Options
from indexer.registry import Language
from indexer.stages.pipeline import build_index
from indexer.stages.versions import code_of, common_code, recipes
from tests.processes import InProcess
from tests.trees import ROOT, write_tree

C_FAMILY = {"c", "cpp", "objc", "opencl", "clcpp"}


def outdated_by(path):
    file = ROOT / "indexer" / path
    assert file.is_file()
    if file in common_code():
        return "all"
    return {language.name for language in registry.LANGUAGES if file in code_of(language)}


@pytest.mark.parametrize(
    ("path", "outdated"),
    [
        ("paths.py", {*C_FAMILY, "tablegen"}),
        ("linking/includes.py", {*C_FAMILY, "tablegen"}),
        ("linking/tablegen/catalog.py", {"tablegen"}),
        ("compiled/repoint.py", C_FAMILY),
        ("languages/cpp/parser.py", {*C_FAMILY, "tablegen"}),
        ("languages/ir/grammar.py", {*C_FAMILY, "llvm", "llvm-mir", "markdown"}),
        ("languages/ir/binding.py", {"llvm", "llvm-mir", "markdown"}),
        ("languages/lit/replay.py", {"llvm"}),
        ("verifier/place.py", {"llvm"}),
        ("store/pack.py", "all"),
        ("sources.py", "all"),
        ("languages/registry.py", "all"),
        ("languages/lit/spans.py", set()),
        ("languages/ir/folds.py", set()),
        ("languages/cpp/tables.py", set()),
    ],
)
def test_an_edit_outdates_the_languages_that_use_the_code(path, outdated):
    assert outdated_by(path) == outdated


def test_a_recipe_follows_the_code_and_the_settings(monkeypatch):
    before = recipes(judge="15", build="")

    def changed(**settings):
        return {name for name, each in recipes(**settings).items() if each != before[name]}

    assert changed(judge="22", build="") == {"llvm"}
    assert changed(judge="15", build="make") == C_FAMILY
    read = Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda f: read(f) + b"#" * (f.name == "sets.py"))
    assert changed(judge="15", build="") == {"tablegen"}


def analyze_toy(text):
    """Its first word is defined, and any other is a use of that."""
    words, flat = text.split(" "), []
    for number, word in enumerate(words):
        start = len(" ".join([*words[:number], ""])) if number else 0
        role = Role.REFERENCE if number else Role.DEFINITION
        flat += start, start + len(word), Style.FUNCTION, role, 0
    return Analysis(Spans.from_flat(flat), [Target(words[0], Kind.FUNCTION, Linkage.FILE)])


def test_a_new_language_takes_one_record(tmp_path):
    registry.LANGUAGES.append(Language("toy", ("plaything",), (".toy",), analyze=analyze_toy))
    try:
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
    finally:
        registry.LANGUAGES.pop()
