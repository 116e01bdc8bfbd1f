"""What docs/architecture.md says, as far as no import contract can hold it."""

import ast
import os
import re
from dataclasses import fields
from operator import call

from indexer import registry
from indexer.processes.child import Child
from tests.trees import ROOT, write_tree

PACKAGES = [file for top in ("app", "indexer") for file in (ROOT / top).rglob("__init__.py")]
QUERIES = {file: ast.parse(file.read_text()) for file in (ROOT / "app/queries").rglob("*.py")}
SEARCHES = {"count", "endswith", "find", "index", "partition", "rfind", "split", "startswith"}


def section(title):
    page = (ROOT / "docs/architecture.md").read_text()
    return page.split(f"\n## {title}\n")[1].split("\n## ")[0]


def first_column(title):
    cells = re.findall(r"^\|(.*?)\|", section(title), re.MULTILINE)
    return set(re.findall(r"`(.*?)`", "".join(cells)))


def test_each_package_says_what_it_is_for_and_what_it_must_not_know():
    limit = re.compile(r"know[^.]*\b(no|not|none|nothing|only)\b|\b(No|None|not)\b[^.]*know")
    paragraphs = {file: ast.get_docstring(ast.parse(file.read_text())) for file in PACKAGES}
    assert [file for file, text in paragraphs.items() if not limit.search(text or "")] == []


def test_the_code_map_has_each_package_and_nothing_that_is_gone():
    places = {ROOT / each for each in first_column("Code map")}
    assert [each for each in places if not each.exists()] == []
    tops = ROOT / "app", ROOT / "app/queries", ROOT / "indexer"
    assert {each.parent for each in PACKAGES if each.parent.parent in tops} <= places


def test_what_holds_the_invariants_exists():
    tests = "".join(file.read_text() for file in (ROOT / "tests").rglob("test_*.py"))
    said, contracts = section("Invariants"), (ROOT / "pyproject.toml").read_text()
    assert [e for e in re.findall(r"`(test_\w+)`", said) if f"def {e}(" not in tests] == []
    assert [e for e in re.findall(r'Contract (".*?")', said) if e not in contracts] == []


def test_the_fields_that_are_explained_are_a_language_s():
    assert first_column("Languages") <= {each.name for each in fields(registry.Language)}


def test_only_joins_and_timelines_name_a_language():
    constants = {name for name, each in vars(registry).items() if each in registry.LANGUAGES}
    particular = constants - {"BINARY", "TEXT"} | {"C_FAMILY"}
    naming = {
        file.parent.name
        for file, tree in QUERIES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.alias) and node.name in particular
    }
    assert naming == {"joins", "timelines"}


def spelling_sought(node):
    """Gives the literal in `x.text.find("...")` or in `"..." in x.text`."""
    match node:
        case ast.Call(ast.Attribute(ast.Attribute(attr="text"), method), [sought, *_]):
            is_search = method in SEARCHES
        case ast.Compare(sought, [ast.In() | ast.NotIn()], [ast.Attribute(attr="text")]):
            is_search = True
        case _:
            return None
    is_literal = isinstance(sought, ast.Constant | ast.JoinedStr)
    return ast.unparse(sought) if is_search and is_literal else None


def test_no_query_looks_for_a_spelling_in_a_text():
    sought = {spelling_sought(node) for tree in QUERIES.values() for node in ast.walk(tree)}
    assert sought == {None, repr("\n")}


def test_a_child_imports_nothing_from_its_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write_tree(tmp_path, {"indexer/__init__.py": "raise ImportError"}))
    child = Child(call, 2**32)
    try:
        assert child.call(os.getcwd, 60) == str(tmp_path)
    finally:
        child.stop()
