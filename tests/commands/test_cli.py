import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import httpx
import pytest

from tests.processes import llxr, serving
from tests.trees import write_tree


@pytest.fixture
def tree(tmp_path):
    return write_tree(tmp_path / "tree", {"a.ll": "@g = global i8 0\n", ".hidden\x1b[2J": ""})


def assert_one_clear_line(result, cause):
    assert result.returncode == 2
    (line,) = result.stderr.strip().splitlines()
    assert line.startswith("llxr: ")
    assert cause in line


def test_the_summary_says_what_was_skipped_and_why(tree, tmp_path):
    result = llxr("index", tree, "--db", tmp_path / "x.db")
    assert result.returncode == 0
    assert "Indexed tree: 1 file" in result.stdout
    assert "Skipped (hidden): 1\n  .hidden\\x1b[2J\n" in result.stdout


def test_a_missing_tree_writes_nothing(tmp_path):
    assert_one_clear_line(llxr("index", tmp_path / "none", "--db", tmp_path / "x.db"), "none")
    assert list(tmp_path.iterdir()) == []


def test_an_unwritable_db(tree, tmp_path):
    assert_one_clear_line(llxr("index", tree, "--db", tmp_path / "no" / "x.db"), "no folder")
    assert_one_clear_line(llxr("index", tree, "--db", tmp_path), "not an LLXR index")


def test_a_foreign_db_is_left_alone(tree, tmp_path):
    db = tmp_path / "notes.db"
    with closing(sqlite3.connect(db)) as connection:
        connection.execute("CREATE TABLE notes (text)")
    before = db.read_bytes()
    assert_one_clear_line(llxr("index", tree, "--db", db), "not an LLXR index")
    assert_one_clear_line(llxr("serve", "--db", db, "--port", 0), "not an LLXR index")
    assert db.read_bytes() == before


def test_a_port_in_use_is_reported_before_indexing(tree, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = llxr("serve", tree, "--db", tmp_path / "x.db", "--port", taken.getsockname()[1])
    assert_one_clear_line(result, "in use")
    assert not (tmp_path / "x.db").exists()


def test_serve_indexes_a_tree_that_has_folders_named_like_ours(tree):
    write_tree(tree, {f"{name}/__init__.py": "raise SystemExit(1)" for name in ("indexer", "app")})
    with serving(".", cwd=tree) as address:
        symbols = httpx.get(f"{address}/api/symbols?q=g").json()["symbols"]
        assert symbols[0]["definitions"] == [{"path": "tree/a.ll", "line": 1, "column": 1}]
        assert "llxr.db" not in httpx.get(f"{address}/xref/tree").text


def test_dump_prints_a_files_records(tree):
    first = llxr("dump", tree / "a.ll").stdout.splitlines()[0].split("\t")
    assert (first[:2], first[3], first[-1]) == (["1:1", "@g"], "definition", "external")


def test_a_signal_that_comes_during_a_finalizer_still_ends_the_command():
    script = (
        "import signal, time, weakref\n"
        "from app.commands.terminal import exit_quietly_when_told\n"
        "exit_quietly_when_told()\n"
        "weakref.finalize(set(), signal.raise_signal, signal.SIGTERM)\n"
        "time.sleep(60); print('it went on')"
    )
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "", "")
