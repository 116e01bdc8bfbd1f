"""Every kind of page can be read: by assistive technology, in both themes, and when narrow."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

pytestmark = pytest.mark.slow

PAGES = [
    "/",
    "/xref/p",
    "/xref/examples/broken/dominance.ll#3",
    "/xref/examples/compiler/CodeGen.cpp#20-24",
    '/search?q=shape:"store (add (load P), C), P" OR shape:"mul X, Y"&count=true',
    "/search?q=emit+-O2+OR+Builder&context=2",
    "/more/p/shape.cpp?defs=Side",
    "/definitions/p/shape.cpp?line=10&column=1",
    "/beside/examples/clang/distance.ll#43",
    "/graph/examples/emitted/squares.ll?line=3",
    "/intrinsic/examples/llvm.smax",
    "/findings",
    "/checks",
    "/help",
    "/docs",
]


def serious_violations(page):
    found = Axe().run(page).response["violations"]
    return [
        f"{each['id']}: {node['html'][:120]} {node['failureSummary'][-150:]!r}"
        for each in found
        if each["impact"] in ("serious", "critical")
        for node in each["nodes"][:3]
    ]


@pytest.mark.parametrize("url", PAGES)
def test_axe_finds_nothing_serious_and_nothing_overflows(visit, url):
    page = visit(url)
    assert not (found := serious_violations(page)), "\n".join(found)
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 420, "height": 800})
    assert not (found := serious_violations(page)), "\n".join(found)
    assert page.evaluate("document.documentElement.scrollWidth") <= 420


def test_a_card_and_a_symbols_page_pass_too(visit):
    page = visit("/xref/p/a/lib.ll")
    page.locator("a.def", has_text="@twice").hover()
    expect(page.locator("#card")).to_be_visible()
    assert serious_violations(page) == []
    page.locator("a.def", has_text="@twice").click()
    page.locator("#callers summary").click()
    expect(page.locator("#callers .tree")).to_be_visible()
    assert serious_violations(page) == []


def test_a_narrow_window_opens_the_outline_and_the_facets(visit_in_each):
    page = visit_in_each("/xref/p/large.ll", viewport={"width": 420, "height": 800})
    expect(page.locator(".crumbs > a").last).to_be_in_viewport(ratio=1)
    page.get_by_text("Outline", exact=True).click()
    page.locator(".outline a", has_text="@f12").first.click()
    expect(page.locator(".outline")).to_be_hidden()
    page.goto("/search?q=twice")
    assert page.locator(".rows code").first.bounding_box()["width"] > 300
    page.get_by_text("Narrow by").click()
    expect(page.locator("aside a").first).to_be_visible()


def test_the_api_page_takes_a_token_and_leads_back(visit):
    page = visit("/docs")
    expect(page.get_by_role("button", name="Authorize")).to_be_visible()
    page.get_by_role("link", name="← LLXR").click()
    expect(page.locator(".starts").first).to_be_visible()
