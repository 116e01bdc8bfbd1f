from concurrent.futures import ThreadPoolExecutor
from threading import Event
from time import sleep
from types import SimpleNamespace

import pytest

from indexer.caching import cached
from indexer.deadline import StoppedError, deadline_in


def test_threads_that_want_one_value_work_it_out_once():
    owner, runs = SimpleNamespace(), []

    @cached
    def table(owner):
        runs.append(owner)
        sleep(0.2)
        return object()

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(table, [owner] * 4))) == 1
    assert len(runs) == 1


def test_a_slow_value_holds_up_no_other_and_no_request_past_its_time():
    owner, started, may_end = SimpleNamespace(), Event(), Event()

    @cached
    def table(owner, name):
        if name == "slow" and not started.is_set():
            started.set()
            may_end.wait(30)
        return name

    with ThreadPoolExecutor(1) as threads:
        slow = threads.submit(table, owner, "slow")
        started.wait(30)
        assert table(owner, "other") == "other"
        with deadline_in(0), pytest.raises(StoppedError):
            table(owner, "slow")
        may_end.set()
        assert slow.result() == "slow"


def test_a_value_whose_work_was_stopped_is_worked_out_by_the_next():
    owner, outcomes = SimpleNamespace(), [None, "value"]

    @cached
    def table(owner):
        if (outcome := outcomes.pop(0)) is None:
            raise StoppedError
        return outcome

    with pytest.raises(StoppedError):
        table(owner)
    assert table(owner) == "value"
