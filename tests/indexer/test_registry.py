"""A language is one record."""

import pytest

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


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        ("barrier.spt", "119734787 65536 393230 12 0\n2 Capability Kernel\n", "text"),
        ("memcpy.S", "#include <a.h>\n  ret\n", "gas"),
        ("lit.local.cfg", "config.suffixes = ['.ll']\n", "python"),
        ("setup.cfg", "[flake8]\n", "ini"),
        ("findsym.pl", "my $a = 1;\n", "perl"),
        ("tile.st", 'domain: "{ S[i] }"\n', "text"),
        ("ieee.mod", "module ieee\nend\n", "text"),
        ("SOURCES_3.9", "a.cl\n", "text"),
        ("scan.1", '.\\" A manual\n.Dd May 25\n', "groff"),
        ("step.c.cmd", "b main\nrun\n", "text"),
        ("build.cmd", "@echo off\n", "batch"),
    ],
)
def test_a_name_means_what_it_does_in_a_compiler_s_tree(name, text, language):
    assert registry.recognize(f"a/{name}", text).name == language
