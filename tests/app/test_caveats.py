"""What the facade cannot vouch for reaches the user of every front end."""

import asyncio
import inspect
import sys
from contextlib import suppress

import pytest
from fastapi.testclient import TestClient
from mcp import Client

from app import cli
from app.lsp import server as lsp
from app.main import create_app
from app.mcp.server import create_server
from app.queries.browser import Browser
from app.queries.workspace.catalog import Catalog
from app.settings import Settings
from app.values import caveats
from app.values.places import Location
from tests.checkouts import commit, git
from tests.editors.test_mcp import CALLS, FILES

SAID = "A <caveat> that no front end knows."
ROUTES = {
    "/api/search?q=counted": "/search?q=counted",
    "/api/references?path=p/a.ll&line=2&column=3": "/xref/p/a.ll",
    "/api/findings": "/findings",
    "/api/log?path=p/a.ll": "/history/p/a.ll",
    "/api/timeline?path=p/energy.log&function=energy": "/timeline/p/energy.log?function=energy",
    "/api/fate?path=p/energy.log&line=271": "/timeline/p/energy.log",
}


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    top = tmp_path_factory.mktemp("clones")
    (top / "whole").mkdir()
    commit(top / "whole", "Start", {"first.txt": "one\n"})
    commit(top / "whole", "Add everything", FILES)
    git(top, "clone", "-q", "--depth=1", f"file://{top}/whole", "shallow")
    return top / "shallow"


@pytest.fixture(scope="module")
def db(clone, index_of):
    return index_of(clone)


@pytest.fixture
def doubting(monkeypatch):
    """Every answer of the facade gets a caveat."""
    note, doubt = caveats.note_caveats, type("Doubt", (), {"caveats": [SAID]})
    monkeypatch.setattr(caveats, "note_caveats", lambda value: note(doubt))


def call(db, clone, tool, arguments):
    async def ask():
        async with Client(
            create_server(lambda: Browser(Catalog.open([db]), checkouts=[clone]))
        ) as client:
            return (await client.call_tool(tool, arguments)).content[0].text

    return asyncio.run(ask())


def test_each_member_of_the_facade_notes_the_caveats_of_all_its_answers(db):
    members = [e for e in vars(Browser.open([db])).values() if "facade" in type(e).__module__]
    methods = [
        method
        for each in members
        for name, method in inspect.getmembers(type(each), inspect.isfunction)
        if not name.startswith("_")
    ]
    assert len(methods) > 50
    assert [each for each in methods if each.__code__.co_filename != caveats.__file__] == []


@pytest.mark.usefixtures("doubting")
def test_no_front_end_loses_a_caveat(db, clone, monkeypatch, capsys):
    client = TestClient(create_app(Settings(db=[db], repository=[clone])), "http://localhost")
    told = {tool: call(db, clone, tool, given) for tool, (given, _) in CALLS.items()}
    for route, shown in ROUTES.items():
        told[route] = client.get(route).json()["caveats"]
        told[shown] = client.get(shown).text.replace("&lt;caveat&gt;", "<caveat>")
    told["header"] = client.get("/raw/p/a.ll").headers["LLXR-Caveats"]

    told["editor"] = []
    symbols = Browser.open([db]).symbols
    lsp._telling_caveats(symbols.references, told["editor"].append)(Location("p/a.ll", 2, 3))

    monkeypatch.setattr(sys, "argv", ["llxr", "search", "counted", "--db", str(db)])
    with suppress(SystemExit):
        cli.main()
    told["command"] = capsys.readouterr().err
    assert [front_end for front_end, answer in told.items() if SAID not in answer] == []


def test_an_agent_learns_of_a_shallow_clone_and_of_a_guess(db, clone, index_of):
    assert "shallow" in call(db, clone, "history", {"path": "p/a.ll"})
    assert "shallow" in call(db, clone, "history", {"path": "p/a.ll", "first": 2})
    dump = "; *** IR Dump After P on f ***\ndefine void @f() {{\n{}  ret void\n}}\n"
    twice = index_of({"a": dump.format("  fence acquire\n" * 2) + dump.format("  fence acquire\n")})
    assert "guess" in call(twice, clone, "timeline", {"path": "p/a", "line": 3})
