import json
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from app.queries.browser import Browser
from app.values.places import Location
from bench.editor.client import editing
from indexer.deadline import StoppedError, deadline_in
from indexer.errors import UserError
from indexer.languages.edits import code_of
from indexer.stages.text_indexer import TextIndexer
from tests.processes import LLXR
from tests.tablegen.tree import TREE
from tests.trees import ROOT, program, write_tree

MODULE = """\
; RUN: opt -passes=tidy %s | FileCheck %s
; CHECK: add
; CHECK: ret
declare i32 @llvm.ctpop.i32(i32)
define i32 @f(i32 %x) #0 {
entry:
  %"😀" = add i32 %x, %x, !note !1
  br label %next
next:
  %n = call i32 @llvm.ctpop.i32(i32 %"😀")
  ret i32 %n
}
attributes #0 = { nounwind }
!0 = !{!"inner"}
!1 = !{!0}
"""
SHAPES = """\
struct Shape { virtual int area(); };
struct Box : Shape { int area() override; int side; };
int Box::area() {
  return side * side;
}
int twice(Box box) {
  return box.area() + box.area();
}
"""
FILES = TREE | {
    "shapes.cpp": SHAPES,
    "options.cpp": "int init(int);\nint Level = init(1);\n",
    "PassRegistry.def": 'FUNCTION_PASS("tidy", TidyPass())\n',
    "Tidy.h": "struct TidyPass {};\n",
}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_tree(tmp_path_factory.mktemp("workspace"), FILES)


@pytest.fixture(scope="module")
def db(root, index_of):
    return index_of(root)


@pytest.fixture(scope="module")
def editor(root, db):
    with editing(root, "--db", db) as started:
        yield started


@pytest.fixture
def module(editor, root):
    editor.write(root / "unsaved.ll", MODULE)
    return root / "unsaved.ll"


def starts(found):
    return [tuple(each["range"]["start"].values()) for each in found]


def places(found):
    return [f"{each['uri'].rpartition('/')[2]}:{starts([each])[0][0] + 1}" for each in found]


def test_a_buffer_is_navigated_in_utf_16(editor, module):
    assert starts(editor.ask_at("definition", module, 6, 23)) == [(4, 18)]
    uses = editor.ask_at("references", module, 4, 19, context={"includeDeclaration": False})
    assert starts(uses) == [(6, 18), (6, 22)]
    lit = editor.ask_at("documentHighlight", module, 9, 37)
    assert [(e["range"]["end"]["character"], e["kind"]) for e in lit] == [(7, 3), (41, 2)]


def test_another_encoding_is_negotiated_and_no_index_is_needed(tmp_path):
    with editing(tmp_path, encoding="utf-8") as editor:
        editor.write(tmp_path / "a.ll", MODULE.replace("\n", "\r\n").replace("add\r", "\f\r"))
        lit = editor.ask_at("documentHighlight", tmp_path / "a.ll", 6, 25)
        assert starts(lit) == [(4, 18), (6, 20), (6, 24)]


@pytest.mark.parametrize(
    ("line", "column", "told"),
    [(4, 22, "attributes #0 = { nounwind }"), (6, 33, '!0 = !{!"inner"}'), (6, 11, "Language Ref")],
)
def test_a_hover_shows_what_a_name_stands_for(editor, module, line, column, told):
    assert told in editor.ask_at("hover", module, line, column)["contents"]["value"]


def test_the_outline_and_the_folds(editor, module):
    document = {"textDocument": {"uri": module.as_uri()}}
    symbols = editor.ask("textDocument/documentSymbol", document)
    extents = [(e["name"], e["range"]["start"]["line"], e["range"]["end"]["line"]) for e in symbols]
    assert extents == [("@llvm.ctpop.i32", 3, 3), ("@f", 4, 11)]
    folds = [
        (e["startLine"], e["endLine"]) for e in editor.ask("textDocument/foldingRange", document)
    ]
    assert sorted(folds) == [(1, 2), (4, 11), (5, 7), (8, 10), (13, 14)]


def test_a_label_is_renamed_unless_the_name_is_taken(editor, module):
    (edits,) = editor.ask_at("rename", module, 8, 0, newName="exit")["changes"].values()
    assert starts(edits) == [(7, 12), (8, 0)]
    with pytest.raises(RuntimeError, match="%entry is taken"):
        editor.ask_at("rename", module, 8, 0, newName="entry")


NUMBERED = """\
define i8 @f(i8 %0) {
  %2 = add i8 %0, 1
  br label %3
3:
  add i8 %2, 1
  ret i8 %4
}
"""


@pytest.mark.parametrize(
    ("line", "column", "name", "lines"),
    [
        (2, 3, "%sum", ["  %sum = add i8 %0, 1", "  br label %2", "2:", "  add i8 %sum, 1"]),
        (1, 17, "a b", ['  %1 = add i8 %"a b", 1', "  br label %2", "2:", "  add i8 %1, 1"]),
    ],
)
def test_the_numbers_after_a_renamed_value_move_up(line, column, name, lines):
    indexer = TextIndexer(verify=False, in_child=False)
    browser, path = Browser.from_text("a.ll", NUMBERED, indexer)
    text = NUMBERED.split("\n")
    for mark, new in reversed(browser.files.renamed(Location(path, line, column), name)):
        old = text[mark.line - 1]
        text[mark.line - 1] = old[: mark.column - 1] + new + old[mark.column - 1 + mark.length :]
    assert text[1:6] == [*lines, "  ret i8 %3"]
    subprocess.run(
        [program("llvm-as-15"), "-o", "/dev/null"], input="\n".join(text).encode(), check=True
    )
    with pytest.raises(UserError, match="no written name"):
        browser.files.renamed(Location(path, 6, 10), "last")


def test_findings_follow_the_typing_and_outlive_a_crash(editor, root):
    file = root / "typed.ll"
    crashing = MODULE.replace("i32 @llvm.ctpop", "i64 @llvm.ctlz").replace("i32 %n", "i32 0")
    editor.write(file, crashing)
    assert any("crashed" in each["message"] for each in editor.diagnostics(file))
    editor.write(file, MODULE.replace("%x, %x", "%x, %typo"))
    (found,) = editor.diagnostics(file)
    assert (starts([found]), found["severity"]) == ([(6, 22)], 1)
    editor.write(file, MODULE)
    assert editor.diagnostics(file) == []


def test_the_joins_lead_out_of_a_buffer(editor, module, root):
    assert places(editor.ask_at("definition", module, 9, 20))[0].startswith("Intrinsics.td")
    assert places(editor.ask_at("definition", module, 0, 20))[0] in (
        "Tidy.h:1",
        "PassRegistry.def:1",
    )
    lowering = root / "lib/Target/Zed/ZedISelLowering.cpp"
    assert places(editor.ask_at("definition", lowering, 5, 14)) == ["ZedInstrInfo.td:22"]


def test_the_hierarchies_and_the_workspace_s_symbols(editor, root):
    file = root / "shapes.cpp"
    editor.write(file, SHAPES)
    (area,) = editor.ask_at("prepareCallHierarchy", file, 2, 10)
    (call,) = editor.ask("callHierarchy/incomingCalls", {"item": area})
    assert (call["from"]["name"], len(call["fromRanges"])) == ("twice", 2)
    (callee,) = editor.ask("callHierarchy/outgoingCalls", {"item": call["from"]})
    assert callee["to"]["name"] == "Box::area"
    (shape,) = editor.ask_at("prepareTypeHierarchy", file, 0, 8)
    (box,) = editor.ask("typeHierarchy/subtypes", {"item": shape})
    assert [each["name"] for each in editor.ask("typeHierarchy/supertypes", {"item": box})] == [
        "Shape"
    ]
    found = editor.ask("workspace/symbol", {"query": "twic"})
    assert places(each["location"] for each in found) == ["shapes.cpp:6"]


def test_a_file_is_the_caller_outside_functions(editor, root):
    editor.write(root / "options.cpp", FILES["options.cpp"])
    (init,) = editor.ask_at("prepareCallHierarchy", root / "options.cpp", 0, 5)
    (call,) = editor.ask("callHierarchy/incomingCalls", {"item": init})
    assert call["from"]["name"] == "options.cpp"
    assert [each["start"] for each in call["fromRanges"]] == [{"line": 1, "character": 12}]
    assert not editor.ask("callHierarchy/incomingCalls", {"item": call["from"]})


def test_an_answer_about_a_text_that_has_changed_is_refused(editor, root):
    file, text = root / "racing.ll", "".join(f"@g{n} = global i8 0\n" for n in range(20_000))
    editor.write(file, text)
    at = {"textDocument": {"uri": file.as_uri()}, "position": {"line": 1, "character": 1}}
    number = editor.send("textDocument/rename", at | {"newName": "other"})
    editor.write(file, "\n" + text)
    answer = editor.answer_to(number)
    if "error" in answer:
        assert answer["error"]["code"] == -32801  # ContentModified
    else:
        assert starts(answer["result"]["changes"][file.as_uri()]) == [(1, 1)]


def test_a_file_that_has_changed_on_disk_is_followed(editor, module, root):
    (before,) = editor.ask_at("definition", module, 9, 20)
    file = Path(urlsplit(before["uri"]).path)
    file.write_text("\n\n" + file.read_text())
    assert starts(editor.ask_at("definition", module, 9, 20))[0][0] == starts([before])[0][0] + 2


def test_a_project_whose_tree_is_not_here_is_read_from_its_index(db, tmp_path):
    with editing(tmp_path, "--db", db) as editor:
        editor.write(tmp_path / "a.ll", MODULE)
        (found,) = editor.ask_at("definition", tmp_path / "a.ll", 9, 20)
        lines = Path(urlsplit(found["uri"]).path).read_text().split("\n")
        assert "def int_ctpop" in lines[starts([found])[0][0]]


def test_a_cancelled_request_is_answered_so(editor, root):
    file = root / "long.ll"
    editor.write(file, "".join(f"@g{n} = global i8 0\n" for n in range(20_000)))
    number = editor.send("textDocument/foldingRange", {"textDocument": {"uri": file.as_uri()}})
    editor.tell("$/cancelRequest", {"id": number})
    assert editor.answer_to(number)["error"]["code"] == -32800


def test_work_whose_deadline_is_withdrawn_stops(db):
    browser = Browser.open([db])
    with deadline_in() as deadline:
        deadline.withdraw()
        with pytest.raises(StoppedError):
            browser.search.results("area")
    assert browser.search.results("area").hits


NEOVIM = """
local id = vim.lsp.start_client({cmd = {os.getenv("LLXR"), "lsp"}, root_dir = vim.fn.getcwd()})
vim.lsp.buf_attach_client(0, id)
vim.wait(90000, function() return #vim.diagnostic.get(0) > 0 end)
vim.api.nvim_win_set_cursor(0, {3, 15})
vim.lsp.buf.definition()
vim.wait(30000, function() return vim.fn.line(".") ~= 3 end)
io.write(vim.json.encode({vim.api.nvim_win_get_cursor(0), vim.diagnostic.get(0)[1]}))
vim.cmd("qa!")
"""


def test_neovim_goes_to_a_definition_and_shows_a_finding(tmp_path):
    text = "define i8 @f() {\nentry:\n  %a = add i8 %b, 1\n  %b = add i8 1, 1\n  ret i8 %a\n}\n"
    write_tree(tmp_path, {"a.ll": text, "test.lua": NEOVIM})
    command = [program("nvim"), "--headless", "--clean", "-n", "a.ll", "-c", "luafile test.lua"]
    environment = {"LLXR": str(LLXR), "HOME": str(tmp_path)}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, timeout=150)
    cursor, diagnostic = json.loads(done.stdout)
    assert cursor == [4, 2]
    assert "does not dominate" in diagnostic["message"]


def test_other_commands_import_neither_library():
    code = "import sys, app.cli, app.commands.search, app.main; print(*sys.modules)"
    python = LLXR.with_name("python")
    modules = subprocess.run([python, "-c", code], cwd=ROOT, capture_output=True, text=True).stdout
    assert "app.main" in modules.split()
    assert not {"pygls", "mcp", "lsprotocol"} & set(modules.split())


def test_slashes_in_a_block_comment_hide_no_edit():
    assert code_of("/* see http://x */ int v;") != code_of("/* see http://x */ int q;")
    assert code_of("int v; // one") == code_of("int v; // another")
