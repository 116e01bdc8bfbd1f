"""The benchmark has to notice wrong answers as well as right ones."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.trees import ROOT, write_tree

pytestmark = pytest.mark.skipif(
    not Path("/usr/lib/llvm-19/lib/libclang.so").exists(), reason="libclang-19-dev is not installed"
)

TREE = {
    "llvm/include/a.h": """
        struct A { int n; };
        int shadowed;
        #define DECLARE(name) int name
        DECLARE(made);
    """,
    "llvm/lib/good.cpp": """
        #include "a.h"
        namespace inner {
        DECLARE(shadowed);
        int f(A a) { return /* é */ a.n + made + shadowed; }
        }
    """,
    "clang/lib/bad.cpp": '#include "generated.inc"\n',
}


def run(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


def test_each_use_is_graded(tmp_path):
    tree, db, commands = write_tree(tmp_path / "tree", TREE), tmp_path / "db", tmp_path / "commands"
    run(Path(sys.executable).with_name("llxr"), "index", tree, "--db", db)
    options = ["--db", db, "--cache", tmp_path / "cache", "--write-commands", commands]
    report = run("-m", "bench.accuracy", tree, *options, "--list-misses")

    assert "1 files, and 1 passed over" in report
    rows = {line[:44].strip(): line[44:].split() for line in report.splitlines()}
    assert rows["uses"] == ["6", "5"]
    assert rows["right symbol"] == ["66.67%", "60.00%"]
    assert "made: no answer" in report
    assert "shadowed: sure of another symbol" in report
    assert [entry["file"] for entry in json.loads(commands.read_text())] == ["llvm/lib/good.cpp"]
    assert run("-m", "bench.accuracy", tree, *options, "--list-misses") == report
