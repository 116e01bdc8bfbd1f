"""What the server says of an index that is being made or followed."""

import html
import re
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient

from app.main import create_app
from app.queries.workspace import previews
from app.routes.pending import HEADER
from app.settings import Settings
from bench.editor.client import editing
from indexer.errors import UserError
from indexer.model.stages import Activity, Stage
from indexer.stages.text_indexer import TextIndexer
from indexer.store.holding import HeldIndex
from indexer.store.open import open_index
from indexer.store.working_files import locking
from indexer.tree.git import Git
from tests.checkouts import commit
from tests.indexer.test_stages import killed_runs, run
from tests.processes import llxr
from tests.trees import write_tree

DUMP = "define i8 @g(i8 %a) {{\n  %x = {} i8 %a, %a\n  ret i8 %x\n}}\n"
TREE = {
    "README.md": "# Boxes\n```llvm\n@g = global i8 0\n```\n",
    "a.h": "struct Box { int size(); };\nint helper();\n",
    "b.cpp": '#include "a.h"\nint own() { return 1; }\nint f(Box b) { return b.size() + own(); }\n',
    "m.td": "class C { int n = 1; }\ndef R : C;\n",
    "z/bad.ll": "define i8 @size() {\n  ret i32 0\n}\n",
    "z/ok.ll": "; RUN: opt -passes=gvn %s\n" + DUMP.format("add"),
    "z/run.log": "".join(
        f"; *** IR Dump After {name}Pass on g ***\n{DUMP.format(name.lower())}"
        for name in ("Add", "Mul")
    ),
}
SIZE, OWN = "path=p/a.h&line=1&column=18", "path=p/b.cpp&line=3&column=34"
QUERIES = "size", "defs:size", "refs:own", "size+role:call", "finding:error", 'shape:"add+X,+X"'
ASKED = {
    "status": [""],
    "symbols": ["q=siz"],
    "symbol": [SIZE, OWN, "path=p/z/ok.ll&line=3&column=4"],
    "definitions": [OWN, "path=p/b.cpp&line=3&column=25"],
    "references": [SIZE, OWN],
    "related": [SIZE, "path=p/z/bad.ll&line=2&column=3"],
    "fields": ["path=p/m.td&line=2&column=5"],
    "search": [f"q={each}" for each in QUERIES],
    "totals": [f"q={each}" for each in QUERIES],
    "lines": ["path=p/b.cpp&q=size", "path=p/z/bad.ll&q=finding:error"],
    "findings": ["", "path=p/z"],
    "blame": ["path=p/z/ok.ll"],
    "log": ["path=p"],
    "timeline": ["path=p/z/run.log&function=g"],
    "fate": ["path=p/z/run.log&line=3"],
    "v1/history": ["path=p/a.h"],
    "v1/annotation": ["path=p/a.h"],
    "v1/search": ["full=size", "def=size"],
    "v1/projects": [""],
    "v1/projects/indexed": [""],
    "v1/projects/p/files": [""],
    "v1/projects/p/repositories": [""],
    "v1/projects/p/repositories/type": [""],
    "v1/file/genre": ["path=p/z/ok.ll"],
    "v1/file/content": ["path=p/z/ok.ll"],
    "v1/file/defs": ["path=p/b.cpp"],
    "v1/list": ["path=p", "path=p/z"],
    "v1/suggest": ["field=defs&defs=si", "field=path&path=ok"],
    "v1/system/indextime": [""],
}
URLS = [f"/api/{route}?{each}" for route, some in ASKED.items() for each in some]
PAGES = [
    *("/", "/findings", "/checks", "/help", "/timeline/p/z/run.log", "/graph/p/z/ok.ll?line=2"),
    *(f"/xref/p/{path}" for path in TREE),
    *(f"/fragment/chunk/p/{path}?first=1" for path in TREE),
    *(f"/search?q={each}" for each in QUERIES),
    "/fragment/card/p/b.cpp?line=3&column=34",
    "/fragment/card/p/z/ok.ll?line=3&column=8",
    "/graph/p/z/bad.ll?line=1",
    "/fragment/suggestions?q=si",
    "/diff/p/z/ok.ll?with=bad.ll",
]


def client_for(db, **settings):
    app = create_app(Settings(db=[db], wait=True, **settings))
    return TestClient(app, base_url="http://localhost")


@pytest.fixture
def root(tmp_path):
    return write_tree(tmp_path / "p", TREE)


@pytest.fixture
def stopped(root, tmp_path, monkeypatch):
    """Gives the index, made up to the first batch after which a condition holds."""

    def index_until(condition):
        db = tmp_path / "p.db"
        next(_ for _ in killed_runs(root, db, monkeypatch) if condition(open_index(db)))
        return db

    return index_until


def has_text(index):
    return Stage.TEXT not in index.pending


@contextmanager
def at_work(db, activity):
    with locking(db.resolve(), follows=True) as holder:
        holder.tell(activity)
        yield


def test_every_route_of_the_api_describes_pending_and_is_asked_here(examples):
    schema = examples.get("/openapi.json").json()
    paths = {k: v for k, v in schema["paths"].items() if k.startswith("/api/")}
    for needs_no_index in "system/ping", "system/version", "suggest/config", "groups", "messages":
        del paths[f"/api/v1/{needs_no_index}"]
    routes = {path.replace("{project}", "p") for path in paths if "get" in paths[path]}
    assert routes == {f"/api/{each}" for each in ASKED}
    for path, methods in paths.items():
        answers = [e["responses"].get(code) for e in methods.values() for code in ("200", "201")]
        for answer in filter(None, answers):
            if path.startswith("/api/v1/"):
                assert HEADER in answer["headers"], path
            else:
                name = answer["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
                assert "pending" in schema["components"]["schemas"][name]["required"], path


def content_of(response):
    assert response.status_code == 200, response.url
    if "json" not in response.headers["content-type"]:
        return response.text
    content = response.json()
    if isinstance(content, dict):
        content.pop("time", None)
        if "/v1/" not in response.url.path:
            assert response.url.path == "/api/status" or (
                ", ".join(content["pending"]) == response.headers[HEADER]
            )
    return content


def without_progress(page):
    page = re.sub(r'<aside id="progress".*?</aside>', "", page, flags=re.DOTALL)
    return re.sub(r'data-generation="\w*"', "", page)


def crawl(client):
    """Asks for the pages, and for the symbols and definitions that they link to.

    Gives the text of those that claim to be final.
    """
    urls, final = list(PAGES), {}
    for url in urls:
        response = client.get(url)
        assert response.status_code in (200, 503), url
        assert ("Retry-After" in response.headers) == (response.status_code == 503)
        is_local_symbol = re.match(r"/symbol/\w+-", url)  # Its own file has all its uses.
        if "symbols" in response.headers[HEADER] and not is_local_symbol:
            assert 'tag warning">unreferenced' not in response.text, url
        if response.status_code == 200 and not response.headers[HEADER]:
            final[url] = without_progress(response.text)
        if url.startswith("/xref/"):
            links = re.findall(r'href="(/(?:symbol|goto|definitions)/[^"]*)"', response.text)
            urls += list(dict.fromkeys(map(html.unescape, links)))[:3]
    return final


@pytest.mark.slow
def test_at_each_batch_an_answer_is_pending_or_final_and_no_page_fails(root, tmp_path, monkeypatch):
    commit(root, "one", {})
    db, final_early, early_pages, waited = tmp_path / "p.db", [], [], set()
    client = client_for(db, repository=[root])
    for _ in killed_runs(root, db, monkeypatch):
        for url in URLS:
            response = client.get(url)
            if response.status_code == 503:
                assert response.headers["Retry-After"]
                waited.add(url)
            elif (content := content_of(response)) is not None and not response.headers[HEADER]:
                final_early.append((url, content))
        early_pages += crawl(client).items()
    pages = {url: without_progress(client.get(url).text) for url in dict(early_pages)}
    assert "/xref/p/b.cpp" in pages
    assert {url for url, early in early_pages if early != pages[url]} == set()
    final = {url: client.get(url) for url in URLS}
    assert {each.headers[HEADER] for each in final.values()} == {""}
    assert [url for url, content in final_early if content != content_of(final[url])] == []
    assert {"/api/totals?q=size", "/api/symbols?q=siz"} <= {url for url, _ in final_early}
    assert "/api/v1/list?path=p/z" in waited


def test_the_status_is_told_before_there_is_an_index(tmp_path):
    client = client_for(tmp_path / "p.db")
    status = client.get("/api/status").json()
    assert (status["projects"], status["pending"]) == ([], list(Stage))
    assert client.get("/fragment/progress").status_code == 200
    page = client.get("/")
    assert (page.status_code, 'id="waiting"' in page.text) == (503, True)


def test_the_status_and_every_page_tell_the_task_or_how_to_go_on(stopped):
    client = client_for(db := stopped(has_text))
    assert "No indexer is at work" in client.get("/help").text
    pending = open_index(db).pending
    with at_work(db, Activity(pending, "Linking", 0.25)):
        assert client.get("/api/status").json()["projects"] == [
            {
                "name": "p",
                "pending": [*pending],
                "complete": False,
                "task": "Linking",
                "share": 0.25,
            }
        ]
        for url in "/", "/xref/p/a.h", "/findings", "/xref/p/none", "/checks":
            assert "Linking · 25%" in client.get(url).text


def test_only_what_no_stage_can_bring_is_a_404(stopped):
    client = client_for(stopped(has_text))
    assert client.get("/api/symbol?path=p/none&line=1&column=1").status_code == 404
    assert client.get("/api/symbol?id=0123456789abcdef").status_code == 503


def test_no_page_says_a_plain_none_and_nothing_is_valid_or_unreferenced(stopped, tmp_path):
    client = client_for(stopped(has_text), pastes=tmp_path / "pastes")
    for url in "/search?q=defs:size", "/findings":
        assert 'class="so-far"' in client.get(url).text
    assert 'class="so-far"' not in client.get("/search?q=nowhere").text
    (helper,) = client.get("/api/symbol?path=p/a.h&line=2&column=5").json()["symbols"]
    assert not helper["unreferenced"]
    assert " unused" not in client.get("/fragment/chunk/p/a.h?first=1").text
    page = client.get("/xref/p/z/bad.ll").text
    assert ("not verified yet" in page, "Optimize" in page) == (True, False)
    assert client.post("/optimize/p/z/bad.ll?level=1").status_code == 503


def test_a_file_that_is_opened_early_has_its_own_names_from_one_reading(stopped, monkeypatch):
    client, read, paths = client_for(stopped(has_text)), TextIndexer.read, []
    monkeypatch.setattr(TextIndexer, "read", lambda *given: paths.append(given[1]) or read(*given))
    assert "links to come" in client.get("/xref/p/b.cpp").text
    assert client.get(f"/api/definitions?{OWN}").json()["definitions"] == [
        {"path": "p/b.cpp", "line": 2, "column": 5}
    ]
    (own,) = client.get(f"/api/symbol?{OWN}").json()["symbols"]
    assert client.get(f"/api/references?id={own['id']}").json()["total"] == 1
    client.get("/raw/p/a.h")
    assert paths == ["b.cpp"]


@pytest.mark.parametrize("cause", ["size", "failure"])
def test_a_file_that_cannot_be_read_on_the_spot_gets_plain_colour(stopped, monkeypatch, cause):
    def fail(*_):
        raise UserError("it has crashed")

    client = client_for(stopped(has_text))
    if cause == "size":
        monkeypatch.setattr(previews, "MAX_BYTES", 0)
    else:
        monkeypatch.setattr(TextIndexer, "read", fail)
    chunk = client.get("/fragment/chunk/p/b.cpp?first=1").text
    assert ('class="k"' in chunk, "/symbol/" in chunk) == (True, False)
    crawl(client)


def test_all_is_pending_until_an_update_shows(root, tmp_path, monkeypatch):
    run(root, db := tmp_path / "p.db")
    client, seen, saved = client_for(db), [], HeldIndex._read_again
    tag = client.get("/api/v1/projects").headers["ETag"]

    def ask_after_saving(held):
        saved(held)
        answer = client.get("/api/totals?q=added").json()
        cached = client.get("/api/v1/projects", headers={"If-None-Match": tag})
        seen.append((answer["files"], answer["pending"], cached.status_code))

    monkeypatch.setattr(HeldIndex, "_read_again", ask_after_saving)
    run(write_tree(root, {"z/new.ll": "@added = global i8 0\n"}), db)
    assert seen[0] == (0, ["text"], 200)
    assert all(files or pending for files, pending, _ in seen)
    assert client.get("/api/totals?q=added").json()["pending"] == []


def test_one_project_does_not_hold_up_another(stopped, index_of):
    app = create_app(Settings(db=[stopped(has_text), index_of({"a.c": "int a;\n"}, name="done")]))
    client = TestClient(app, base_url="http://localhost")
    assert client.get("/api/findings?path=done").json()["pending"] == []
    assert client.get("/api/findings").json()["pending"] == ["findings"]


def test_the_search_command_does_not_pass_pending_off_as_none(stopped):
    db = stopped(has_text)
    early, absent = (llxr("search", query, "--db", db) for query in ("defs:size", "nowhere"))
    assert (early.returncode, "pending: symbols" in early.stderr) == (2, True)
    assert (absent.returncode, absent.stderr) == (1, "")


def test_agents_are_told(stopped):
    client = client_for(stopped(has_text))
    for name, arguments in ("search", {"q": "defs:size"}), ("definition", {"name": "size"}):
        call = {"name": name, "arguments": arguments}
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
        answer = client.post("/mcp", json=message, headers={"Accept": "application/json"})
        assert "pending: symbols" in answer.json()["result"]["content"][0]["text"]


def test_editors_get_no_plain_none(stopped, root):
    with editing(root, "--db", stopped(has_text)) as editor:
        asked = {"textDocument": {"uri": (root / "b.cpp").as_uri()}}
        asked["position"] = {"line": 2, "character": 24}
        answer = editor.answer_to(editor.send("textDocument/definition", asked))
    assert "pending: symbols" in answer["error"]["message"]


def definition_of_nothing(editor, file):
    editor.write(file, "define void @f() {\n  ret void\n}\n")
    asked = {"textDocument": {"uri": file.as_uri()}, "position": {"line": 1, "character": 0}}
    answer = editor.answer_to(editor.send("textDocument/definition", asked))
    shown = (each for each in editor.heard if each.get("method") == "window/showMessage")
    return answer["result"], [each["params"]["message"] for each in shown]


def test_an_editor_without_an_index_awaits_none(root):
    with editing(root) as editor:
        assert definition_of_nothing(editor, root / "new.ll") == ([], [])


def test_during_an_update_what_is_missing_is_missing_with_a_warning(root, tmp_path):
    run(root, db := tmp_path / "p.db")
    client = client_for(db)
    with at_work(db, Activity()):
        answer = client.get("/api/symbol?path=p/none&line=1&column=1")
        assert (answer.status_code, answer.headers[HEADER]) == (404, "text")
        assert answer.json()["pending"] == ["text"]
        page = client.get("/xref/p/none")
        assert (page.status_code, "update of the index is under way" in page.text) == (404, True)
        search = llxr("search", "nowhere", "--db", db)
        assert (search.returncode, "pending: text" in search.stderr) == (1, True)
        with editing(root, "--db", db) as editor:
            found, (warning,) = definition_of_nothing(editor, root / "new.ll")
        assert (found, "pending: text" in warning) == ([], True)
    assert "under way" not in client.get("/xref/p/none").text


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_want_of_history_is_never_a_503(root, stopped, tmp_path, is_committed):
    if is_committed:
        commit(root, "one", {})
    commit(other := write_tree(tmp_path / "other", {"x": "x"}), "other", {})
    answer = client_for(stopped(has_text), repository=[other]).get("/xref/p/a.h?r=HEAD")
    assert (answer.status_code, answer.headers[HEADER]) == (404, "")


def test_a_paste_that_is_linked_waits_for_the_symbols(stopped, root, tmp_path):
    client = client_for(db := stopped(has_text), pastes=tmp_path / "pastes")
    for name in "b.cpp", "m.td":
        answer = client.post(f"/api/pastes?name={name}", content=TREE[name])
        assert (answer.status_code, answer.headers["Retry-After"]) == (503, "5")
    assert client.post("/api/pastes", content=TREE["z/ok.ll"]).status_code == 201
    run(root, db)
    path = client.post("/api/pastes?name=b.cpp", content=TREE["b.cpp"]).json()["path"]
    (size,) = client.get(f"/api/symbol?path={path}&line=3&column=25").json()["symbols"]
    assert size["qualified_name"] == "Box::size"


def test_an_agents_check_needs_no_index(tmp_path):
    call = {"name": "check", "arguments": {"text": "@g = global i8 0\n"}}
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    client = client_for(tmp_path / "p.db")
    answer = client.post("/mcp", json=message, headers={"Accept": "application/json"})
    assert answer.json()["result"]["content"][0]["text"].endswith("the module is valid")


def test_what_git_has_said_outlasts_an_update(root, tmp_path, monkeypatch):
    commit(root, "one", {})
    run(root, db := tmp_path / "p.db")
    client, urls = client_for(db, repository=[root]), ["/api/blame?path=p/a.h", "/api/log?path=p"]
    before = [content_of(client.get(url)) for url in urls]
    run(write_tree(root, {"new.txt": "added\n"}), db)
    commands, run_git = set(), Git.run
    monkeypatch.setattr(Git, "run", lambda *given: commands.add(given[1]) or run_git(*given))
    assert client.get("/raw/p/new.txt").text == "added\n"
    assert [content_of(client.get(url)) for url in urls] == before
    assert not commands & {"blame", "log", "rev-parse"}


def test_a_page_says_when_the_working_file_differs(root, tmp_path):
    commit(root, "one", {})
    run(root, db := tmp_path / "p.db")
    client = client_for(db, repository=[root])

    def differing():
        pages = {path: client.get(f"/xref/p/{path}").text for path in TREE}
        assert not any("Secret" in page for page in pages.values())
        return [path for path, page in pages.items() if "differs from the checkout" in page]

    assert differing() == []
    write_tree(root, {"a.h": TREE["a.h"].replace("helper", "Secret"), "b.cpp": TREE["b.cpp"]})
    (root / "m.td").unlink()
    assert differing() == ["a.h", "m.td"]
    (root / "z").symlink_to((root / "z").rename(tmp_path / "outside"))
    assert differing() == ["a.h", "m.td", "z/bad.ll", "z/ok.ll", "z/run.log"]
