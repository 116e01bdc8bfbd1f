from playwright.sync_api import expect

from tests.processes import serving


def test_a_long_doc_comment_leaves_the_hierarchy_on_the_screen(visit, index_of):
    source = "/// A line.\n" * 100 + "struct Base {};\nstruct Own : Base {};\n"
    with serving("--db", index_of({"a.cpp": source})) as address:
        page = visit(f"{address}/xref/p/a.cpp", viewport={"width": 1280, "height": 800})
        found = page.request.get(f"{address}/api/symbol?path=p/a.cpp&line=101&column=8").json()
        page.goto(f"{address}/symbol/{found['symbols'][0]['id']}")
        expect(page.locator("#derived")).to_be_in_viewport(ratio=1)
