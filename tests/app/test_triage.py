import pytest
from fastapi.testclient import TestClient

from app.main import create_app
from app.settings import Settings
from indexer.options.given import Options
from indexer.stages.pipeline import build_index
from tests.asking import get, page, places
from tests.trees import write_tree

APPENDING = "@g = appending global i8 0\n"
CALLS = "  call void @f(token none)\n" * 3
TREE = {
    "CMakeLists.txt": "find_package(LLVM 2 REQUIRED)",
    "many/a.ll": APPENDING + "@h = common global i8 1\n",
    "many/b.ll": APPENDING,
    "many/inner/old.ll": "@g = global i1 icmp eq (ptr @g, ptr null)\n",
    "calls/c.ll": f"declare void @f(token)\ndefine void @g() {{\n{CALLS}  ret void\n}}\n",
}


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(TREE)


def test_groups_by_folder_and_by_file_lead_to_their_rows(client):
    first = page(client, "/findings", by="folder").all(".group")[0]
    assert first.one("h3").words == "p/many/ 3 errors 3 findings"
    assert len(page(client, first.one(".more").attributes["href"]).all(".row")) == 3
    first = page(client, "/findings", by="file", path="p/many").all(".group")[0]
    assert [each.text for each in first.all("code")] == TREE["many/a.ll"].splitlines()


def test_a_wrong_declaration_is_one_row(client):
    assert get(client, "/api/findings", path="p/calls")["total"] == 4
    shown = page(client, "/findings", path="p/calls")
    assert [each.text for each in shown.all(".row")] == ["p/calls/c.ll:1"]
    assert shown.one(".calls").one("summary").text == "3 calls"


def test_a_fault_of_one_call_keeps_its_row(client_of):
    text = TREE["calls/c.ll"].replace("  ret", "  call void @f(token inreg nest none)\n  ret")
    assert "p/c.ll:6" in [e.text for e in page(client_of({"c.ll": text}), "/findings").all(".row")]


def test_skew_is_counted_apart_and_the_version_is_said_once(client):
    errors, skew = page(client, "/").all(".tally")[0].all("a")
    assert (errors.text, skew.text) == ("7 errors", "1 likely version skew")
    shown = page(client, skew.attributes["href"])
    assert [each.text for each in shown.all(".row")] == ["p/many/inner/old.ll:1"]
    assert "states LLVM 2" in shown.one(".mismatch").words
    assert get(client, "/api/findings", skew="false")["total"] == 7


def client_for(db):
    return TestClient(create_app(Settings(db=[db])), base_url="http://localhost")


def test_what_is_new_since_the_last_index(tmp_path):
    root, db = write_tree(tmp_path / "p", {"a.ll": APPENDING}), tmp_path / "p.db"
    build_index(root, db, Options())
    assert get(client_for(db), "/api/findings")["findings"][0]["new"] is None
    write_tree(root, {"a.ll": "@h = appending global i8 0\n" + APPENDING, "b.ll": APPENDING})
    build_index(root, db, Options())
    client = client_for(db)
    assert places(get(client, "/api/findings", new="true")["findings"]) == ["p/a.ll:1", "p/b.ll:1"]
    assert page(client, "/").one(".new").text == "2 new since the last index"
