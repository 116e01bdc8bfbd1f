"""A server with several processes."""

import os
import shutil
import signal

import httpx
import pytest

from tests.processes import eventually, llxr, serving
from tests.trees import write_tree

pytestmark = pytest.mark.slow

IN_EACH_WORKER = """
import os, sys, time
if "--multiprocessing-fork" in sys.orig_argv:
    with open({pids!r}, "a") as pids:
        print(os.getpid(), file=pids)
    {statement}
"""


@pytest.fixture(scope="module")
def db(index_of):
    return index_of({"a.ll": "@g = global i8 0\n"})


@pytest.fixture
def serve(tmp_path):
    """Each worker runs the statement first. The files `pids` and `log` tell what happened."""
    with (tmp_path / "log").open("w") as log:

        def start(db, statement=""):
            script = IN_EACH_WORKER.format(pids=str(tmp_path / "pids"), statement=statement)
            write_tree(tmp_path, {"sitecustomize.py": script})
            environment = os.environ | {"PYTHONPATH": str(tmp_path)}
            return serving("--db", db, "--workers", 2, env=environment, stderr=log)

        yield start


def workers(folder):
    return [int(pid) for pid in (folder / "pids").read_text().split()]


def health(address):
    return httpx.get(f"{address}/healthz", timeout=60).status_code


def test_a_worker_may_start_slowly(serve, db, tmp_path):
    with serve(db, "time.sleep(6)") as address:
        assert health(address) == 200
    assert len(workers(tmp_path)) == 2


def test_a_worker_that_starts_on_a_damaged_index_says_so_and_recovers(serve, db, tmp_path):
    served = tmp_path / "served.db"
    shutil.copy(db, served)
    with serve(served) as address:
        assert health(address) == 200
        write_tree(tmp_path, {"damaged": db.read_bytes()[:1000]})
        os.replace(tmp_path / "damaged", served)
        for pid in workers(tmp_path):
            os.kill(pid, signal.SIGKILL)
        eventually(lambda: len(workers(tmp_path)) >= 4)
        assert "cannot be opened" in httpx.get(address, timeout=60).text
        os.replace(shutil.copy(db, tmp_path / "whole"), served)
        assert health(address) == 200
    log = (tmp_path / "log").read_text()
    assert ("SIGKILL" in log, "is damaged" in log, "Traceback" in log) == (True, True, False)
    assert len(workers(tmp_path)) == 4


def test_a_worker_that_hangs_says_where_and_is_replaced(serve, db, tmp_path):
    hang = (
        "from app.commands import workers; workers.SECONDS_STUCK = 3;"
        " from app.queries.workspace.watcher import IndexWatcher;"
        " IndexWatcher.browser = lambda *_: time.sleep(600)"
    )
    with serve(db, hang) as address:
        with pytest.raises(httpx.TransportError):
            health(address)
        eventually(lambda: len(workers(tmp_path)) > 2)
    assert "app/routes/context.py" in (tmp_path / "log").read_text()


def test_a_folder_that_cannot_take_pastes_stops_the_server_at_once(db):
    served = llxr("serve", "--db", db, "--port", 0, "--workers", 2, "--pastes", db / "pastes")
    assert (served.returncode, "cannot keep pastes" in served.stderr) == (2, True)
