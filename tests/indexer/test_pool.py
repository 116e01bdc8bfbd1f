import os
import signal
import time
from dataclasses import dataclass

import pytest

from indexer.processes.child import Failure
from indexer.processes.pool import LocalPool
from tests.trees import ROOT


@dataclass
class Order:
    word: str
    size = 1


def obey(order):
    if order.word == "crash":
        os.kill(os.getpid(), signal.SIGSEGV)
    if order.word == "hang":
        time.sleep(600)
    if order.word == "raise":
        raise ValueError("no")
    return order.word.upper()


@pytest.mark.parametrize(
    ("word", "reason"),
    [
        ("crash", "the process died of SIGSEGV"),
        ("hang", "no answer within 2 s"),
        ("raise", "ValueError: no"),
    ],
)
def test_a_bad_item_costs_only_itself(word, reason, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    results = LocalPool(2, seconds_per_megabyte=0.5).map(obey, map(Order, ["a", word, "b"]))
    assert [result for _, result in results] == ["A", Failure(reason), "B"]
