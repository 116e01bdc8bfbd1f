import importlib
import logging
import os
import signal
import time
from contextlib import ExitStack
from dataclasses import dataclass

import pytest

from indexer.processes import pool
from indexer.processes.child import Child, Failure
from indexer.processes.pool import LocalPool
from indexer.verifier.library import Library
from tests.trees import ROOT


@pytest.fixture(autouse=True)
def _children_import_the_tests(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


@pytest.fixture
def child_of():
    with ExitStack() as stack:

        def start(task, **options):
            child = Child(task, **options)
            stack.callback(child.stop)
            return child

        yield start


@dataclass
class Order:
    path: str
    size = 1


def obey(order):
    if "warn" in order.path:
        logging.getLogger("parser").warning("%d%% odd", 100)
    if "crash" in order.path:
        os.kill(os.getpid(), signal.SIGSEGV)
    if order.path == "pid":
        return os.getpid()
    if order.path == "hang":
        time.sleep(600)
    if order.path == "exhaust":
        raise MemoryError
    if order.path == "raise":
        raise ValueError("no\nand more")
    if order.path == "unpicklable":
        return (each for each in ())
    if order.path == "nest":
        return Child(obey).call(Order("raise"), 60)
    return order.path.upper()


def results_of(*paths, task=obey, **options):
    return [result for _, result in LocalPool(2, **options).map(task, map(Order, paths))]


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("crash", "the process died of SIGSEGV"),
        ("hang", "no answer within 2 s"),
        ("exhaust", "out of memory"),
    ],
)
def test_an_expected_failure_costs_only_its_item_and_is_not_logged(path, reason, caplog):
    assert results_of("a", path, "b", seconds_per_megabyte=0.5) == ["A", Failure(reason), "B"]
    assert caplog.messages == []


@pytest.mark.parametrize(("path", "named"), [("raise", "raise"), ("nest", "nest: raise")])
def test_an_exception_is_logged_with_its_item_and_its_traceback(path, named, caplog):
    assert results_of("a", path, "b") == [
        "A",
        Failure("LLXR failed: ValueError: no", is_fault=True),
        "B",
    ]
    ((_, level, text),) = caplog.record_tuples
    assert level == logging.ERROR
    assert text.startswith(f"{named}: LLXR failed\nTraceback")
    assert "in obey\n" in text
    assert text.endswith("ValueError: no\nand more")


def test_what_a_task_logs_arrives_once_even_if_its_child_crashes(caplog):
    results_of("warn", "warn and crash")
    assert caplog.record_tuples == [
        ("parser", logging.WARNING, "warn: 100% odd"),
        ("parser", logging.WARNING, "warn and crash: 100% odd"),
    ]


def test_a_result_that_cannot_be_sent_is_a_fault(caplog):
    first, failure = results_of("a", "unpicklable")
    assert first == "A"
    assert failure.reason.startswith("LLXR failed: TypeError: cannot pickle")
    assert "Traceback" in caplog.text


class NeedsAMissingModule:
    def __reduce__(self):
        return importlib.import_module, ("missing",)


def test_a_task_that_cannot_be_imported_says_why_once(caplog):
    reason = "LLXR failed to start a child process: ModuleNotFoundError: No module named 'missing'"
    assert results_of("a", "b", task=NeedsAMissingModule()) == [Failure(reason)] * 2
    (text,) = caplog.messages
    assert "Traceback" in text


def test_a_child_that_dies_before_it_reads_a_large_task_says_why(child_of, monkeypatch, tmp_path):
    (tmp_path / "socket.py").write_text("raise ImportError('shadowed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    child = child_of(bytes(2**22).count)
    assert child.call(0, 60).reason.endswith("ImportError: shadowed")
    monkeypatch.delenv("PYTHONPATH")
    assert child.call(0, 60) == 2**22


def test_a_library_that_cannot_be_loaded_gets_one_line(child_of, tmp_path, caplog):
    path, asked = str(tmp_path / "libnone.so"), ("version", b"")
    failure = child_of(Library(path), warm_up=asked).call(asked, 60)
    assert failure.reason.startswith(f"OSError: {path}")
    assert caplog.messages == []


def test_an_exception_while_warming_up_is_a_fault(child_of, caplog):
    child = child_of(obey, warm_up=Order("raise"))
    assert child.call(Order("a"), 60) == Failure("LLXR failed: ValueError: no", is_fault=True)
    assert "Traceback" in caplog.text


def process_id(order):
    return os.getpid()


@pytest.mark.parametrize("warm_up", [None, Order("a")])
def test_a_child_that_was_killed_while_idle_blames_no_item(child_of, warm_up):
    child = child_of(obey, warm_up=warm_up)
    os.kill(child.call(Order("pid"), 60), signal.SIGKILL)
    assert [child.call(Order(path), 60) for path in ("b", "c")] == ["B", "C"]
    assert child.call(Order("crash"), 60) == Failure("the process died of SIGSEGV")


def test_a_later_stage_takes_over_the_workers_and_replaces_a_dead_one():
    pool = LocalPool(1)
    with pool.keeping_workers():
        stages = [(process_id, "a"), (obey, "b"), (process_id, "c"), (obey, "crash"), (obey, "d")]
        (first,), (b,), (same,), (crashed,), (d,) = (
            [result for _, result in pool.map(task, [Order(path)])] for task, path in stages
        )
    assert (first, b, type(crashed), d) == (same, "B", Failure, "D")


def test_a_system_that_refuses_the_cap_on_memory_goes_without(child_of, tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text(
        "import resource\n"
        "def refuse(which, limits):\n"
        "    if which == resource.RLIMIT_DATA: raise ValueError('not allowed')\n"
        "resource.setrlimit = refuse\n"
    )
    monkeypatch.setenv("PYTHONPATH", f"{ROOT}:{tmp_path}")
    assert child_of(obey, memory_bytes=2**32).call(Order("a"), 60) == "A"


class Hoarder:
    """Keeps as many objects as each order says."""

    def __init__(self):
        self.kept = []

    def __call__(self, order):
        self.kept += ([] for _ in range(int(order.path)))
        return os.getpid()


@pytest.mark.parametrize(
    ("hoarded", "processes"),
    [([0] * 6, 1), ([900_000, 0, 0, 0, 0, 0], 1), ([0, 0, 900_000, 0, 0, 0], 2)],
)
def test_a_worker_is_replaced_once_it_has_grown_past_its_first_batch(
    monkeypatch, hoarded, processes
):
    monkeypatch.setattr(pool, "BATCH_ITEMS", 1)
    monkeypatch.setattr(pool, "MAX_OBJECTS", 600_000)
    outcomes = LocalPool(1).map(Hoarder(), [Order(str(count)) for count in hoarded])
    assert len({pid for _, pid in outcomes}) == processes
