"""What is left when a paste or a migration is cut short, or meets a full disk."""

import os
import resource
import shutil
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from tests.hosting.test_nothing_lost import unpack
from tests.logs.test_pastes import VALID, stored
from tests.processes import LLXR, address_of, eventually, llxr, running, serving
from tests.trees import write_tree

pytestmark = pytest.mark.slow

# While the gate exists, a child process, or a process that starts to migrate, waits at it.
WAIT_AT_GATE = """
import os, pathlib, sys, time

def wait():
    gate = pathlib.Path(os.environ["GATE"])
    if gate.exists():
        gate.write_text(str(os.getpid()))
    while gate.exists():
        time.sleep(0.02)

def wait_to_migrate(event, arguments):
    if event == "sqlite3.connect" and ".tmp" in str(arguments):
        wait()

if "indexer.processes.child" in sys.orig_argv[-1]:
    wait()
sys.addaudithook(wait_to_migrate)
"""


class Host:
    """A temporary folder, a folder of pastes, and a gate that holds up the work."""

    def __init__(self, folder):
        self.temporary, self.pastes, self.gate = folder / "tmp", folder / "pastes", folder / "gate"
        self.temporary.mkdir()
        write_tree(folder, {"sitecustomize.py": WAIT_AT_GATE})
        variables = {"TMPDIR": self.temporary, "GATE": self.gate, "PYTHONPATH": folder}
        self.environment = os.environ | {name: str(path) for name, path in variables.items()}

    @contextmanager
    def running(self, *arguments):
        with running([LLXR, *arguments], env=self.environment) as process:
            try:
                yield process
            finally:
                self.gate.unlink(missing_ok=True)

    def server(self, db, *flags):
        return self.running("serve", "--db", db, "--port", "0", "--pastes", self.pastes, *flags)

    def process_at_gate(self):
        return int(eventually(self.gate.read_text))

    def folders(self):
        return set(self.temporary.iterdir())

    def is_clean(self):
        return not self.folders()


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path)


@pytest.fixture(scope="module")
def db(index_of):
    return index_of({"valid.ll": VALID})


def is_running(pid):
    return subprocess.run(["ps", "-p", str(pid)], capture_output=True).returncode == 0


@contextmanager
def pasting(address):
    """Gives the connection of a client that has sent a whole paste."""
    url = httpx.URL(address)
    with socket.create_connection((url.host, url.port)) as connection:
        head = f"POST /api/pastes HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(VALID)}"
        connection.sendall(f"{head}\r\n\r\n{VALID}".encode())
        yield connection


def test_a_paste_whose_client_has_left_is_stopped_and_not_kept(db, host):
    host.gate.touch()
    with host.server(db) as server:
        address, servers_own = address_of(server), host.folders()
        with pasting(address):
            child = host.process_at_gate()
        eventually(lambda: not is_running(child) and host.folders() == servers_own)
    assert stored(host.pastes) == []


@pytest.mark.parametrize("workers", ["1", "2"])
def test_sigterm_does_not_wait_for_a_paste(db, host, workers):
    host.gate.touch()
    with host.server(db, "--workers", workers) as server, pasting(address_of(server)) as client:
        child = host.process_at_gate()
        server.terminate()
        assert client.recv(12) == b"HTTP/1.1 503"
        assert server.wait(60) == 0
        assert (is_running(child), host.is_clean(), stored(host.pastes)) == (False, True, [])


def test_a_killed_server_leaves_no_text_of_a_paste(db, host):
    host.gate.touch()
    with host.server(db) as server:
        address, servers_own = address_of(server), host.folders()
        with pasting(address):
            host.process_at_gate()
            assert host.folders() > servers_own
            server.kill()
            eventually(host.is_clean)


def test_a_log_is_not_kept_if_its_paste_is_deleted_meanwhile(db, host):
    with ThreadPoolExecutor() as threads, host.server(db) as server:
        with httpx.Client(base_url=address_of(server), timeout=60) as client:
            path = client.post("/api/pastes", content=VALID).json()["path"]
            host.gate.touch()
            optimizing = threads.submit(client.post, f"/optimize/{path}?level=1")
            host.process_at_gate()
            client.delete("/api/pastes", params={"path": path})
            host.gate.unlink()
            assert optimizing.result().status_code == 404
        assert stored(host.pastes) == []


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_migration_leaves_no_copy(host, tmp_path, number):
    host.gate.touch()
    with host.running("search", "g", "--db", unpack(1, tmp_path)) as search:
        host.process_at_gate()
        assert not host.is_clean()
        search.send_signal(number)
        eventually(host.is_clean)


def test_what_a_power_cut_leaves_goes_at_the_next_run_but_what_is_in_use_stays(host, tmp_path):
    old = unpack(1, tmp_path)
    host.gate.touch()
    with host.running("search", "g", "--db", old):
        host.process_at_gate()
        (in_use,) = host.temporary.iterdir()
        shutil.copytree(in_use, in_use.with_stem(f"{in_use.stem}2"))
        llxr("search", "g", "--db", old, env=os.environ | {"TMPDIR": str(host.temporary)})
        assert list(host.temporary.iterdir()) == [in_use]


def limit_files(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_a_migration_names_the_folder_that_is_full(host, tmp_path):
    options = {"env": host.environment, "preexec_fn": limit_files(2**16)}
    search = llxr("search", "g", "--db", unpack(1, tmp_path), **options)
    assert (search.returncode, host.is_clean()) == (2, True)
    assert f"{host.temporary} has no room" in search.stderr


def test_a_draft_names_the_folder_that_is_full(host, tmp_path):
    tree, db = write_tree(tmp_path / "t", {"a.ll": VALID}), tmp_path / "index.db"
    index = llxr("index", tree, "--db", db, env=host.environment, preexec_fn=limit_files(2**11))
    assert (index.returncode, f"{tmp_path} has no room" in index.stderr) == (2, True)


def test_the_lack_of_a_temporary_folder_is_not_blamed_on_an_index(db, host, tmp_path):
    """Python would fall back on /tmp, which a test cannot fill."""
    no_folder = "import tempfile; tempfile._candidate_tempdir_list = list"
    write_tree(tmp_path, {"sitecustomize.py": no_folder})
    tree = write_tree(tmp_path / "t", {"a.ll": VALID})
    for command in (
        ["index", tree, "--db", tmp_path / "new.db"],
        ["search", "g", "--db", unpack(1, tmp_path)],
    ):
        assert "llxr: the temporary folder is full" in llxr(*command, env=host.environment).stderr
    with host.server(db, "--workers", "1") as server:
        refused = httpx.post(f"{address_of(server)}/api/pastes", content=VALID, timeout=60)
        assert refused.status_code == 507


def test_a_full_disk_is_a_507_that_names_no_path(db, host):
    options = {"env": host.environment, "preexec_fn": limit_files(2**10), "stderr": subprocess.PIPE}
    with serving("--db", db, "--pastes", host.pastes, **options) as address:
        for route in ("/api/pastes", "/optimize/p/valid.ll?level=2"):
            refused = httpx.post(address + route, content=VALID, timeout=60)
            assert (refused.status_code, str(host.temporary) in refused.text) == (507, False)
    assert (host.is_clean(), stored(host.pastes)) == (True, [])


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_request_log_on_a_full_disk_fails_no_request(db):
    with open("/dev/full", "w") as full, serving("--db", db, stderr=full) as address:
        assert httpx.get(f"{address}/raw/p/valid.ll", timeout=60).text == VALID
