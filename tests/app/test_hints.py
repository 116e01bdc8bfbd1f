"""A query that probably means something else says so. OpenGrok's syntax keeps its meaning."""

import pytest

from app.query_language.hints import hints_for
from app.query_language.opengrok import query_from_fields
from tests.asking import get, page

TREE = {
    "lib/X86/Instr.td": "def Add;\n",
    "lib/x86.cpp": "int alpha; int beta(); // (1+1):2 a^b\n",
    "inc/c.h": "int alpha, gamma;\n",
    "run.sh": "echo ALPHA !dbg\n",
}


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(TREE)


@pytest.mark.parametrize(
    ("query", "likely"),
    [
        ("opt -passes=instcombine", 'opt "-passes=instcombine"'),
        ("llc -O2 -relax path:test", 'llc "-O2" "-relax" path:test'),
        ("-fwrapv", '"-fwrapv"'),
        ("RUN -emit-llvm", 'RUN "-emit-llvm"'),
        ("add lang:tablgen", "add lang:tablegen"),
        ("add lang:cobol", None),
        (r"/i32\s%x", r"/i32\s%x/"),
        (r"path:/\.cpp$", r"path:/\.cpp$/"),
        (r"/lib\/IR", r"/lib\/IR/"),
        ("%opt -debugify", '%opt "-debugify"'),
        ("/visit add/i", "/visit add/ case:no"),
        ("defs:/^visit.*Inst$/", "defs:visit*Inst"),
        ("defs:/visit(Add|Sub)/", "/visit(Add|Sub)/ role:definition"),
        ("def:main", "defs:main"),
        ("x -file:test", "x -path:test"),
        ("x Path:test", "x path:test"),
        ("x ext:td", "x path:*.td"),
        ("defs:(a OR b)", "( defs:a OR defs:b )"),
        ("visit.*Inst", "/visit.*Inst/"),
        ("defs:(a OR b) c~ i8*", "( defs:a OR defs:b ) c~ i8*"),
        ("a.*(", None),
        ("x -def:y", "x -defs:y"),
        ("defs:a or defs:b", "defs:a OR defs:b"),
        ("a || b", "a OR b"),
        ("+sve2", '"+sve2"'),
        ('x "a-b"="true"', r'x "\"a-b\"=\"true\""'),
        (r"x path:IR/.+\.cpp$", r"x path:/IR\/.+\.cpp$/"),
        ("^static", "/^static/"),
    ],
)
def test_a_hint_gives_the_likely_query(query, likely):
    assert [each.query for each in hints_for(query, {"cpp", "tablegen"})] == [likely]


@pytest.mark.parametrize(
    "query",
    [
        *("define -phi", 'opt "-O2"', "opt --help", "a -path:x-y", "x -> y", "/usr/bin/env"),
        *('"a /b/i c"', "path:lib -alpha", "lld-link /debug /opt:ref", "or i32", "a +b"),
        *("//", "/*", "i8*", "file: !1", "def::x", "path:/tmp", "/a/ lang:c++", "NOT x-y z"),
    ],
)
def test_a_sound_query_has_no_hint(query):
    assert hints_for(query, {"cpp"}) == []


def test_hints_are_in_the_api_and_on_the_page(client):
    (hint,) = get(client, "/api/search", q="def:alpha")["hints"]
    assert hint.endswith("try defs:alpha")
    link = page(client, "/search", q="def:alpha").one(".hint").one("a").attributes["href"]
    assert len(page(client, link).all(".hits")) == 2


@pytest.mark.parametrize(
    ("query", "paths"),
    [
        ("path:*.td", ["lib/X86/Instr.td"]),
        ("path:lib/?86", ["lib/X86/Instr.td"]),
        ("path:p/**/*.h", ["inc/c.h"]),
        ("path:*.c", []),
        ("path:[a-z]*.{h,sh}", ["inc/c.h", "run.sh"]),
        ("path:X86 case:no", ["lib/X86/Instr.td", "lib/x86.cpp"]),
        ("/[[:upper:]]{5}/", ["run.sh"]),
        ("lang:sh", ["run.sh"]),
    ],
)
def test_globs_and_case(client, query, paths):
    assert sorted(f["path"][2:] for f in get(client, "/api/search", q=query)["files"]) == paths


@pytest.mark.parametrize(
    ("fields", "paths"),
    [
        ({"full": "defs:(beta OR gamma) int"}, ["inc/c.h"]),
        ({"full": "refs:(beta || gamma)"}, ["inc/c.h", "lib/x86.cpp"]),
        ({"full": "int !gamma"}, ["lib/x86.cpp"]),
        ({"full": "!dbg"}, ["run.sh"]),
        ({"full": "echo !dbg"}, ["run.sh"]),
        ({"full": "gamma^4 int"}, ["inc/c.h"]),
        ({"full": "a^b"}, ["lib/x86.cpp"]),
        ({"full": r"\(1\+1\)\:2"}, ["lib/x86.cpp"]),
        ({"full": r'"\(1+1\)\:2"'}, ["lib/x86.cpp"]),
        ({"full": r"/beta\(\)/"}, ["lib/x86.cpp"]),
        ({"path": '". td"'}, ["lib/X86/Instr.td"]),
        ({"full": "alpha", "type": "sh"}, ["run.sh"]),
        ({"full": "alpha", "type": "c"}, ["inc/c.h"]),
    ],
)
def test_opengroks_syntax(client, fields, paths):
    assert sorted(path[3:] for path in get(client, "/api/v1/search", **fields)["results"]) == paths


@pytest.mark.parametrize(
    "code",
    [
        *("if (!ok(a))", "if (!ok)", "assert(!done x", "distinct !DISubprogram"),
        *("x !llvm.loop", "= !strconcat(a, b)", "call !srcloc !7", "while !I->empty()"),
    ],
)
def test_a_bang_in_code_is_text_to_opengroks_routes(code):
    query = query_from_fields(full=code)
    assert "!" in query
    assert "NOT" not in query


def test_a_bang_negates_at_the_start_of_a_group():
    assert query_from_fields(full="a (!b c)") == "a ( NOT b c )"


def test_an_error_keeps_what_was_typed(client):
    assert 'value="full:rcs~ path:lib"' in client.get("/search?full=rcs~&path=lib").text
    response = client.get("/findings?path=p/lbi&severity=error")
    assert (response.status_code, 'value="p/lbi"' in response.text) == (404, True)


NAMES = """
    struct Base { bool hasCount(); };
    struct Middle : Base {};
    struct Derived : Middle {};
    enum { BI__builtin_count };
    bool f(Derived d) { return d.hasCount() + __builtin_count(); }
"""


def test_a_name_that_is_nearly_right_is_offered(client_of):
    client = client_of({"a.cpp": NAMES})
    for query, likely in {
        "refs:Derived::hasCount": "refs:Base::hasCount",
        "refs:Base::hascount": "refs:Base::hasCount",
        "refs:d.hasCount()": "refs:hasCount",
        "defs:Middle kind:function": "defs:Middle",
        "refs:&Base::hasCount": "refs:Base::hasCount",
        "defs:__builtin_count": "defs:BI__builtin_count",
    }.items():
        (hint,) = get(client, "/api/search", q=query)["hints"]
        assert hint.endswith(f"try {likely}")
    followed = client.get("/goto/p/a.cpp?line=5&column=45", follow_redirects=False)
    assert followed.headers["location"] == "/xref/p/a.cpp#4"


def test_a_path_that_no_file_has_is_blamed(client):
    (hint,) = get(client, "/api/search", q="alpha path:./lib")["hints"]
    assert hint.startswith("No file matches a path:")


def test_pasted_code_that_is_no_query_can_be_sought_as_text(client):
    links = page(client, "/search", 400, q='f(N && "bad")').one("main").all("a")
    assert client.get(links[0].attributes["href"]).status_code == 200
    assert links[0].text == "Search for all of it as text"
