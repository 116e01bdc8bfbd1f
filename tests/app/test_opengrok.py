from datetime import datetime
from importlib.metadata import version

import pytest
from fastapi.testclient import TestClient

from app.main import create_app
from app.settings import Settings
from tests.asking import get, page
from tests.checkouts import commit

SOURCE = "namespace n {\nbool less(int a) { return a < 1 && less(a); }\n}\n"


@pytest.fixture(scope="module")
def client(client_of):
    return client_of({"src/a.cpp": SOURCE, "src/b.txt": "less\n", "c.txt": "LESS\n"})


def search(client, **parameters):
    return get(client, "/api/v1/search", **parameters)


def test_a_hit_is_escaped_html_with_a_string_for_its_number(client):
    line = "bool <b>less</b>(int a) { return a &lt; 1 &amp;&amp; less(a); }"
    hits = {"/p/src/a.cpp": [{"line": line, "lineNumber": "2", "tag": "function"}]}
    assert search(client, **{"def": "less"})["results"] == hits
    assert search(client, defs="less", projects="p,p", type="cxx")["results"] == hits


def test_counts_and_offsets_are_of_files(client):
    answer = search(client, full="Less", maxresults=1, start=1)
    assert (answer["resultCount"], answer["startDocument"], answer["endDocument"]) == (3, 1, 1)
    assert list(answer["results"]) == list(search(client, full="less")["results"])[1:2]


def test_a_file_with_no_line_to_show_has_one_hit(client):
    hits = {"/p/c.txt": [{"line": "...", "lineNumber": "", "tag": None}]}
    assert search(client, path="//p/c.txt")["results"] == hits


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("projects=p", "empty"),
        ("full=less~", "fuzzy"),
        ('full="a b"~2', "proximity"),
        ("hist=a", "hist"),
    ],
)
def test_what_is_not_supported_gets_a_message(client, query, cause):
    response = client.get(f"/api/v1/search?{query}")
    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_files_and_folders(client):
    assert client.get("/api/v1/file/content?path=p//src/a.cpp").text == SOURCE
    assert get(client, "/api/v1/file/defs", path="/p/src/a.cpp")[1] == {
        "type": "function",
        "signature": "bool less(int a)",
        "text": SOURCE.split("\n")[1],
        "symbol": "less",
        "line": 2,
        "lineStart": 5,
        "lineEnd": 9,
        "namespace": "n",
    }
    entries = get(client, "/api/v1/list", path="/p/")
    assert [
        (each["path"], each["isDirectory"], each["numLines"], each["size"]) for each in entries
    ] == [
        ("/p/src", True, 4, None),
        ("/p/c.txt", False, 1, 5),
    ]
    assert [each["path"] for each in get(client, "/api/v1/list", path="/")] == ["/p"]


def test_suggestions_projects_and_the_system(client):
    answer = get(client, "/api/v1/suggest?field=defs&caret=4&defs=x%20lexx&projects[]=p")
    assert answer["suggestions"][0] == {"phrase": "less", "projects": ["p"], "score": 1}
    assert get(client, "/api/v1/projects") == get(client, "/api/v1/projects/indexed") == ["p"]
    assert client.get("/api/v1/system/ping").status_code == 200
    assert datetime.fromisoformat(get(client, "/api/v1/system/indextime")).tzinfo


def test_what_a_client_asks_before_it_searches(client):
    assert get(client, "/api/v1/projects/p/files") == ["/p/c.txt", "/p/src/a.cpp", "/p/src/b.txt"]
    for empty in "groups", "messages", "projects/p/repositories", "projects/p/repositories/type":
        assert get(client, f"/api/v1/{empty}") == []
    for unknown in "projects/q/files", "projects/q/repositories", "file/genre?path=/p/d.txt":
        assert client.get(f"/api/v1/{unknown}").status_code == 404
    assert client.get("/api/v1/system/version").text.split()[0] == version("llxr")
    config = get(client, "/api/v1/suggest/config")
    assert config["enabled"]
    for field in config["allowedFields"]:
        assert get(client, "/api/v1/suggest", field=field, **{field: "le"})["identifier"] == "le"


def test_a_checkout_is_a_repository(index_of, tmp_path):
    commit(tmp_path / "p", "Add a file", {"a.txt": "a\n"})
    settings = Settings(db=[index_of(tmp_path / "p")], repository=[tmp_path / "p"])
    client = TestClient(create_app(settings), base_url="http://localhost")
    assert get(client, "/api/v1/projects/p/repositories") == ["/p"]
    assert get(client, "/api/v1/projects/p/repositories/type") == ["git"]


def test_genres(client_of):
    files = {"a.txt": "a\n", "empty": "", "a.png": b"\x89PNG\0\0", "a.o": b"\x7fELF\0\0"}
    client = client_of(files)
    genres = [client.get(f"/api/v1/file/genre?path=/p/{name}").text for name in files]
    assert genres == ["PLAIN", "PLAIN", "IMAGE", "DATA"]


def test_bookmarked_pages(client):
    shown = page(client, "/search?project=p&full=less&defs=&refs=&path=src&hist=&type=&n=1&start=1")
    assert [each.words for each in shown.all(".file")] == ["p/src/b.txt"]
    assert len(page(client, "/more/p/src/a.cpp?full=namespace").one(".rows").all("li")) == 1
    download = client.get("/download/p/c.txt")
    assert (download.text, download.headers["content-disposition"][:10]) == ("LESS\n", "attachment")
