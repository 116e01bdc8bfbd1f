import lzma
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient

from app.main import create_app
from app.settings import Settings
from indexer.data import data_folder
from indexer.errors import DamagedIndexError
from indexer.model.records import Role
from indexer.store import header, versions
from indexer.store.layer import PAGE_BITS
from indexer.store.open import open_index
from indexer.store.parts import Part
from indexer.store.working_files import WorkingFiles, activity_on
from tests.asking import get, places
from tests.processes import LLXR, eventually, llxr, running, serving
from tests.trees import ROOT, write_tree

FORMATS = ROOT / "tests" / "formats"
SLOW_TO_INDEX = "".join(f"int f{n}(int x) {{ return f{n + 1}(x) + x; }}\n" for n in range(8000))


@pytest.fixture(scope="module")
def original(index_of):
    return index_of({"a.ll": "@old = global i8 0\n"})


@pytest.fixture
def db(original, tmp_path):
    (tmp_path / "index").mkdir()
    return Path(shutil.copy(original, tmp_path / "index"))


@pytest.fixture
def tree(tmp_path):
    return write_tree(tmp_path / "p", {"a.ll": "@new = global i8 0\n", "slow.cpp": SLOW_TO_INDEX})


def indexing(tree, db):
    return running([LLXR, "index", tree, "--db", db, "--replace"], stderr=subprocess.PIPE)


def children_of(process):
    listed = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, text=True)
    return [int(pid) for pid in listed.stdout.split()]


def wait_for_a_worker(indexer, db):
    eventually(lambda: (doing := activity_on(db)) and doing.task == "Analyzing")
    return eventually(lambda: children_of(indexer))[0]


def assert_the_next_run_succeeds(tree, db):
    assert llxr("index", tree, "--db", db, "--replace", "--exclude", "slow.cpp").returncode == 0
    index = open_index(db)
    assert index.texts.text(index.file_by_path["a.ll"]).startswith("@new")
    files = WorkingFiles.of(db)
    assert set(db.parent.iterdir()) <= {db, files.lock, files.options}


@pytest.mark.slow
def test_the_server_answers_from_the_old_index_and_then_the_new(tree, db):
    with serving("--db", db) as address, indexing(tree, db) as indexer:

        def ask_until_done(_):
            with httpx.Client(base_url=address, timeout=60) as client:
                seen = [client.get("/raw/p/a.ll").text]
                while indexer.poll() is None or not seen[-1].startswith("@new"):
                    assert not indexer.returncode
                    seen.append(client.get("/raw/p/a.ll").raise_for_status().text)
                return list(dict.fromkeys(text[:4] for text in seen))

        with ThreadPoolExecutor(2) as clients:
            assert list(clients.map(ask_until_done, range(2))) == [["@old", "@new"]] * 2


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_a_run_that_is_ended_leaves_the_last_index(tree, db, original, number):
    with indexing(tree, db) as indexer:
        worker = wait_for_a_worker(indexer, db)
        indexer.send_signal(number)
        assert indexer.wait(60) != 0
        assert "Traceback" not in indexer.stderr.read()
    assert db.read_bytes() == original.read_bytes()
    state = ["ps", "-o", "stat=", "-p", str(worker)]
    eventually(lambda: subprocess.run(state, capture_output=True).stdout.strip()[:1] in (b"", b"Z"))
    assert_the_next_run_succeeds(tree, db)


def test_a_dead_worker_costs_nothing(tree, db):
    with indexing(tree, db) as indexer:
        os.kill(wait_for_a_worker(indexer, db), signal.SIGKILL)
        assert indexer.wait(120) == 0
    index = open_index(db)
    assert [file.problem for file in index.files] == [None, None]
    assert index.names.files_naming("f7999")


def test_a_full_disk_leaves_the_last_index(tree, db, original):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (db.stat().st_size + 50_000,) * 2)

    result = llxr("index", tree, "--db", db, "--replace", preexec_fn=limit_files)
    assert result.returncode == 2
    assert result.stderr.splitlines()[-1].startswith("llxr: cannot write")
    assert db.read_bytes() == original.read_bytes()
    assert_the_next_run_succeeds(tree, db)


def test_a_second_indexer_is_told_who_holds_the_index(tree, db):
    with indexing(tree, db) as first:
        wait_for_a_worker(first, db)
        first.send_signal(signal.SIGSTOP)
        second = llxr("index", tree, "--db", db)
        first.kill()
    assert second.returncode == 2
    assert f"process {first.pid}" in second.stderr


def test_an_empty_or_missing_tree_does_not_replace_the_index(db, original, tmp_path):
    for tree in write_tree(tmp_path / "empty", {".git/HEAD": ""}), tmp_path / "missing":
        assert llxr("index", tree, "--db", db).returncode == 2
    assert db.read_bytes() == original.read_bytes()


def test_an_index_from_a_newer_llxr_is_refused_and_kept(tree, db):
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '999'")
    before = db.read_bytes()
    for result in llxr("index", tree, "--db", db), llxr("serve", "--db", db, "--port", 0):
        assert (result.returncode, "newer LLXR" in result.stderr) == (2, True)
    assert db.read_bytes() == before


def test_a_damaged_index_says_so_and_can_be_written_again(tree, db):
    os.truncate(db, db.stat().st_size // 2)
    result = llxr("search", "old", "--db", db)
    assert (result.returncode, "damaged" in result.stderr) == (2, True)
    assert_the_next_run_succeeds(tree, db)


def test_damage_that_shows_later_is_a_clear_answer(db):
    page = open_index(db).snapshot.ledger.record(Part.TEXT, 1) << PAGE_BITS
    with closing(sqlite3.connect(db)) as connection, connection:
        spoilt = "CAST(substr(content, 1, length(content) - 1) || x'00' AS BLOB)"
        connection.execute(f"UPDATE pages SET content = {spoilt} WHERE id = ?", (page,))
    with serving("--db", db) as address:
        response = httpx.get(f"{address}/api/search?q=old")
    assert (response.status_code, "damaged" in response.json()["detail"]) == (503, True)


def assert_it_is_whole(db):
    client = TestClient(create_app(Settings(db=[db])), "http://localhost")
    (symbol,) = get(client, "/api/symbols", q="Box::area", lang="cpp")["symbols"]
    assert places(get(client, "/api/references", id=symbol["id"])["references"]) == ["p/box.cpp:2"]
    assert places(get(client, "/api/related", id=symbol["id"])["related"]) == ["p/box.ll:1"]
    assert places(get(client, "/api/findings")["findings"]) == ["p/box.ll:2"]
    assert get(client, "/api/search", q="twice")["files"][0]["path"] == "p/box.cpp"
    assert get(client, "/api/symbols", q="box_x")["symbols"][0]["kind"] == "record"
    assert client.get("/raw/p/note.txt").content == b"caf\xe9\r\n"


def unpack(name, folder):
    db = folder / "old.db"
    db.write_bytes(lzma.decompress((FORMATS / f"{name}.db.xz").read_bytes()))
    return db


@pytest.mark.parametrize("revision", range(1, int(header.REVISION) + 1))
def test_an_index_of_each_format_opens_whole(revision, tmp_path):
    assert_it_is_whole(unpack(revision, tmp_path))


def c_linkage_by_name(db):
    index = open_index(db)
    names = index.names.matching("c_*", 100) + index.names.matching("no_*", 100)
    sites = [site for name in names for role in Role for site in index.sites.named(name, role)]
    return {site.name: site.has_c_linkage for site in sites}


def test_the_first_format_gains_the_c_linkage_that_a_new_index_has(tmp_path, index_of):
    migrated = c_linkage_by_name(unpack("1-linkage", tmp_path))
    assert migrated == c_linkage_by_name(index_of(FORMATS / "linkage"))
    assert migrated == {name: name.startswith("c_") for name in migrated}
    assert len(migrated) == 12


def test_the_first_format_learns_which_records_are_generated(tmp_path):
    index = open_index(unpack(1, tmp_path))
    sites = [site for name in ("box", "box_x") for site in index.sites.named(name, Role.DEFINITION)]
    records = [(site.name, site.is_generated) for site in sites if site.file.path == "box.td"]
    assert records == [("box", False), ("box_x", True)]


def test_an_index_of_the_first_format_can_be_updated(tmp_path):
    db = unpack("1-linkage", tmp_path)
    before = db.read_bytes()
    assert (llxr("index", FORMATS / "p", "--db", db).returncode, db.read_bytes()) == (2, before)
    assert llxr("index", FORMATS / "p", "--db", db, "--replace").returncode == 0
    assert_it_is_whole(db)


@pytest.mark.parametrize(
    "damage",
    [
        "DROP TABLE blocks",
        "UPDATE blocks SET text = x'00'",
        "DELETE FROM alembic_version",
        "DELETE FROM properties",
    ],
)
def test_a_damaged_index_of_the_first_format_says_so(tmp_path, damage):
    db = unpack("1-linkage", tmp_path)
    with closing(sqlite3.connect(db)) as connection, connection:
        connection.execute(damage)
    with pytest.raises(DamagedIndexError, match=r"old\.db is damaged"):
        open_index(db)


def test_a_fault_in_a_migration_is_not_taken_for_damage(tmp_path, monkeypatch):
    monkeypatch.setattr(versions.command, "upgrade", lambda *_: {}["missing"])
    with pytest.raises(KeyError):
        open_index(unpack("1", tmp_path))


def test_an_older_format_is_read_through_a_migrated_copy(tmp_path, monkeypatch):
    newest = int(header.REVISION)
    shutil.copytree(data_folder("migrations"), tmp_path / "migrations")
    (tmp_path / "migrations" / "versions" / "next.py").write_text(
        f"from alembic import op\nrevision, down_revision = '{newest + 1}', '{newest}'\n"
        "def upgrade(): op.execute(\"INSERT INTO readable VALUES ('migrated', '', 'yes')\")\n"
    )
    monkeypatch.setattr(versions, "data_folder", lambda name: tmp_path / name)
    monkeypatch.setattr("indexer.store.open.REVISION", str(newest + 1))
    db, content = tmp_path / "old.db", lzma.decompress((FORMATS / "1.db.xz").read_bytes())
    db.write_bytes(content)
    assert open_index(db).names.readable(["migrated"]) == {"migrated": "yes"}
    assert_it_is_whole(db)
    assert db.read_bytes() == content


def test_a_migration_shows_its_progress_and_is_shared(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("indexer.store.open.SECONDS_BETWEEN_REPORTS", 0)
    db, copies = tmp_path / "old.db", tmp_path / "copies"
    db.write_bytes(lzma.decompress((FORMATS / "1-linkage.db.xz").read_bytes()))
    copies.mkdir()
    first = open_index(db, copies)
    assert "has an older format" in caplog.messages[0]
    assert caplog.messages[1] == f"converting {db}: 0%"
    caplog.clear()
    assert open_index(db, copies).generation == first.generation
    assert not caplog.messages


@pytest.mark.slow
def test_the_processes_of_a_server_convert_once_and_leave_no_copy(tmp_path):
    db, scratch, log = tmp_path / "old.db", tmp_path / "scratch", tmp_path / "log"
    db.write_bytes(lzma.decompress((FORMATS / "1.db.xz").read_bytes()))
    scratch.mkdir()
    environment = os.environ | {"TMPDIR": str(scratch), "LLXR_WORKERS": "2"}
    with log.open("w") as stderr, serving("--db", db, env=environment, stderr=stderr) as address:
        assert httpx.get(f"{address}/healthz", timeout=60).status_code == 200
        assert list(scratch.glob("*/*.db"))
        db.with_name("new").write_bytes(lzma.decompress((FORMATS / "3.db.xz").read_bytes()))
        db.with_name("new").replace(db)
        eventually(lambda: httpx.get(address, timeout=60) and not list(scratch.glob("*/*.db")))
    assert log.read_text().count("has an older format") == 1
    assert not list(scratch.iterdir())


def test_an_unchanged_tree_mends_a_damaged_index(tmp_path):
    tree, db = write_tree(tmp_path / "p", {"a.ll": "@g = global i8 0\n"}), tmp_path / "x.db"
    llxr("index", tree, "--db", db)
    with closing(sqlite3.connect(db)) as connection:
        (size,) = connection.execute("PRAGMA page_size").fetchone()
        query = "SELECT rootpage FROM sqlite_schema WHERE name = 'pages'"
        (page,) = connection.execute(query).fetchone()
    with db.open("r+b") as file:
        file.seek((page - 1) * size)
        file.write(bytes(size))
    llxr("index", tree, "--db", db)
    assert llxr("search", "defs:g", "--db", db).returncode == 0


def test_health_follows_the_files_of_a_folder(db):
    client = TestClient(create_app(Settings(db=[db.parent])), "http://localhost")
    renamed = Path(shutil.copy(db, db.with_name("renamed.db")))
    assert client.get("/healthz").status_code == 200
    db.unlink()
    assert client.get("/healthz").status_code == 200
    renamed.write_bytes(b"")
    assert client.get("/healthz").status_code == 503
