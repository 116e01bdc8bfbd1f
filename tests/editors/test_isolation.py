"""A buffer is analyzed in a child, for as long as somebody wants the answer."""

import asyncio
import gc
import os
import time
import weakref
from functools import partial
from operator import call

import psutil
import pytest
from lsprotocol import types

from app.lsp import server
from app.lsp.diagnostics import Diagnostics
from app.lsp.workspace import Buffer, Workspace
from app.queries.browser import Browser
from indexer.deadline import StoppedError, check_deadline, deadline_in
from indexer.processes import shared
from indexer.stages import one_text, text_indexer
from tests.trees import write_tree

MODULE = "define i8 @f() {\n  ret i8 0\n}\n"


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    return write_tree(tmp_path_factory.mktemp("tree"), {"a.ll": MODULE, "a.cpp": "int a;\n"})


@pytest.fixture(scope="module")
def workspace(root, index_of, tmp_path_factory):
    browser = Browser.open([index_of(root)])
    return Workspace(lambda: browser, tmp_path_factory.mktemp("scratch"))


def written(workspace, file, text=MODULE):
    workspace.put(buffer := Buffer(file.as_uri(), text, 1, ""))
    return buffer


def diagnostics_of(workspace, buffer):
    published = []
    asyncio.run(Diagnostics(workspace, None, published.append).update(buffer))
    return [each.message for each in published[0].diagnostics]


def test_the_server_s_own_process_analyzes_nothing(workspace, root, monkeypatch):
    monkeypatch.delattr(one_text, "ReadText")
    buffer = written(workspace, root / "new.ll", MODULE.replace("0", "%typo"))
    view = next(workspace.views(buffer.uri))
    assert [each.name for each in view.browser.files.outline(view.path)] == ["f"]
    assert diagnostics_of(workspace, buffer) == ["use of undefined value '%typo'"]


@pytest.mark.parametrize(("text", "is_read"), [("int a;\n", False), ("int b;\n", True)])
def test_a_source_is_read_only_once_it_is_edited(workspace, root, text, is_read):
    buffer = written(workspace, root / "a.cpp", text)
    assert [(e.path, e.is_own) for e in workspace.views(buffer.uri)] == [("p/a.cpp", is_read)]


def test_a_buffer_that_runs_out_of_time_does_not_look_clean(workspace, root, monkeypatch):
    monkeypatch.setattr(text_indexer, "SECONDS", 1e-4)
    monkeypatch.setattr(text_indexer, "SECONDS_PER_MEGABYTE", 0)
    (message,) = diagnostics_of(workspace, written(workspace, root / "slow.ll"))
    assert message.startswith("There is no verdict: slow.ll was not analyzed: no answer")


def test_nothing_keeps_a_buffer_that_was_replaced(workspace, root):
    buffer = written(workspace, root / "a.ll")
    views = [weakref.ref(each) for each in workspace.views(buffer.uri)]
    buffer = written(workspace, root / "a.ll", MODULE + "; edited")
    gc.collect()
    assert [each() for each in views] == [None, None]


def work_until_stopped(params):
    while True:
        check_deadline()
        time.sleep(0.01)


def test_a_request_ends_at_its_deadline(workspace, monkeypatch):
    monkeypatch.setattr(server, "SECONDS", 0.05)
    with pytest.raises(Exception, match=r"took more than 0\.05 s"):
        asyncio.run(server._in_thread(work_until_stopped, workspace)(None))


def test_a_request_ends_when_its_text_is_replaced(workspace, root):
    buffer = written(workspace, root / "a.ll")

    def replace_and_work(params):
        written(workspace, root / "a.ll")
        check_deadline()
        went_on.append(params)

    went_on, params = [], types.FoldingRangeParams(types.TextDocumentIdentifier(buffer.uri))
    with pytest.raises(Exception, match="has changed"):
        asyncio.run(server._in_thread(replace_and_work, workspace)(params))
    assert not went_on


def test_a_child_whose_work_is_no_longer_wanted_is_replaced(monkeypatch):
    monkeypatch.setattr(shared, "GRACE_SECONDS", 0)
    child = shared.SharedChild(call, 2**32)
    first = child.call(os.getpid, 60)
    with deadline_in(0.3), pytest.raises(StoppedError):
        child.call(partial(time.sleep, 600), 600)
    assert not psutil.pid_exists(first)
    assert child.call(os.getpid, 60) not in (first, os.getpid())
