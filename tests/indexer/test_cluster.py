"""A real scheduler and real workers, on loopback."""

import logging
import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import count, islice

import psutil
import pytest
from distributed import Client

from indexer.errors import UserError
from indexer.options.given import Options
from indexer.processes import pool
from indexer.processes.child import Failure
from indexer.processes.cluster import connect
from indexer.processes.versions import versions
from indexer.stages.pipeline import build_index
from tests.indexer.answers import answers
from tests.processes import InProcess, llxr
from tests.trees import ROOT, program, write_tree

pytestmark = pytest.mark.slow

LOOPBACK = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
PATCH = pytest.MonkeyPatch()


@dataclass
class Dask:
    address: str
    workers: list


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    file = folder / "scheduler.json"
    environment = os.environ | {"PYTHONPATH": str(ROOT), "DASK_TEMPORARY_DIRECTORY": str(folder)}
    with ExitStack() as stack:

        def start(program, *flags):
            module = f"distributed.cli.dask_{program}"
            command = [sys.executable, "-m", module, "--scheduler-file", file, *LOOPBACK, *flags]
            process = stack.enter_context(subprocess.Popen(command, cwd=folder, env=environment))
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
        with Client(scheduler_file=str(file), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield Dask(address, workers)


def children(dask):
    living = (worker for worker in dask.workers if worker.poll() is None)
    return [child for worker in living for child in psutil.Process(worker.pid).children()]


@contextmanager
def one_worker_with(dask, patch):
    """Has one of the workers call a method of `pytest.MonkeyPatch`."""
    with Client(dask.address, set_as_default=False) as client:
        one = [min(client.nthreads())]
        client.run(exec, f"import {__name__} as t; t.PATCH.{patch}", workers=one)
        try:
            yield
        finally:
            client.run(exec, f"import {__name__} as t; t.PATCH.undo()", workers=one)


def test_the_stated_llvm_judges_if_every_worker_has_it(dask, tmp_path):
    program("llvm-as-15")
    files = {"CMakeLists.txt": "find_package(LLVM 15)", "a.ll": "@g = oops"}
    tree = write_tree(tmp_path / "p", files)

    def summary():
        run = llxr("index", tree, "--db", tmp_path / "db", "--scheduler", dask.address)
        assert run.returncode == 0, run.stderr
        return run.stdout + run.stderr

    assert "states LLVM 15" not in summary()
    with one_worker_with(dask, "setattr('indexer.verifier.choosing._candidates', lambda _: ())"):
        assert "states LLVM 15" in summary()


@pytest.mark.parametrize("name", ["LLXR", "Python", "llvmlite"])
def test_a_worker_with_another_version_is_refused(dask, name):
    other = f"lambda: {versions() | {name: '0.0'}}"
    with (
        one_worker_with(dask, f"setattr('indexer.processes.versions.versions', {other})"),
        pytest.raises(UserError, match=f"has {name} 0.0,"),
        connect(dask.address),
    ):
        pass


def test_a_worker_whose_llxr_cannot_tell_its_version_is_refused(dask):
    with (
        one_worker_with(dask, "setitem(t.sys.modules, 'indexer.processes.versions', None)"),
        pytest.raises(UserError, match="may lack this version of LLXR"),
        connect(dask.address),
    ):
        pass


def test_a_worker_killed_midway_changes_no_answer(dask, tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "BATCH_ITEMS", 1)
    files_done = count(1)

    @contextmanager
    def kill_after_two_files(stage, total):
        yield lambda done: next(files_done) == 2 and dask.workers[0].kill()

    tree = ROOT / "examples"
    with connect(dask.address) as cluster:
        build_index(tree, tmp_path / "cluster.db", Options(executor=cluster), kill_after_two_files)
        assert len(cluster.client.nthreads()) == 1
    build_index(tree, tmp_path / "local.db", Options(executor=InProcess()))
    assert answers(tmp_path / "cluster.db") == answers(tmp_path / "local.db")
    assert children(dask) == []


@dataclass
class Order:
    word: str
    size = pool.BATCH_BYTES


class Counting:
    calls = 0

    def __call__(self, order):
        if order.word == "crash":
            os.abort()
        if order.word == "raise":
            logging.getLogger("parser").warning("odd")
            raise ValueError("no")
        self.calls += 1
        return order.word, self.calls


def test_a_crash_costs_only_its_item(dask):
    with connect(dask.address) as cluster:
        first, crashed, last = (
            r for _, r in cluster.map(Counting(), map(Order, ["a", "crash", "b"]))
        )
    assert (first[0], crashed, last[0]) == ("a", Failure("the process died of SIGABRT"), "b")


def test_logs_and_tracebacks_reach_the_client(dask, caplog):
    with connect(dask.address) as cluster:
        ((_, result),) = cluster.map(Counting(), [Order("raise")])
    assert result == Failure("LLXR failed: ValueError: no", is_fault=True)
    warning, fault = (text for name, _, text in caplog.record_tuples if name in ("parser", "llxr"))
    assert warning == "Order(word='raise'): odd"
    assert fault.startswith("Order(word='raise'): LLXR failed\nTraceback")


def test_endless_items_are_taken_as_needed_by_children_that_keep_state(dask):
    orders = (Order(str(number)) for number in count())
    with connect(dask.address) as cluster:
        results = cluster.map(Counting(), orders)
        words, calls = zip(*(result for _, result in islice(results, 6)), strict=True)
        results.close()
    assert words == tuple("012345")
    assert max(calls) >= 3
    assert int(next(orders).word) <= 6 + 2 * pool.BATCHES_AHEAD
    assert children(dask) == []


def test_an_unreachable_scheduler_gets_one_line(tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        run = llxr("index", ROOT / "examples", "--db", tmp_path / "db", "--scheduler", address)
    assert run.returncode == 2
    (line,) = run.stderr.splitlines()
    assert f"cannot reach a Dask scheduler at {address}" in line


def test_a_missing_extra_gets_one_line(tmp_path):
    (tmp_path / "dask.py").write_text("raise ImportError")
    flags = "--db", tmp_path / "db", "--scheduler", "unused"
    run = llxr("index", ROOT / "examples", *flags, env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert run.returncode == 2
    (line,) = run.stderr.splitlines()
    assert "llxr[dask]" in line
