"""A project that uses another."""

import httpx
import pytest
from fastapi.testclient import TestClient

from app.main import create_app
from app.settings import Settings
from indexer.errors import UserError
from indexer.options.given import Options
from indexer.stages.pipeline import build_index
from indexer.stages.used_projects import digests_of
from tests.asking import get, page, places, position
from tests.processes import InProcess, serving
from tests.trees import write_tree

HEADER = """
    #define DECLARE(name) int name;
    namespace llvm {
    struct Value { int getType(); virtual void dump(); };
    struct Instruction : Value {};
    }
    """
LLVM = {
    "include/llvm/IR/Value.h": HEADER,
    "include/llvm/IR/Base.td": "class Intrinsic;\ndef int_ctpop : Intrinsic;\n",
    "lib/IR/Verifier.cpp": """
        void Verifier::visit() { Check(a, "Only global arrays can have appending linkage!", &G); }
        int main() {}
        """,
    "lib/Passes/PassRegistry.def": 'FUNCTION_PASS("gvn", GVNPass())\n',
    "include/llvm/GVN.h": "class GVNPass {};\n",
}
OWN = {
    "a.cpp": """
        #include "llvm/IR/Value.h"
        namespace llvm { struct Value; }
        struct Unrelated { int getType(); };
        struct Mine : llvm::Instruction { void dump() override; };
        int f(llvm::Instruction &I) { return I.getType(); }
        DECLARE(made)
        int main() { return made + main(); }
        """,
    "a.td": 'include "llvm/IR/Base.td"\ndef int_own : Intrinsic;\n',
    "a.ll": "; RUN: opt -passes=gvn %s\ndeclare i8 @llvm.ctpop.i8(i8)\n"
    "@g = appending global i8 0\n",
}
GET_TYPE = {"path": "own/a.cpp", "line": 5, "column": 40}


def index(folder, name, files, *uses):
    options = Options(uses=[folder / f"{each}.db" for each in uses], executor=InProcess())
    return build_index(write_tree(folder / name, files), folder / f"{name}.db", options)


def client_for(folder, *names):
    app = create_app(Settings(db=[folder / f"{name}.db" for name in names]))
    return TestClient(app, base_url="http://localhost")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uses")
    index(folder, "llvm", LLVM)
    index(folder, "own", OWN, "llvm")
    return folder


@pytest.fixture(scope="module")
def client(folder):
    return client_for(folder, "llvm", "own")


@pytest.mark.parametrize(
    ("path", "line", "column", "defined"),
    [
        ("a.cpp", 1, 12, "llvm/include/llvm/IR/Value.h:1"),
        ("a.cpp", 2, 25, "llvm/include/llvm/IR/Value.h:3"),
        ("a.cpp", 4, 21, "llvm/include/llvm/IR/Value.h:4"),
        ("a.cpp", 6, 1, "llvm/include/llvm/IR/Value.h:1"),
        ("a.cpp", 7, 21, "own/a.cpp:6"),
        ("a.cpp", 7, 28, "own/a.cpp:7"),
        ("a.td", 2, 15, "llvm/include/llvm/IR/Base.td:1"),
    ],
)
def test_names_resolve_into_the_used_project(client, path, line, column, defined):
    found = get(client, "/api/definitions", path=f"own/{path}", line=line, column=column)
    assert places(found["definitions"]) == [defined]


def test_links_and_searches_cross_over(client):
    links = page(client, "/xref/own/a.cpp").one(".listing").all("a")
    hrefs = [each.attributes["href"] for each in links if each.text == "getType"]
    assert hrefs[-1] == "/xref/llvm/include/llvm/IR/Value.h#3"
    files = get(client, "/api/search", q="refs:Value::getType")["files"]
    assert "own/a.cpp" in [each["path"] for each in files]


def test_the_used_symbol_lists_what_is_downstream(client):
    (method,) = get(client, "/api/symbol", **GET_TYPE)["symbols"]
    assert places(get(client, "/api/references", id=method["id"])["references"]) == ["own/a.cpp:5"]
    assert "in own 1" in page(client, f"/symbol/{method['id']}").words
    at = {"path": "llvm/include/llvm/IR/Value.h", "line": 3, "column": 44}
    assert places(get(client, "/api/related", **at)["related"]) == ["own/a.cpp:4"]
    main = {"path": "llvm/lib/IR/Verifier.cpp", "line": 2, "column": 5}
    assert get(client, "/api/references", **main)["total"] == 0


@pytest.mark.parametrize(
    ("line", "column", "reached"),
    [
        (1, 20, "include/llvm/GVN.h:1"),
        (2, 12, "include/llvm/IR/Base.td:2"),
        (3, 1, "lib/IR/Verifier.cpp:1"),
    ],
)
def test_the_joins_cross_too(client, line, column, reached):
    related = get(client, "/api/related", path="own/a.ll", line=line, column=column)["related"]
    assert f"llvm/{reached}" in places(related)


def test_without_the_used_project_pages_say_so(folder):
    alone = client_for(folder, "own")
    assert "uses llvm, which is not served" in page(alone, "/xref/own/a.cpp").words
    assert get(alone, "/api/symbol", **GET_TYPE)["symbols"] == []
    assert get(alone, "/api/findings")["findings"][0]["checks"] == []


def test_a_member_of_an_unknown_type_gets_no_namesake(tmp_path):
    index(tmp_path, "own", OWN)
    assert get(client_for(tmp_path, "own"), "/api/symbol", **GET_TYPE)["symbols"] == []


def test_links_outlast_a_rebuild_and_only_what_changed_is_linked_again(tmp_path):
    index(tmp_path, "llvm", LLVM)
    index(tmp_path, "own", OWN | {"apart.c": "int apart;\n"}, "llvm")
    index(tmp_path, "llvm", {"include/llvm/IR/Value.h": "int first;\n" + HEADER})
    client = client_for(tmp_path, "llvm", "own")
    assert get(client, "/api/symbol", **GET_TYPE)["symbols"][0]["declarations"][0]["line"] == 5
    moved = HEADER.replace("int getType();", "").replace("Value {}", "Value { int getType(); }")
    index(tmp_path, "llvm", {"include/llvm/IR/Value.h": moved})
    assert index(tmp_path, "own", {}, "llvm").linked == 1
    (method,) = get(client, "/api/symbol", **GET_TYPE)["symbols"]
    assert method["qualified_name"] == "llvm::Instruction::getType"


def test_a_missing_index_is_an_error(tmp_path):
    with pytest.raises(UserError, match="there is none"):
        index(tmp_path, "own", OWN, "nothing")


@pytest.mark.parametrize(
    ("use", "is_offered"),
    [
        ("int f(llvm::Value *v) { return llvm::dyn_cast<Own>(v)->size(); }", True),
        ("int f(llvm::Expected<Own> e) { return e->size(); }", True),
        ("int f(llvm::SmallVector<Own> v) { return v.front().size(); }", True),
        ("int f(llvm::SmallVector<Own> v) { return v.size(); }", False),
        ("int f(llvm::Value *v) { return llvm::cast<llvm::User>(v)->size(); }", False),
        ("struct Mine : llvm::User {}; int f(Mine m) { return m.size(); }", False),
        ("struct Mine : llvm::User { int f() { return size(); } };", False),
    ],
)
def test_a_namesake_is_offered_only_where_a_type_of_the_tree_may_be_meant(
    client_of, use, is_offered
):
    client = client_of({"a.cpp": f"struct Own {{ int size(); }};\n{use}\n"})
    found = get(client, "/api/symbol", **position(client, "p/a.cpp", "size", 2))
    assert bool(found["symbols"]) == is_offered


def test_a_findings_check_follows_the_rebuilt_project(tmp_path):
    index(tmp_path, "llvm", LLVM)
    index(tmp_path, "own", OWN, "llvm")
    index(tmp_path, "llvm", {"lib/IR/Verifier.cpp": "int a;\n" + LLVM["lib/IR/Verifier.cpp"]})
    (finding,) = get(client_for(tmp_path, "llvm", "own"), "/api/findings")["findings"]
    assert places(finding["checks"]) == ["llvm/lib/IR/Verifier.cpp:3"]


def test_two_headers_that_trade_declarations_are_a_change():
    one, two = {"name": b"one"}, {"name": b"two"}
    assert digests_of([{"a.h": one, "b.h": two}]) != digests_of([{"a.h": two, "b.h": one}])


def test_references_in_an_unknown_project_are_an_error(client):
    assert client.get("/api/references", params=GET_TYPE | {"project": "no"}).status_code == 404


@pytest.mark.slow
def test_serving_a_source_keeps_what_it_uses(tmp_path):
    index(tmp_path, "llvm", LLVM)
    index(tmp_path, "own", OWN, "llvm")
    with serving(tmp_path / "own", "--db", tmp_path / "own.db", "--db", tmp_path / "llvm.db") as at:
        assert httpx.get(f"{at}/api/symbol", params=GET_TYPE).json()["symbols"]


def test_a_check_lists_what_triggers_it_downstream(client):
    check = "llvm/lib/IR/Verifier.cpp"
    at = {"path": check, "line": 1, "column": 40}
    related = get(client, "/api/related", **at, relation="triggered_by")["related"]
    assert places(related) == ["own/a.ll:3"]
    assert page(client, f"/xref/{check}").one(".triggered").words == "triggered by a.ll"
    assert "appending linkage" in page(client, "/findings", check=f"{check}:1").one(".group").words
    assert "appending linkage" not in page(client, "/checks").words


def test_each_filter_of_references_counts_under_the_other(tmp_path):
    index(tmp_path, "llvm", {"n.h": "int N;\nint f() { N = 1; N = 2; return N; }\n"})
    index(tmp_path, "own", {"a.cpp": '#include "n.h"\nint g() { return N + N; }\n'}, "llvm")
    client = client_for(tmp_path, "llvm", "own")
    id = get(client, "/api/symbols", q="N")["symbols"][0]["id"]

    def filters(**chosen):
        shown = page(client, f"/symbol/{id}", show="references", **chosen)
        return [each.words for each in shown.all(".facets")]

    assert filters(role="read", project="own") == ["all read 2", "in llvm 1 in own 2"]
    assert filters(role="write") == ["all read 3 write 2", "in llvm 2 in own 0"]
