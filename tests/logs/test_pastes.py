"""Pastes, Optimize, and serving one file."""

import errno
import lzma
import os
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient

from app.main import create_app
from app.queries.workspace.pastes import _file_name
from app.rendering.urls import Urls
from app.settings import Settings
from tests.app.test_uses import LLVM
from tests.asking import get, page, places, position
from tests.processes import serving
from tests.trees import ROOT

BROKEN = "declare i8 @llvm.ctpop.i8(i8)\n@unheard = appending global i8 0\n"
VALID = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, 4\n  ret i32 %y\n}\n"


@pytest.fixture(scope="module")
def db(index_of):
    files = {
        "valid.ll": VALID,
        "broken.ll": "@g = appending global i8 0\n",
        "include/llvm/Ring.h": "namespace llvm {\nstruct Ring { int radius() { return 1; } };\n}\n",
        "include/llvm/Round.td": "class Round<int radius>;\n",
    }
    return index_of(LLVM | files)


@pytest.fixture
def serve(db, tmp_path):
    def client(**settings):
        app = create_app(Settings(db=[db], **{"pastes": tmp_path} | settings))
        return TestClient(app, base_url="http://localhost")

    return client


def paste(client, content, **more):
    return client.post("/api/pastes", content=content, **more)


def stored(folder):
    return [each for each in folder.iterdir() if each.name != ".lock"]


def test_a_paste_is_like_a_file_outlasts_the_server_and_can_be_deleted(serve, tmp_path):
    made = paste(serve(), BROKEN, params={"name": "../<b>.ll"})
    client, path = serve(), made.json()["path"]
    assert (made.status_code, path.split("/")[1:]) == (201, ["<b>.ll"])
    assert page(client, made.json()["url"]).one(".listing").all(".finding")
    (finding,) = get(client, "/api/findings", path=path)["findings"]
    assert places(finding["checks"]) == ["p/lib/IR/Verifier.cpp:1"]
    related = get(client, "/api/related", path=path, line=1, column=12)["related"]
    assert "p/include/llvm/IR/Base.td:2" in places(related)
    (symbol,) = get(client, "/api/symbol", path=path, line=2, column=1)["symbols"]
    assert "@unheard" in page(client, f"/symbol/{symbol['id']}").words

    assert get(client, "/api/search", q="unheard")["files"] == []
    assert "paste-" not in client.get("/").text + client.get("/findings").text
    assert get(client, "/api/search", q=f'unheard path:"{path}"')["files"]
    assert all(each.name.startswith(".") for each in stored(tmp_path))
    assert get(client, "/api/search", q=f"unheard project:{path.split('/')[0]}")["files"]

    assert client.delete("/api/pastes", params={"path": path}).status_code == 204
    assert (client.get(made.json()["url"]).status_code, stored(tmp_path)) == (404, [])


def test_optimize_opens_the_timeline_of_a_valid_module(serve):
    client = serve()
    assert page(client, "/xref/p/valid.ll").all(".optimize")
    assert not page(client, "/xref/p/broken.ll").all(".optimize")
    assert client.post("/optimize/p/broken.ll?level=2").status_code == 400
    assert client.post("/optimize/p/valid.ll?level=-debug").status_code == 422
    shown = client.post("/optimize/p/valid.ll?level=2")
    assert "/timeline/paste-" in shown.url.path
    assert "InstCombinePass" in page(client, shown.url.path).one("#steps").text
    assert "shl i32" in client.get(shown.url.path.replace("/timeline/", "/raw/")).text


@pytest.mark.slow
def test_a_paste_lists_its_logs_and_they_are_deleted_with_it(serve, tmp_path):
    client = serve()
    made = paste(client, VALID, params={"name": "<b>.ll"}).json()

    def optimize(path, level):
        return client.post(f"/optimize/{path}?level={level}", follow_redirects=False)

    def listed():
        return [a.attributes["href"] for a in page(serve(), made["url"]).one(".pasted").all("a")]

    first, second = (optimize(made["path"], level).headers["location"] for level in (1, 2))
    unrelated = optimize("p/valid.ll", 1).headers["location"]
    assert listed() == [first, second]
    assert made["path"].split("/")[0] not in client.get(first.replace("timeline", "xref")).text
    client.delete("/api/pastes", params={"path": first.removeprefix("/timeline/")})
    assert listed() == [second]
    client.delete("/api/pastes", params={"path": made["path"]})
    assert [client.get(url).status_code for url in (second, unrelated)] == [404, 200]
    assert len(stored(tmp_path)) == 1


@pytest.mark.parametrize("is_old", [False, True])
def test_a_paste_from_before_the_notes_does_not_promise_to_delete_its_logs(serve, tmp_path, is_old):
    path = paste(serve(), VALID).json()["path"]
    if is_old:
        (file,) = stored(tmp_path)
        file.write_bytes(lzma.decompress((ROOT / "tests/formats/2.db.xz").read_bytes()))
        with closing(sqlite3.connect(file)) as index, index:
            index.execute("DELETE FROM properties WHERE name = 'options'")
            index.execute("UPDATE properties SET value = ? WHERE name = 'project'", [file.name[1:]])
            (name,) = index.execute("SELECT path FROM files WHERE path LIKE '%.ll'").fetchone()
        path = f"{file.name[1:]}/{name}"
    form = page(serve(), f"/xref/{path}").one(".pasted")
    for text in form.text, form.attributes["data-question"]:
        assert ("earlier LLXR" in text) == is_old


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (VALID, "paste.ll"),
        ("  %y = mul i32 %x, 4 ; as in f();\n  ret i32 %y\n", "paste.ll"),
        ("; return x;\nret void\n", "paste.ll"),
        ("It crashes:\n```\nint x;\n```\n", "paste.md"),
        ('#include "llvm/IR/Use.h"\n', "paste.cpp"),
        ("static bool isDead(Value *V) {\n  return V->use_empty(); // No user.\n}\n", "paste.cpp"),
        ("if (!I)\r\n  continue;\r\n", "paste.cpp"),
        ("class Pass : public Base {\n  int defaults;\n};\n", "paste.cpp"),
        ("def : Pat<(ctpop GPR:$x), (POP GPR:$x)>;\n", "paste.td"),
        ("class Op<string asm> : Instruction {\n  let Size = 4;\n}\n", "paste.td"),
    ],
)
def test_text_without_a_name_is_recognized(text, name):
    assert _file_name("", text.encode()) == name


@pytest.mark.parametrize(
    ("text", "word", "home"),
    [
        ("int width(Ring *R);\n", "Ring", "p/include/llvm/Ring.h:2"),
        ("using namespace llvm;\nint w = Ring().radius();\n", "radius", "p/include/llvm/Ring.h:2"),
        ("void f(llvm::Ring R) { R.radius(); }\n", "radius", "p/include/llvm/Ring.h:2"),
        ("def Added : Round<4>;\n", "Round", "p/include/llvm/Round.td:1"),
    ],
)
def test_a_pasted_excerpt_leads_into_the_projects(serve, text, word, home):
    client, before = serve(), text[: text.index(word)].split("\n")
    path = paste(client, text).json()["path"]
    found = get(client, "/api/definitions", path=path, line=len(before), column=len(before[-1]) + 1)
    assert places(found["definitions"]) == [home]


@pytest.mark.parametrize("piece", [VALID.replace("@f", "@f#"), "int f#(int x) { return x; }\n"])
def test_a_paste_of_1_kb_takes_under_100_kb(serve, tmp_path, piece):
    text = "".join(piece.replace("#", str(n)) for n in range(1000 // len(piece) + 1))
    assert paste(serve(), text).status_code == 201
    assert sum(each.stat().st_size for each in stored(tmp_path)) < 100_000


def test_a_paste_that_gets_a_500_is_not_kept(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(Urls, "xref", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        paste(serve(), VALID)
    assert stored(tmp_path) == []


def test_a_start_clears_what_a_killed_server_was_writing(serve, tmp_path):
    (tmp_path / ".abc.unfinished").write_text(VALID)
    serve()
    assert stored(tmp_path) == []


def test_no_answer_names_a_folder_of_the_server_and_no_log_a_link(db, tmp_path):
    folder, name = tmp_path / "pastes", "paste-" + "0123456789abcdef" * 2
    folder.mkdir()
    (folder / f".{name}").write_bytes(db.read_bytes()[:1000])
    with (
        (tmp_path / "log").open("w") as log,
        serving("--db", db, "--pastes", folder, stderr=log) as address,
    ):
        for route in (f"/xref/{name}/a.ll", f"/api/findings?path={name}"):
            answer = httpx.get(address + route, timeout=60)
            assert (answer.status_code, str(folder) in answer.text) == (503, False)
    logged = (tmp_path / "log").read_text()
    assert name not in logged
    assert "GET /xref/paste-012345.../a.ll" in logged
    assert ".paste-012345... is damaged" in logged


@pytest.mark.parametrize("word", ["false", "False", "0", "no", "off"])
def test_a_word_for_off_is_no_folder(monkeypatch, word):
    monkeypatch.setenv("LLXR_PASTES", word)
    assert Settings().pastes is None
    assert Settings(pastes=Path(word)).pastes is None


def test_who_may_write(serve, tmp_path):
    assert paste(serve(pastes=None), VALID).status_code == 404
    assert paste(serve(token="secret"), VALID).status_code == 401
    for headers in ({"Origin": "https://example.org"}, {"Sec-Fetch-Site": "same-site"}):
        assert paste(serve(), VALID, headers=headers).status_code == 403
        assert serve().post("/optimize/p/valid.ll?level=1", headers=headers).status_code == 403
    assert stored(tmp_path) == []
    assert paste(serve(), VALID, headers={"Origin": "http://localhost"}).status_code == 201


def test_what_is_past_a_limit_is_refused_and_leaves_nothing(serve, tmp_path, monkeypatch):
    client = serve(paste_megabytes=1, paste_folder_megabytes=1)
    assert paste(client, " \n").status_code == 400
    assert paste(client, b";" * (2**20 + 1)).status_code == 413
    assert paste(client, iter([b";" * 2**20, b";"])).status_code == 413
    assert paste(client, os.urandom(2**20)).status_code == 507

    def fill(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill)
    assert "disk is full" in paste(client, VALID).json()["detail"]
    assert stored(tmp_path) == []


def test_a_paste_that_is_cut_off_leaves_nothing(db, tmp_path):
    with serving("--db", db, "--pastes", tmp_path) as address:
        url = httpx.URL(address)
        with socket.create_connection((url.host, url.port)) as connection:
            head = "POST /api/pastes HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\n"
            connection.sendall((head + VALID).encode())
        assert httpx.post(f"{address}/api/pastes", content=VALID, timeout=60).status_code == 201
    assert len(stored(tmp_path)) == 1  # The server has ended, so all its work is done.


@pytest.mark.parametrize(
    ("limit", "value", "route", "status", "said"),
    [
        ("app.routes.paste_queue.MAX_WAITING", 0, "/api/pastes", 429, "too many"),
        ("indexer.pastes.pasting.MEMORY_BYTES", 2**26, "/api/pastes", 400, "could not be indexed"),
        (
            "indexer.pastes.pasting.MAX_LOG_BYTES",
            999,
            "/optimize/p/valid.ll?level=2",
            400,
            "larger than",
        ),
    ],
)
def test_the_work_is_limited(serve, tmp_path, monkeypatch, limit, value, route, status, said):
    monkeypatch.setattr(limit, value)
    refused = serve().post(route, content=VALID)
    assert (refused.status_code, said in refused.text, stored(tmp_path)) == (status, True, [])


@pytest.mark.slow
def test_one_file_is_served_beside_an_index_that_it_leaves_alone(db, tmp_path):
    (tmp_path / "crash.ll").write_text(BROKEN)
    before = db.read_bytes()
    with serving("crash.ll", cwd=tmp_path) as address:
        assert httpx.get(f"{address}/raw/crash/crash.ll").text == BROKEN
    with serving("crash.ll", "--db", db, cwd=tmp_path) as address:
        assert httpx.get(f"{address}/api/findings?path=crash").json()["findings"][0]["checks"]
    assert (db.read_bytes(), os.listdir(tmp_path)) == (before, ["crash.ll"])


@pytest.mark.parametrize("includes", ["", "#include <vector>", '#include "mine.h"'])
def test_a_snippet_is_offered_the_definitions_that_it_does_not_include(serve, includes):
    client, text = serve(), f"{includes}\nint f(llvm::Ring r) {{ return r.radius(); }}\n"
    path = paste(client, text, params={"name": "a.cpp"}).json()["path"]
    for token in "Ring", "radius":
        (symbol,) = get(client, "/api/symbol", **position(client, path, token))["symbols"]
        assert places(symbol["definitions"]) == ["p/include/llvm/Ring.h:2"]
