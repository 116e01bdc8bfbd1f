"""`refs:Q::name` loses no place that spells it, and says which it found by spelling alone."""

import pytest
from fastapi.testclient import TestClient

from app.main import create_app
from app.settings import Settings
from indexer.languages.cpp.idioms.qualified import spellings
from tests.asking import get, page
from tests.processes import llxr

TREE = {
    "a.cpp": """
        struct Base { static int visit(); };
        struct Derived : Base {};
        using Alias = Base;
        int a = Base::visit();
        int b = Derived::visit() + Alias::visit();
        std::vector<int> c;  // std::vector
        // std::vector
        const char *d = "std::vector";
        mystd::vector e; std::vector_base f; int vector;
        #define LIST std::vector<int>
        #if 0
        std::vector<int> g;
        #endif
        int h = Derived::visit() + Base::visit();
    """,
    "wrapped.cpp": "std ::\n    vector<int> i;\n",
    "a.ll": "; std::vector\n",
    "a.txt": "std::vector\n",
}


@pytest.fixture(scope="module")
def db(index_of):
    return index_of(TREE)


@pytest.fixture(scope="module")
def client(db):
    return TestClient(create_app(Settings(db=[db])), "http://localhost")


def marked(lines):
    return " ".join(f"{line['line']}{'~' * line['by_spelling']}" for line in lines)


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("refs:std::vector", {"a.cpp": "6~ 10~ 12~", "wrapped.cpp": "2~"}),
        ("refs:std::vec*r", {"a.cpp": "6~ 10~ 12~", "wrapped.cpp": "2~"}),
        ("refs:Base::visit", {"a.cpp": "1 4 5 14"}),
        ("refs:Derived::visit", {"a.cpp": "5~ 14~"}),
        ("refs:Alias::visit role:call", {"a.cpp": "5~"}),
        ("refs:Alias::visit OR refs:Base::visit", {"a.cpp": "1 4 5 14"}),
        ("refs:vector -refs:mystd::vector", {"wrapped.cpp": "2"}),
        ("refs:Other::visit", {}),
        ("defs:std::vector", {}),
    ],
)
def test_lines_found_by_spelling_are_labelled(client, query, wanted):
    files = get(client, "/api/search", q=query, lines_per_file=0)["files"]
    assert {file["path"][2:]: marked(file["lines"]) for file in files} == wanted


def test_lines_matching_labels_them_too(client):
    lines = get(client, "/api/lines", path="p/a.cpp", q="defs:std::vector")["lines"]
    assert marked(lines) == "6~ 7 8 10~ 12~"
    assert page(client, "/more/p/a.cpp", q="refs:std::vector").words.count("by spelling") == 3


def test_the_page_and_the_command_label_them(client, db):
    assert page(client, "/search", q="refs:Derived::visit").words.count("by spelling") == 2
    assert "by spelling" not in page(client, "/search", q="refs:Base::visit").words
    result = llxr("search", "refs:Alias::visit", "--db", db)
    assert result.stdout == "p/a.cpp:5:int b = Derived::visit() + Alias::visit();\n"
    assert "by spelling" in result.stderr


def test_a_missing_definition_points_to_the_uses(client, db):
    link = page(client, "/search", q="defs:std::vector").one(".notice").one("a")
    assert "by spelling" in page(client, link.attributes["href"]).words
    assert "refs:std::vector" in get(client, "/api/search", q="defs:std::vector")["hints"][0]
    assert get(client, "/api/search", q="defs:std::nothing")["hints"] == []
    result = llxr("search", "defs:std::vector", "--db", db)
    assert result.returncode == 1
    assert "refs:std::vector" in result.stderr


@pytest.mark.parametrize(
    ("name", "text", "count"),
    [
        ("a::b::c", "a::b::c x::a::b::c a::b::c::d a :: b\n  ::c", 4),
        ("a::b::c", "b::c x::b::c a b::c aa::b::c a::b::cc a::c", 0),
        ("a::b", "a /* ; */ :: /* x */ b; a // x\n ::b; a:: // x\n b; a \\\n ::\\\n b", 4),
        ("a::b", "a<int, c<d>>::b a<e->f>::template b<int>", 2),
        ("a::b", "a; x>::b; a->::b; a(::b)", 0),
        ("::a", "::a; x::a; return ::a; y<z>::a", 2),
        ("::a::b", "::a::b; x::a::b; a::b", 1),
        ("A::~A", "A::~A() A::A()", 1),
        ("A::operator==", "A::operator==(x) A::operator=(x)", 1),
        ("*ISD::?", "ISD::A X86ISD::B ISD::AB IS::A", 2),
    ],
)
def test_any_layout_is_a_spelling(name, text, count):
    assert len(list(spellings(text, name.split("::")))) == count
