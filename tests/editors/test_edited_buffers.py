"""An edited buffer of C++ or TableGen gets the answers that it would get once it is indexed."""

import lzma
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from app.queries.browser import Browser
from app.values.places import Location
from bench.editor.client import editing
from indexer.stages.text_indexer import TextIndexer
from tests.editors.test_lsp import FILES, SHAPES, places
from tests.trees import ROOT, program, write_tree

HEADER = "#define TWICE(x) (x + x)\nstruct Ring { int radius(); };\n"
USER = '#include "ring.h"\nint width(Ring ring) {\n  return TWICE(ring.radius());\n}\n'
USES_ONLY = {"includeDeclaration": False}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_tree(tmp_path_factory.mktemp("tree"), FILES | {"ring.h": HEADER, "a.cpp": USER})


@pytest.fixture(scope="module")
def db(root, index_of):
    return index_of(root)


@pytest.fixture(scope="module")
def editor(root, db):
    with editing(root, "--db", db) as started:
        yield started


def warnings(editor):
    return [e["params"]["message"] for e in editor.heard if e.get("method") == "window/showMessage"]


@pytest.mark.parametrize(
    ("text", "line", "column", "found"),
    [
        ("// One.\n\nint other;\n" + SHAPES, 6, 10, 5),
        (SHAPES.replace("{\n  return side", "{\n  int side = 1;\n  return side"), 4, 10, 4),
        (SHAPES.replace("int side;", "long side;"), 3, 10, 2),
        ("using namespace other;\n" + SHAPES, 7, 14, 4),
        (SHAPES.replace("int Box::", "int side;\nint Box::"), 4, 10, 2),
        (SHAPES + "int added(Box box) { return twice(box); }\n", 8, 29, 6),
    ],
)
def test_a_definition_follows_the_edit(editor, root, text, line, column, found):
    editor.write(file := root / "shapes.cpp", text)
    assert places(editor.ask_at("definition", file, line, column)) == [f"shapes.cpp:{found}"]


def test_the_uses_the_hover_and_the_outline_follow_the_edit(editor, root):
    text = SHAPES.replace("twice(Box", "once(Shape") + "/// Its own.\nint f(Box b) { b.area(); }\n"
    editor.write(file := root / "shapes.cpp", text)
    uses = editor.ask_at("references", file, 1, 26, context=USES_ONLY)
    assert places(uses) == ["shapes.cpp:10"]
    assert "Its own." in editor.ask_at("hover", file, 9, 4)["contents"]["value"]
    outline = editor.ask("textDocument/documentSymbol", {"textDocument": {"uri": file.as_uri()}})
    assert [each["name"] for each in outline][-2:] == ["once", "f"]


def test_a_new_file_leads_into_the_tree_and_is_among_the_uses(editor, root):
    editor.write(file := root / "lib" / "new.cpp", USER.replace("width", "height"))
    assert places(editor.ask_at("definition", file, 2, 10)) == ["ring.h:1"]
    uses = editor.ask_at("references", file, 1, 12, context=USES_ONLY)
    assert sorted(places(uses)) == ["a.cpp:2", "new.cpp:2"]


def test_a_buffer_outside_every_tree_leads_into_the_projects(editor, tmp_path):
    editor.write(file := tmp_path / "scratch.cpp", USER)
    assert places(editor.ask_at("definition", file, 1, 12)) == ["ring.h:2"]


def test_a_new_record_leads_to_its_class(editor, root):
    file = root / "lib/Target/Zed/ZedInstrInfo.td"
    lines = ["", *file.read_text().splitlines(), 'def ADDED : Op<"added", []>;']
    editor.write(file, "\n".join(lines))
    line = next(n for n, each in enumerate(lines, 1) if each.startswith("class Op<"))
    assert places(editor.ask_at("definition", file, len(lines) - 1, 12)) == [f"{file.name}:{line}"]


def test_uses_in_another_edited_file_are_moved_and_told_of(root, db):
    with editing(root, "--db", db) as editor:
        editor.write(root / "a.cpp", "\n" + USER + "Ring other;\n")
        uses = editor.ask_at("references", root / "ring.h", 1, 8, context=USES_ONLY)
        assert places(uses) == ["a.cpp:3"]
        assert warnings(editor) == [
            "Ring is also on new lines in 1 file: index again.",
            "The uses in 1 edited file are as they were indexed.",
        ]


def test_an_edited_fragment_keeps_the_symbols_that_it_makes(index_of, tmp_path):
    files = {
        "k.def": "K(Red)\n",
        "k.h": 'enum C {\n#define K(N) N,\n#include "k.def"\n};\n',
        "b.cpp": '#include "k.h"\nint u() { return Red; }\n',
    }
    with editing(root := write_tree(tmp_path, files), "--db", index_of(root)) as editor:
        editor.write(file := root / "k.def", "K(Green)\nK(Red)\n")
        assert places(editor.ask_at("references", file, 1, 3, context=USES_ONLY)) == ["b.cpp:2"]
        assert not warnings(editor)
        assert not editor.ask_at("references", file, 0, 3, context=USES_ONLY)
        assert "edited after it was indexed" in warnings(editor)[0]


def test_an_edited_signature_keeps_its_uses_callers_and_overriders(index_of, tmp_path):
    header = "int f(int x);\nstruct S { virtual int g(int a); };\nint h(int);\n"
    files = {
        "a.h": header,
        "a.cpp": '#include "a.h"\nint f(int x) { return x; }\nstruct T : S { int g(int a); };\n',
        "b.cpp": '#include "a.h"\nint u(S s) { return f(1) + s.g(2) + h(3); }\n',
    }
    edited = header.replace("int x", "int x, int y = 0").replace("int a", "long a")
    with editing(root := write_tree(tmp_path, files), "--db", index_of(root)) as editor:
        editor.write(file := root / "a.h", edited + "int h(S, S);\n")
        for at in (0, 4), (1, 23):
            assert places(editor.ask_at("references", file, *at, context=USES_ONLY)) == ["b.cpp:2"]
            (item,) = editor.ask_at("prepareCallHierarchy", file, *at)
            (call,) = editor.ask("callHierarchy/incomingCalls", {"item": item})
            assert call["from"]["name"] == "u"
        assert places(editor.ask_at("implementation", file, 1, 23)) == ["a.cpp:3"]
        assert not editor.ask_at("references", file, 3, 4, context=USES_ONLY)  # A new overload.
        assert set(warnings(editor)) == {
            f"Other files were not linked against the edit of {name}." for name in "fgh"
        }


def test_a_buffer_leads_into_a_used_project(index_of, tmp_path):
    used = index_of({"ring.h": HEADER}, name="base")
    root = write_tree(tmp_path, {"a.cpp": "int a;\n"})
    with editing(root, "--db", used, "--db", index_of(root, uses=[used])) as editor:
        editor.write(root / "a.cpp", USER)
        assert places(editor.ask_at("definition", root / "a.cpp", 1, 12)) == ["ring.h:2"]


def test_an_index_of_an_older_format_is_converted_once(tmp_path, capfd):
    (db := tmp_path / "old.db").write_bytes(
        lzma.decompress((ROOT / "tests/formats/2.db.xz").read_bytes())
    )
    with editing(tmp_path, "--db", db) as editor:
        editor.write(file := tmp_path / "scratch.cpp", SHAPES)
        assert places(editor.ask_at("definition", file, 3, 10)) == ["scratch.cpp:2"]
    assert capfd.readouterr().err.count("has an older format") == 1


def test_an_edit_of_llvm_s_own_header_is_answered_as_a_fresh_index_does(index_of, tmp_path):
    command = [program("llvm-config-19"), "--includedir"]
    installed = Path(subprocess.check_output(command, text=True).strip()) / "llvm" / "IR"
    (folder := tmp_path / "llvm" / "IR").mkdir(parents=True)
    for name in "Use.h", "User.h", "Value.h", "Type.h":
        shutil.copy(installed / name, folder)
    browser, path = Browser.open([index_of(tmp_path)]), "p/llvm/IR/User.h"
    added = "inline Type *firstType(User &U) { return U.getOperand(0)->getType(); }\n"
    text = browser.files.text(path).replace("\ntemplate<> struct", f"\n{added}template<> struct", 1)
    text = text.replace("getOperandList", "getUses")
    (folder / "User.h").write_text(text)
    fresh = Browser.open([index_of(tmp_path)])
    edited = browser.with_file(path, text, TextIndexer(verify=False, in_child=False))

    def definitions(of):
        return {
            (number, word.start(), word[0]): of.symbols.definitions(at).items
            for number, line in enumerate(text.split("\n"), 1)
            for word in re.finditer(r"\w+", line)
            if (at := Location(path, number, word.start() + 1))
        }

    found = definitions(edited)
    assert found == definitions(fresh)
    leads_to = {at.path for (*_, word), some in found.items() if word == "getType" for at in some}
    assert leads_to == {"p/llvm/IR/Value.h"}
