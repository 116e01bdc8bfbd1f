"""An answer is whole, or leads on to the rest."""

import pytest

from tests.asking import get, page

FEATURES = ",".join(f"+feature{number}" for number in range(100))
TREE = {
    "many.cpp": "struct Base { int getOwn(); };\nvoid called();\n"
    + "".join(f"struct D{n} : Base {{ int get{n}() {{ called(); }} }};\n" for n in range(2100)),
    "two.cpp": "void f(int) {}\nvoid f(long) {}\nvoid g() {\n  f(unknown);\n  f(unknown);\n}\n",
    "m.ll": f"""
        declare noalias ptr @make(ptr noalias, float nofpclass(nan sub)) #0
        declare void @llvm.dbg.value(metadata, metadata, metadata)
        define void @f(ptr %p, i8 %x) {{
        entry:
          store i8 0, ptr %p, !tbaa !0
          call void @llvm.dbg.value(metadata i8 %x, metadata !0, metadata !DIExpression())
          switch i8 %x, label %a [ i8 1, label %b  i8 2, label %c ]
        a:
          ret void
        b:
          ret void
        c:
          ret void
        }}
        attributes #0 = {{ "target-features"="{FEATURES}" }}
        !0 = !{{}}
        """,
    "docs/README.md": "# Title\n\n<script>x</script> [up](../m.ll) ![alt](http://a/b.png)\n",
    **{f"d{n:02}/x.txt": "common\n" for n in range(50)},
}


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(TREE, verify=False)


def link(shown, rel):
    return next(
        (a.attributes["href"] for a in shown.all("a") if a.attributes.get("rel") == rel), None
    )


@pytest.mark.parametrize(("name", "tree"), [("Base", "derived"), ("called", "callers")])
def test_a_tree_goes_on_to_its_end(client, name, tree):
    id = get(client, "/api/symbols", q=name)["symbols"][0]["id"]
    url, names = f"/symbol/{id}?show={tree}", []
    while url:
        shown = page(client, url)
        names += [each.text for each in shown.one(".tree").all("code")]
        url = link(shown, "next")
    assert len(set(names)) == len(names) == 2100


def test_results_page_both_ways_and_every_folder_is_a_facet(client):
    first = page(client, "/search", q="common")
    assert len([each for each in first.one("aside").all("a") if "title" in each.attributes]) == 50
    second = page(client, link(first, "next"))
    back = page(client, link(page(client, link(second, "next")), "prev"))
    assert [e.text for e in back.all(".file")] == [e.text for e in second.all(".file")]
    assert link(page(client, link(back, "prev")), "prev") is None


@pytest.mark.parametrize(
    ("route", "status"), [("raw", 200), ("xref", 200), ("fragment/version", 409)]
)
def test_only_what_names_a_position_minds_the_version(client, route, status):
    path = get(client, "/api/search", q="tbaa")["files"][0]["path"]
    assert client.get(f"/{route}/{path}?v=2").status_code == status


def test_a_stale_cursor_leads_to_a_fresh_start(client):
    response = client.get("/search?q=common&cursor=0123-20")
    assert (response.status_code, 'href="?q=common"' in response.text) == (410, True)


@pytest.mark.parametrize(
    ("typed", "first"),
    [("Base::get", "Base::getOwn"), ("Base::", "Base::getOwn"), ("kind:function lang:ir f", "@f")],
)
def test_suggestions_follow_qualifiers_and_filters(client, typed, first):
    assert page(client, "/fragment/suggestions", q=typed).all("code")[0].text == first
    assert page(client, "/fragment/suggestions", q=f"{typed} project:other").all("code") == []


def test_each_link_to_a_list_of_definitions_has_its_own_line(client):
    links = [
        each.attributes["href"]
        for each in page(client, "/xref/p/two.cpp").one(".listing").all(".several")
    ]
    assert [each.partition("?")[2] for each in links] == ["line=4&column=3", "line=5&column=3"]


@pytest.mark.parametrize(
    ("line", "word", "told"),
    [
        (1, "#0", "+feature99"),
        (1, "noalias ptr", "fresh memory"),
        (1, "noalias,", "during the call"),
        (1, "sub", "subnormal"),
        (5, "!tbaa", "alias analysis"),
    ],
)
def test_a_card_is_whole_and_fits_its_place(client, line, word, told):
    column = client.get("/raw/p/m.ll").text.split("\n")[line - 1].index(word) + 1
    assert told in page(client, "/fragment/card/p/m.ll", line=line, column=column).words


def test_a_graph_names_cases_in_their_blocks_and_leaves_out_debug_calls(client):
    shown = page(client, "/graph/p/m.ll", line=3)
    assert "; from entry: 2" in shown.all(".block")[-1].words
    assert "llvm.dbg.value" not in shown.words
    assert "1 debug call left out" in shown.words


def test_a_folder_shows_its_readme_as_text_and_links(client):
    readme = page(client, "/xref/p/docs").one(".readme")
    assert (readme.all("script"), readme.all("img")) == ([], [])
    assert readme.all("a")[-1].attributes["href"] == "/xref/p/m.ll"


@pytest.mark.parametrize("url", ["/", "/help"])
def test_what_is_offered_to_try_works_in_any_project(client, url):
    offered = [e.attributes["href"] for e in page(client, url).all("a")]
    searches = [each for each in offered if each.startswith("/search")]
    assert searches
    assert all(client.get(each).status_code == 200 for each in searches)
    assert url == "/help" or all(page(client, each).all(".hits") for each in searches)


def test_a_pasted_place_a_wrong_folder_and_a_wrong_case_lead_on(client):
    assert 'href="/xref/p/two.cpp#4"' in client.get("/search?q=/src/two.cpp:4:3").text
    assert 'href="/xref/p/two.cpp"' in client.get("/xref/p/lib/two.cpp").text
    assert get(client, "/api/search", q="defs:getown")["hints"][0].endswith("refs:getOwn")


def test_a_large_folder_comes_in_pages(client_of):
    client = client_of({f"many/{n:04}.txt": "" for n in range(2001)}, verify=False)
    first = page(client, "/xref/p/many")
    assert len(first.one("tbody").all("tr")) == 2000
    last = page(client, first.all(".pager")[0].all("a")[0].attributes["href"])
    assert [each.text for each in last.one("tbody").all("a")] == ["2000.txt"]
