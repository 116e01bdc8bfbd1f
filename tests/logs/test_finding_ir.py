"""IR and MIR, wherever they lie."""

import gzip

import pytest
import zstandard

from indexer.registry import recognize
from indexer.tree import packed
from tests.asking import get, page, places, position
from tests.logs.conftest import SOURCE, run
from tests.processes import llxr

FUNCTION = "define void @f() {\n  ret void\n}\n"
LOG = f"*** IR Dump After P on f ***\n{FUNCTION}"
MIR = """
    --- |
      @g = global i32 0
      define void @f(ptr %p) { ret void }
    ...
    ---
    name: f
    body: |
      bb.0:
        successors: %bb.1, %bb.2
        %0:gpr = LOAD $r0, @g :: (load (s32) from %ir.p)
        JUMP %bb.2, killed %0
      bb.1:
        %0:gpr = nsw COPY %0
      bb.2:
        RET
    ...
    """


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        ("a.ir", FUNCTION, "llvm"),
        ("out", f"make: building\n{LOG}", "llvm"),
        ("a.s", LOG, "llvm"),
        ("a.rst", f"A log:\n\n{LOG}", "restructuredtext"),
        ("a.cpp", f'auto log = R"(\n{LOG})";', "cpp"),
        ("a.txt", "define the word first\n", "text"),
        ("a.ir", "func @main() {}\n", "text"),
        ("a.ll", "%option noyywrap\n%%\n", "flex"),
        ("a", "---\nname: f\nbody: |\n  bb.0:\n    RET\n", "llvm-mir"),
    ],
)
def test_a_file_is_recognized_by_its_content(name, text, language):
    assert recognize(name, text).name == language


def test_bitcode_in_objects_and_of_several_modules(client_of, tmp_path):
    def compiled(*flags):
        return run("clang-19", "-c", *flags, SOURCE, "-o", "-").stdout

    (tmp_path / "a.bc").write_bytes(compiled("-emit-llvm"))
    (tmp_path / "f.bc").write_bytes(run("llvm-as-19", input=FUNCTION.encode()).stdout)
    files = {"lto.o": compiled("-flto"), "embedded.o": compiled("-fembed-bitcode")}
    files["two.bc"] = run("llvm-cat-19", "-o", "-", "a.bc", "f.bc", cwd=tmp_path).stdout
    client = client_of(files | {"plain.o": compiled()})
    assert {e["path"][2:] for e in get(client, "/api/search", q="defs:energy")["files"]} == {*files}
    assert [e["path"] for e in get(client, "/api/search", q="defs:f")["files"]] == ["p/two.bc"]
    assert get(client, "/api/findings")["findings"] == []


def test_appended_modules_are_verified_one_by_one_and_fail_a_check(tmp_path):
    module = f"; ModuleID = 'a'\n{FUNCTION}"
    (tmp_path / "a.ll").write_text(module + module.replace("ret void", "ret i8 0"))
    checked = llxr("check", tmp_path / "a.ll")
    assert checked.returncode == 1
    assert "2 modules" in checked.stdout
    assert "a.ll:7:" in checked.stdout


def test_a_compressed_file_is_read_within_the_limit_and_only_if_it_is_ir(client_of, monkeypatch):
    monkeypatch.setattr(packed, "MAX_FILE_BYTES", 100_000)
    files = {"large.ll.gz": FUNCTION * 9000, "a.c.gz": "int f;\n", "cut.log.gz": LOG * 99}
    files = {name: gzip.compress(text.encode()) for name, text in files.items()}
    cut = {
        "cut.log.gz": files["cut.log.gz"][:-9],
        "cut.ll.zst": zstandard.compress(LOG.encode())[:-9],
    }
    client = client_of(files | cut)
    assert "cut short" in page(client, "/xref/p/cut.ll.zst").words
    assert "once unpacked" in page(client, "/xref/p/large.ll.gz").words
    assert "cut short" in page(client, "/xref/p/cut.log.gz").words
    assert "binary" in page(client, "/xref/p/a.c.gz").words
    assert get(client, "/api/search", q="defs:f path:cut.log")["files"]


def test_markdown_keeps_its_colours(client_of):
    client = client_of({"a.md": "# Title\n", "b.md": f"# Title\n\n```\n{FUNCTION}```\n"})
    assert all(page(client, f"/xref/p/{name}").all(".gh") for name in ("a.md", "b.md"))
    assert get(client, "/api/search", q="defs:f")["files"][0]["path"] == "p/b.md"


@pytest.fixture(scope="module")
def machine(client_of):
    back_ends = {
        "lib/Target/Own/Own.td": "def LOAD;\ndef JUMP;\ndef RET;\ndef R0;\ndef GPR;\n",
        "lib/Target/Other/Other.td": "def RET;\ndef R0;\n",
        "include/llvm/Target/Target.td": "def COPY;\n",
    }
    return client_of(back_ends | {"a.mir": MIR})


@pytest.mark.parametrize(
    ("token", "line", "defined"),
    [
        ("LOAD", 10, "lib/Target/Own/Own.td:1"),
        ("$r0", 10, "lib/Target/Own/Own.td:4"),
        ("gpr", 10, "lib/Target/Own/Own.td:5"),
        ("RET", 15, "lib/Target/Own/Own.td:3"),
        ("COPY", 13, "include/llvm/Target/Target.td:1"),
        ("@g", 10, "a.mir:2"),
        ("%ir.p", 10, "a.mir:3"),
        ("%0", 11, "a.mir:10"),
        ("%0", 13, "a.mir:10"),
        ("%bb.2", 11, "a.mir:14"),
    ],
)
def test_the_names_of_machine_code(machine, token, line, defined):
    found = get(machine, "/api/definitions", **position(machine, "p/a.mir", token, line))
    assert places(found["definitions"]) == [f"p/{defined}"]


def test_machine_code_has_a_graph_and_successors_is_no_definition(machine):
    assert get(machine, "/api/search", q="defs:successors")["files"] == []
    assert "probably falls through" in page(machine, "/graph/p/a.mir", line=10).words


def test_a_module_under_one_banner_is_read_and_judged_whole(client_of):
    client = client_of({"a.ll": f"; {LOG}defne void @h()\n@g = global i8 0\n"})
    assert get(client, "/api/search", q="defs:g")["files"]
    assert get(client, "/api/findings")["findings"]


def test_one_file_does_not_replace_the_index_of_a_tree(index_of, tmp_path):
    db = index_of({"a.ll": FUNCTION, "b.ll": FUNCTION})
    (tmp_path / "c.ll").write_text(FUNCTION)
    assert "index of another tree" in llxr("index", tmp_path / "c.ll", "--db", db).stderr
