"""What `llxr lsp` owes to any editor: an answer, in a form that the editor has declared."""

import pytest

from bench.editor.client import RICH, editing
from tests.trees import program, write_tree

MODULE = """\
%pair = type { i8, i8 }
define i8 @a_b() {
  %a = add i8 %b, 1
  %b = add i8 1, 1
  ret i8 %a
}
"""
FILE = {"uri": "file:///a.ll"}
START = {"line": 0, "character": 0}
RANGE = {"start": START, "end": START}
ITEM = FILE | {"name": "f", "kind": 12, "range": RANGE, "selectionRange": RANGE}
LAST_OF_FIRST_KINDS = 18


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return tmp_path_factory.mktemp("workspace") / "a.ll"


@pytest.fixture(scope="module")
def plain(file, index_of):
    db = index_of({"a.cpp": "enum Colour { Crimson };\n"})
    with editing(file.parent, "--db", db, capabilities={}) as editor:
        editor.write(file, MODULE)
        yield editor


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("textDocument/hover", {"textDocument": FILE}, -32602),
        ("textDocument/hover", {"textDocument": FILE, "position": START | {"line": -1}}, -32602),
        ("textDocument/references", {"textDocument": FILE, "position": START}, -32602),
        ("textDocument/definition", None, -32602),
        ("workspace/symbol", [], -32602),
        ("callHierarchy/incomingCalls", {"item": ITEM | {"data": 3}}, -32602),
        ("textDocument/noSuchThing", {}, -32601),
    ],
)
def test_a_wrong_request_is_answered_with_an_error(plain, method, params, code):
    number = plain.send(method, params)
    while all(each.get("id") != number for each in plain.heard):
        assert plain.ask("workspace/symbol", {"query": ""}) == []
    assert [each["error"]["code"] for each in plain.heard if each.get("id") == number] == [code]


def test_a_plain_editor_gets_a_hover_without_markdown(plain, file):
    contents = plain.ask_at("hover", file, 1, 12)["contents"]
    assert contents["kind"] == "plaintext"
    assert "define i8 @a_b()" in contents["value"]
    assert not {"`", "\\"} & set(contents["value"])
    assert "Language Reference (https://" in plain.ask_at("hover", file, 2, 8)["contents"]["value"]


def test_a_plain_editor_gets_flat_symbols_of_the_first_kinds(plain, file):
    outline = plain.ask("textDocument/documentSymbol", {"textDocument": {"uri": file.as_uri()}})
    assert [(each["name"], each["location"]["range"]["end"]["line"]) for each in outline] == [
        ("%pair", 0),
        ("@a_b", 5),
    ]
    (enumerator,) = plain.ask("workspace/symbol", {"query": "Crimson"})
    assert all(each["kind"] <= LAST_OF_FIRST_KINDS for each in [*outline, enumerator])


def test_related_places_go_only_to_an_editor_that_has_declared_them(plain, file):
    assert "relatedInformation" not in plain.diagnostics(file)[0]
    with editing(file.parent, capabilities=RICH) as rich:
        rich.write(file, MODULE)
        assert rich.diagnostics(file)[0]["relatedInformation"]


def test_a_buffer_is_judged_by_the_llvm_that_its_tree_states(plain, tmp_path):
    program("llvm-as-19")
    file = write_tree(tmp_path, {"CMakeLists.txt": "find_package(LLVM 19)\n"}) / "a.ll"
    plain.write(file, MODULE)
    assert plain.diagnostics(file)[0]["source"].startswith("LLVM 19.")
