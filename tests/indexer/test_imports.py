"""What some work must do without. Each test runs it in a new Python, and looks at the imports."""

import lzma
import os
import re
import subprocess
import sys

import httpx
import pytest

from indexer.options.given import Options
from indexer.stages.pipeline import build_index
from tests.processes import InProcess, llxr, serving
from tests.trees import ROOT, write_tree

SCHEMA_LIBRARIES = {"sqlalchemy", "alembic"}


@pytest.fixture(autouse=True)
def _tell_imports(monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")


def imported(stderr):
    modules = set(re.findall(r"^import time: .*\| +(\S+)$", stderr, re.MULTILINE))
    assert "indexer.store.open" in modules
    return modules


def test_migrations_import_no_analyzer(tmp_path):
    db = tmp_path / "old.db"
    db.write_bytes(lzma.decompress((ROOT / "tests/formats/1-linkage.db.xz").read_bytes()))
    opening = "from indexer.store.open import Path, open_index; open_index(Path('old.db'))"
    command = [sys.executable, "-c", opening]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0
    modules = imported(done.stderr)
    assert modules >= SCHEMA_LIBRARIES
    assert not modules & {"indexer.languages", "indexer.verifier", "indexer.stages"}


@pytest.fixture
def db(tmp_path):
    tree = write_tree(tmp_path / "p", {"a.c": "int one;\n"})
    build_index(tree, tmp_path / "p.db", Options(executor=InProcess()))
    return tmp_path / "p.db"


def test_an_update_and_a_search_need_no_library_for_the_schema(db, tmp_path):
    tree = write_tree(tmp_path / "p", {"b.c": "int two;\n"})
    for command in ("index", tree), ("search", "defs:two"):
        done = llxr(*command, "--db", db, env=os.environ)
        assert done.returncode == 0
        assert not imported(done.stderr) & SCHEMA_LIBRARIES


def test_a_server_needs_no_library_for_the_schema(db, tmp_path):
    log = tmp_path / "log"
    with log.open("w") as stderr, serving("--db", db, stderr=stderr) as address:
        for route in ("/", "/xref/p/a.c", "/search?q=one"):
            assert httpx.get(address + route, timeout=60).status_code == 200
    assert not imported(log.read_text()) & SCHEMA_LIBRARIES
