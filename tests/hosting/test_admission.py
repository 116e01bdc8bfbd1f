"""No request holds up the rest."""

import asyncio
import time

import httpx
import pytest
from fastapi import FastAPI

from app.queries.search import run
from app.routes import admission
from app.routes.guards import RootPath
from app.settings import Settings
from indexer.deadline import StoppedError, check_deadline, deadline_in
from indexer.tree.git import Git
from tests.asking import get


@pytest.fixture
def app(monkeypatch):
    """`/endless` works until it is stopped, and counts those that are at work."""
    monkeypatch.setattr(admission, "FRESH_SECONDS", 0.01)
    app = FastAPI()
    app.state.settings, app.state.working = Settings(), []

    @app.get("/api/endless")
    def endless():
        app.state.working.append(None)
        try:
            while True:
                check_deadline()
                time.sleep(0.005)
        finally:
            app.state.working.pop()

    app.get("/api/quick")(lambda: "quick")
    app.get("/xref/a")(lambda: "page")
    return app


def served(app, seconds=600):
    app.add_middleware(admission.Admission, seconds=seconds)
    return RootPath(app, "")


def client_of(server):
    return httpx.AsyncClient(transport=httpx.ASGITransport(server), base_url="http://localhost")


async def abandonable(server):
    """Gives the request's task, and the event that makes its client leave."""
    leaving = asyncio.Event()

    async def receive():
        await leaving.wait()
        return {"type": "http.disconnect"}

    scope = {"type": "http", "method": "GET", "path": "/api/endless", "headers": []}
    request = server(scope | {"query_string": b""}, receive, lambda _: asyncio.sleep(0))
    return asyncio.create_task(request), leaving


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.01)


def test_a_request_has_a_deadline(app):
    response = asyncio.run(client_of(served(app, 0.2)).get("/api/endless"))
    assert (response.status_code, response.headers["retry-after"]) == (503, "5")
    assert "more than 0.2 s" in response.json()["detail"]


def test_reading_goes_on_beside_endless_work_which_stops_with_its_clients(app, monkeypatch):
    monkeypatch.setattr(admission, "OUSTED_SECONDS", 600)
    monkeypatch.setattr(admission, "MAX_WAITING", 18)

    async def visit():
        server = served(app)
        requests = [await abandonable(server) for _ in range(admission.FRESH + admission.SLOW)]
        await until(lambda: len(app.state.working) == len(requests))
        requests += [await abandonable(server) for _ in range(18)]
        assert (await client_of(server).get("/xref/a")).json() == "page"
        assert (await client_of(server).get("/api/quick")).status_code == 503
        for _, leaving in requests:
            leaving.set()
        await until(lambda: all(task.done() for task, _ in requests))
        assert (await client_of(server).get("/api/quick")).json() == "quick"

    asyncio.run(visit())
    assert not app.state.working


def test_slow_work_gives_way_to_a_request_that_waits(app, monkeypatch):
    monkeypatch.setattr(admission, "OUSTED_SECONDS", 0.05)

    async def visit():
        server = served(app)
        requests = [await abandonable(server) for _ in range(admission.FRESH + admission.SLOW)]
        await until(lambda: len(app.state.working) == len(requests))
        assert (await client_of(server).get("/api/quick")).json() == "quick"
        for task, leaving in requests:
            leaving.set()
            await task

    asyncio.run(visit())


def test_a_request_that_only_waits_has_its_deadline_too(app, monkeypatch):
    monkeypatch.setattr(admission, "FRESH", 0)
    response = asyncio.run(client_of(served(app, 0.1)).get("/api/quick"))
    assert (response.status_code, "busy" in response.json()["detail"]) == (503, True)


def test_work_that_outlasts_the_server_gets_a_503(app):
    async def visit():
        request = asyncio.create_task(client_of(served(app)).get("/api/endless"))
        await until(lambda: app.state.working)
        request.cancel()
        assert (await request).status_code == 503
        await until(lambda: not app.state.working)

    asyncio.run(visit())


def test_git_is_stopped_with_its_request(tmp_path, monkeypatch):
    (tmp_path / "git").write_text("#!/bin/sh\nexec sleep 600\n")
    (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    with deadline_in(0.1), pytest.raises(StoppedError):
        Git(tmp_path).run("blame")


def test_no_agent_can_keep_a_stream_open(examples):
    assert examples.get("/mcp", headers={"Accept": "text/event-stream"}).status_code == 405


def test_an_answer_with_too_many_lines_says_that_it_is_cut(examples, monkeypatch):
    monkeypatch.setattr(run, "MAX_LINES", 3)
    answer = get(examples, "/api/search", q="add lang:llvm", lines_per_file=0)
    assert answer["truncated"]
    assert answer["next"]
    assert sum(len(each["lines"]) for each in answer["files"]) <= 6
