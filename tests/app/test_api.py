import pytest

from tests.asking import get, places, position

TREE = {
    "a/lib.ll": """
        define i32 @twice(i32 %x) {
          %sum = add i32 %x, %x
          ret i32 %sum
        }
        define void @shared() {
          ret void
        }
        define internal void @hidden() {
          ret void
        }
        declare i32 @puts(ptr)
        """,
    "b/lib.ll": """
        define void @shared() {
          call i32 @puts(ptr null)
          ret void
        }
        declare i32 @puts(ptr)
        """,
    "b/main.ll": """
        declare i32 @twice(i32)
        declare void @shared()
        declare void @hidden()
        declare i32 @puts(ptr)
        define void @main(ptr %ptr) {
          %ptr.addr = alloca i64 ; holds a ptr
          ; %ptr.addr is not the word
          call i32 @twice(i32 1)
          call void @shared()
          call void @hidden()
          call i32 @puts(ptr %ptr)
          ret void
        }
        """,
    "shape.h": """
        namespace geo {
        struct Shape {
          /// In square metres.
          int area() const;
          int Side;
        };
        }
        """,
    "shape.cpp": """
        #include "shape.h"
        using namespace geo;
        int Shape::area() const {
          // Side by Side
          return Side * Side;
        }
        int total(Shape &S) {
          int Side = S.area();
          puts("Side");
          return Side;
        }
        """,
}


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(TREE)


def ask(client, route, path, token, line=None, **parameters):
    return get(client, f"/api/{route}", **position(client, f"p/{path}", token, line), **parameters)


def test_a_declaration_leads_to_the_one_external_definition(client):
    answer = ask(client, "symbol", "b/main.ll", "@twice", 8)
    (symbol,) = answer["symbols"]
    assert answer["resolution"] == "exact"
    assert (symbol["name"], symbol["qualified_name"]) == ("twice", "@twice")
    assert places(symbol["definitions"]) == ["p/a/lib.ll:1"]
    assert places(symbol["declarations"]) == ["p/b/main.ll:1"]
    assert (symbol["reference_count"], symbol["unreferenced"]) == (1, False)


def test_of_several_external_definitions_the_nearest_comes_first(client):
    assert ask(client, "symbol", "b/main.ll", "@shared", 9)["resolution"] == "candidates"
    found = ask(client, "definitions", "b/main.ll", "@shared", 9)
    assert places(found["definitions"]) == ["p/b/lib.ll:1", "p/a/lib.ll:5"]


def test_a_use_with_several_candidates_is_only_a_possible_reference(client):
    assert ask(client, "references", "a/lib.ll", "@shared")["total"] == 0
    (use,) = ask(client, "references", "a/lib.ll", "@shared", possible=True)["references"]
    assert (use["line"], use["resolution"], use["role"]) == (9, "candidates", "call")
    assert not ask(client, "symbol", "a/lib.ll", "@shared")["symbols"][0]["unreferenced"]


def test_an_internal_name_stays_in_its_module(client):
    assert ask(client, "definitions", "b/main.ll", "@hidden", 10)["definitions"] == []
    assert ask(client, "symbol", "a/lib.ll", "@hidden")["symbols"][0]["unreferenced"]


def test_a_name_that_no_module_defines_gathers_the_uses_of_all(client):
    found = ask(client, "references", "a/lib.ll", "@puts")
    assert places(found["references"]) == ["p/b/lib.ll:2", "p/b/main.ll:11"]
    assert len(get(client, "/api/symbols", q="puts")["symbols"]) == 1


def test_references_are_one_for_each_occurrence(client):
    found = ask(client, "references", "shape.h", "Side")["references"]
    assert [(each["line"], each["column"]) for each in found] == [(5, 10), (5, 17)]
    assert {(each["scope"], each["text"]) for each in found} == {
        ("geo::Shape::area", "  return Side * Side;")
    }


def test_a_method_is_one_symbol_across_files(client):
    (symbol,) = get(client, "/api/symbols", q="Shape::area")["symbols"]
    assert (symbol["qualified_name"], symbol["kind"]) == ("geo::Shape::area", "method")
    assert places(symbol["definitions"]) == ["p/shape.cpp:3"]
    assert places(symbol["declarations"]) == ["p/shape.h:4"]
    assert symbol["signature"] == "int Shape::area() const"


def test_an_include_leads_to_its_file(client):
    assert places(ask(client, "definitions", "shape.cpp", "shape.h")["definitions"]) == [
        "p/shape.h:1"
    ]


def test_every_column_of_a_token_means_it(client):
    def names(column):
        answer = get(client, "/api/symbol", path="p/a/lib.ll", line=3, column=column)
        return [symbol["qualified_name"] for symbol in answer["symbols"]]

    assert [names(column) for column in range(10, 16)] == [[], *[["%sum"]] * 4, []]


def test_symbols_lists_shared_ones_before_locals_and_filters(client):
    def kinds(**parameters):
        return [each["kind"] for each in get(client, "/api/symbols", **parameters)["symbols"]]

    assert kinds(q="Side") == ["field", "local"]
    assert kinds(q="Side", kind="local") == ["local"]
    assert kinds(q="Side", lang="ir") == []
    assert kinds(q="ptr") == ["type", "parameter"]
    assert kinds(q="%ptr*") == ["parameter", "local"]


def test_ids_survive_an_edit_elsewhere_in_the_file(client, client_of):
    edited = client_of({path: f"\n\n/* new */\n{text}" for path, text in TREE.items()})
    for name in ("Side", "sum", "twice"):
        for symbol in get(client, "/api/symbols", q=name)["symbols"]:
            (again,) = get(edited, "/api/symbol", id=symbol["id"])["symbols"]
            assert (again["qualified_name"], again["kind"]) == (
                symbol["qualified_name"],
                symbol["kind"],
            )


@pytest.mark.parametrize("prefix", ["defs", "refs"])
def test_lines_gives_every_line_with_the_word_and_its_role(client, prefix):
    lines = get(client, "/api/lines", path="p/shape.cpp", q=f"{prefix}:Side")["lines"]
    assert [(each["line"], each["role"], each["kind"], each["scope"]) for each in lines] == [
        (4, "comment", None, "geo::Shape::area"),
        (5, "read", "field", "geo::Shape::area"),
        (8, "definition", "local", "total"),
        (9, "string", None, "total"),
        (10, "read", "local", "total"),
    ]
    assert lines[0]["ranges"] == [[6, 10], [14, 18]]


def test_in_ir_a_dot_joins_words_into_one_name(client):
    lines = get(client, "/api/lines", path="p/b/main.ll", q="refs:ptr")["lines"]
    assert [(each["line"], each["role"]) for each in lines] == [
        (4, "reference"),
        (5, "definition"),
        (6, "comment"),
        (11, "reference"),
    ]


def test_pages_of_a_list_add_up_to_it(client):
    whole = ask(client, "references", "a/lib.ll", "i32")
    pages = [ask(client, "references", "a/lib.ll", "i32", limit=3)]
    while cursor := pages[-1]["next"]:
        pages.append(ask(client, "references", "a/lib.ll", "i32", limit=3, cursor=cursor))
    assert len(pages) > 3
    assert [use for each in pages for use in each["references"]] == whole["references"]
    assert len(whole["references"]) == whole["total"]


@pytest.mark.parametrize(
    ("url", "status", "cause"),
    [
        ("/api/symbol?path=p/none.ll&line=1&column=1", 404, "p/none.ll"),
        ("/api/symbol?path=q/a.ll&line=1&column=1", 404, "project q"),
        ("/api/symbol?path=p/shape.h", 400, "line"),
        ("/api/symbol?path=p/shape.h&line=0&column=1", 422, "line"),
        ("/api/symbol?id=nonsense", 404, "nonsense"),
        ("/api/symbols?q=x&limit=1001", 422, "limit"),
        ("/api/symbols?q=x&kind=widget", 400, "widget"),
        ("/api/symbols?q=x&cursor=!", 400, "cursor"),
        ("/api/symbols?q=x&cursor=abc-1", 410, "changed"),
    ],
)
def test_an_error_names_its_cause(client, url, status, cause):
    response = client.get(url)
    assert response.status_code == status
    assert cause in response.json()["detail"]


def test_a_position_past_the_file_has_no_symbol(client):
    answer = get(client, "/api/symbol", path="p/shape.h", line=999, column=1)
    assert answer == {"resolution": "none", "symbols": [], "pending": [], "caveats": []}


def test_a_locals_id_is_the_same_on_its_page_and_in_the_api(client_of):
    body = "".join(f"  %v{number} = add i8 0, 0\n" for number in range(300))
    client = client_of({"a.ll": f"define void @f() {{\n{body}  ret void\n}}\n"}, verify=False)
    (symbol,) = get(client, "/api/symbols", q="v299")["symbols"]
    assert f"/symbol/{symbol['id']}" in client.get("/xref/p/a.ll").text
    assert get(client, "/api/symbol", id=symbol["id"])["symbols"] == [symbol]
