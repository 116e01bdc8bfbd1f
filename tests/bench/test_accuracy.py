"""The benchmarks have to notice wrong answers as well as right ones."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace

from app.queries.workspace.catalog import Catalog
from bench.accuracy.grading import Grade, grade
from bench.accuracy.truth import Oracle
from bench.accuracy.uses import Maker, Position, Use
from tests.trees import ROOT, llvm_19, write_tree

PLAIN = {
    "llvm/include/a.h": """
        struct A { int n; };
        int first, second;
    """,
    "llvm/lib/good.cpp": """
        #include "a.h"
        int f(A a) { return /* é */ a.n + first + second; }
    """,
    "clang/lib/bad.cpp": '#include "generated.inc"\n',
}
MADE = {
    "llvm/include/Kinds.def": """
        KIND(1,
             Spelled)
        Plain,
    """,
    "llvm/include/a.h": """
        #define GETTER(name) int get##name();
        struct A {
          GETTER(Size)
          enum Kind {
        #define KIND(number, name) name = number,
        #include "Kinds.def"
          };
          enum class Scoped { Written };
        };
    """,
    "llvm/lib/Target/Toy/CMakeLists.txt": """
        set(LLVM_TARGET_DEFINITIONS Toy.td)
        tablegen(LLVM ToyGenTables.inc
                 -gen-searchable-tables)
    """,
    "llvm/lib/Target/Toy/Toy.td": """
        class GenericTable; class SearchableTable; class SearchIndex;
        class GenericEnum { string FilterClass; string NameField; string ValueField; }
        class Colour;
        def Colours : GenericEnum { let FilterClass = "Colour"; }
        def Red : Colour;
    """,
    "llvm/lib/Target/Toy/Toy.cpp": """
        #include "a.h"
        namespace Toy {
        #define GET_Colours_DECL
        #include "ToyGenTables.inc"
        }
        int all = A().getSize() + A::Spelled + A::Plain + int(A::Scoped::Written) + Toy::Red;
    """,
}


def run(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


def index(folder, files):
    tree, db = write_tree(folder / "indexed", files), folder / "db"
    run(Path(sys.executable).with_name("llxr"), "index", tree, "--db", db, "--no-verify")
    return db


def rows_of(report):
    return {line[:44].strip(): line[44:].split() for line in report.splitlines()}


@pytest.mark.slow
def test_each_use_is_graded(tmp_path):
    db = index(tmp_path, PLAIN | {"llvm/include/a.h": "struct A { int n; };\nint second;\n"})
    tree, commands = write_tree(tmp_path / "tree", PLAIN), tmp_path / "commands"
    options = ["--db", db, "--cache", tmp_path / "cache", "--write-commands", commands]
    report = run("-m", "bench.accuracy", tree, *options, "--list-misses")

    assert "1 files, and 1 passed over" in report
    assert rows_of(report)["uses"] == ["5", "4", "0", "0"]
    assert rows_of(report)["right symbol"] == ["60.00%", "50.00%", "-", "-"]
    assert "first: no answer" in report
    assert "second: sure of another symbol" in report
    assert [entry["file"] for entry in json.loads(commands.read_text())] == ["llvm/lib/good.cpp"]
    assert run("-m", "bench.accuracy", tree, *options, "--list-misses") == report


def test_the_truth_tells_what_makes_a_name(tmp_path):
    oracle = Oracle(write_tree(tmp_path / "tree", MADE), llvm_19(), tmp_path / "cache", "Toy")
    ((_, uses),) = oracle.sample(1)
    truth = {use.qualified_name: (use.maker, [at.line for at in use.declarations]) for use in uses}
    assert truth == {
        "A": (Maker.SOURCE, [2]),
        "A::Scoped": (Maker.SOURCE, [8]),
        "A::Scoped::Written": (Maker.SOURCE, [8]),
        "A::getSize": (Maker.MACRO, [3]),
        "A::Spelled": (Maker.MACRO, [2, 1]),
        "A::Plain": (Maker.MACRO, [3]),
        "Toy::Red": (Maker.TABLEGEN, []),
    }


@pytest.mark.slow
def test_a_draw_of_made_names_has_the_back_end(tmp_path):
    db = index(tmp_path, {path: text for path, text in MADE.items() if path.endswith(".cpp")})
    tree = write_tree(tmp_path / "tree", MADE)
    report = run("-m", "bench.accuracy", tree, "--db", db, "--back-ends", "Toy", "--made")
    assert rows_of(report)["uses"] == ["4", "4", "3", "1"]
    assert rows_of(report)["right symbol"] == ["0.00%"] * 4


def test_a_made_name_needs_its_qualifier_and_its_place(tmp_path):
    files = {
        "a.td": "def Red;\ndef Blue { dag d = (Red); }\n",
        "a.cpp": "namespace N { int made; }\nint x = N::made;\n",
    }
    catalog = Catalog.open([index(tmp_path, files)])
    record = Use("Red", Position("a.td", 2, 21), "", False, [], Maker.TABLEGEN, "Red")
    line = [Position("a.cpp", 1, 1)]
    made = Use("made", Position("a.cpp", 2, 12), "", False, line, Maker.MACRO, "N::made")

    assert grade(catalog, record) is grade(catalog, made) is Grade.RIGHT
    for wrong in (
        replace(record, qualified_name="Toy::Red"),
        replace(made, qualified_name="M::made"),
        replace(made, declarations=[Position("a.cpp", 2, 1)]),
        replace(made, maker=Maker.SOURCE),
        replace(made, maker=Maker.TABLEGEN, declarations=[]),
    ):
        assert grade(catalog, wrong) is Grade.WRONG


@pytest.mark.slow
def test_lines_of_code_that_refs_misses_are_counted(tmp_path):
    indexed = """
        struct A { static int n; };
        int a = A::n;  // A::n
        const char *b = "A::n", c = '"'; /*
           A::n */ int BA::n, A::n2;
    """
    db = index(tmp_path, {"a.cpp": indexed})
    tree = write_tree(tmp_path / "tree", {"a.cpp": indexed, "b.cpp": "int d = '\"' + ::A::n;"})
    report = run("-m", "bench.qualified_names", tree, "--db", db)
    assert "3 names on 4 lines of code" in report
    assert "1 of      2 A::n, as at b.cpp:1" in report
