"""Uses that spell no name of their symbol, as the API, the search and the page show them."""

import pytest

from tests.asking import get, page, position

PATH = "p/a.cpp"
TEXT = """\
#include <memory>
struct Pass {
  Pass();
  explicit Pass(int Level);
  Pass operator+(const Pass &) const;
  bool operator<(const Pass &) const;
};
template <class Derived> struct Visitor {
  void visitAdd(int);
  void visit() { static_cast<Derived *>(this)->visitAdd(1); }
};
struct Combiner : Visitor<Combiner> {
  void visitAdd(int) {}
  void idle() {}
};
int add(Pass A, int N) {
  Pass OnStack(1);
  auto *Raw = new Pass(2);
  auto Owned = std::make_unique<Pass>(3);
  Pass Plain;
  auto *Fresh = new Pass;
  A + Pass(4);
  N + N;
  return A < Plain;
}
"""


@pytest.fixture(scope="module")
def client(client_of):
    return client_of({"a.cpp": TEXT})


def lines_of_uses(client, token, line):
    found = get(client, "/api/references", **position(client, PATH, token, line))["references"]
    assert {each["role"] for each in found} == {"call"}
    return [each["line"] for each in found]


def test_each_way_to_construct_is_a_call_of_its_constructor(client):
    assert lines_of_uses(client, "Pass", 4) == [17, 18, 19, 22]
    assert lines_of_uses(client, "Pass", 3) == [20, 21]


def test_a_construction_still_uses_its_class(client):
    found = get(client, "/api/references", **position(client, PATH, "Pass", 2))["references"]
    assert {17, 18, 19, 20, 21, 22} <= {each["line"] for each in found}


def test_an_operator_is_a_call_only_where_it_is_overloaded(client):
    assert lines_of_uses(client, "operator", 5) == [22]
    assert get(client, "/api/symbol", **position(client, PATH, "+", 23))["symbols"] == []


@pytest.mark.parametrize(
    ("query", "lines"),
    [
        ("refs:Pass::Pass", [3, 4, 17, 18, 19, 20, 21, 22]),
        ("refs:operator+", [5, 22]),
        ("refs:Pass::operator<", [6, 24]),
    ],
)
def test_the_search_finds_them(client, query, lines):
    (file,) = get(client, "/api/search", q=query, lines_per_file=0)["files"]
    assert [each["line"] for each in file["lines"]] == lines


def test_the_page_links_only_the_overloaded_operators(client):
    links = [each.text for each in page(client, f"/xref/{PATH}").all("a")]
    assert (links.count("+"), links.count("<")) == (1, 1)


def test_a_method_that_its_base_calls_through_crtp_is_an_override(client):
    visit, idle = position(client, PATH, "visitAdd", 13), position(client, PATH, "idle")
    related = get(client, "/api/related", **visit)["related"]
    assert [(each["relation"], each["line"]) for each in related] == [("overrides", 9)]
    assert not get(client, "/api/symbol", **visit)["symbols"][0]["unreferenced"]
    assert get(client, "/api/symbol", **idle)["symbols"][0]["unreferenced"]


def test_of_namesakes_the_one_in_an_included_header_comes_first(client_of):
    client = client_of(
        {
            "src/Other.h": "struct Function { int Size; };\n",
            "lib/Ast.h": "struct Function { int Name; };\n",
            "src/Gen.h": '#include "lib/Ast.h"\n',
            "src/Gen.cpp": '#include "Gen.h"\nvoid emit(const Function &F);\n',
        }
    )
    at = position(client, "p/src/Gen.cpp", "Function")
    assert get(client, "/api/definitions", **at)["definitions"][0]["path"] == "p/lib/Ast.h"


def test_a_default_that_a_crtp_base_inherits_is_overridden(client_of):
    source = """struct Defaults { bool hook(); };
        template <class T> struct Base : Defaults {};
        struct Own : Base<Own> { bool hook(); };
        struct Plain : Defaults { bool hook(); };"""
    client = client_of({"a.cpp": source})
    related = get(client, "/api/related", **position(client, "p/a.cpp", "hook"))["related"]
    assert [(each["relation"], each["line"]) for each in related] == [("overridden_by", 3)]


def test_a_type_is_never_read_or_written(client_of):
    source = """struct Base { Base(int); };
        struct Own : Base { Own(); };
        Own::Own() : Base(1) {}
        template <class T> Base *make();
        template Base *make<int>();"""
    client = client_of({"a.cpp": source})
    at = position(client, "p/a.cpp", "Base", 1)
    found = get(client, "/api/references", **at)["references"]
    assert {(each["line"], each["role"]) for each in found} == {
        (line, "reference") for line in (2, 3, 4, 5)
    }
    for role, listed in {"reference": found, "read": [], "write": []}.items():
        assert get(client, "/api/references", **at, role=role)["references"] == listed


@pytest.mark.parametrize(
    ("token", "line"), [("Pt", 2), ("Pt", 3), ("operator", 4), ("operator", 5)]
)
def test_uses_that_are_not_recorded_are_a_caveat(client_of, token, line):
    source = """struct Pt {
        Pt(int);
        ~Pt();
        int operator[](int, int);
        operator bool();
        void operators(); };"""
    client = client_of({"a.cpp": source})
    at = position(client, "p/a.cpp", token, line)
    (symbol,) = get(client, "/api/symbol", **at)["symbols"]
    assert not symbol["unreferenced"]
    assert "not recorded" in get(client, "/api/references", **at)["caveats"][0]
    for show in ("", "callers"):
        assert "not recorded" in client.get(f"/symbol/{symbol['id']}?show={show}").text
    assert not get(client, "/api/references", **position(client, "p/a.cpp", "operators"))["caveats"]
