import re

from playwright.sync_api import expect

from tests.processes import serving


def test_the_keyboard_picks_a_suggestion(visit):
    page = visit("/")
    page.keyboard.press("/")
    page.keyboard.type("twic")
    expect(page.locator("#suggestions a").first).to_contain_text("@twice")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"/xref/p/a/lib\.ll#1$"))


def test_an_anchor_may_be_a_name(visit):
    expect(visit("/xref/p/shape.cpp#total").locator(".selected")).to_have_id("7")


def test_the_api_page_needs_nothing_from_elsewhere(visit, address):
    page = visit("/docs")
    expect(page.get_by_text("/api/references").first).to_be_visible()
    loaded = page.evaluate("performance.getEntriesByType('resource').map(each => each.name)")
    assert loaded
    assert all(url.startswith(address) for url in loaded)


def test_a_late_answer_keeps_the_chosen_suggestion(visit):
    page = visit("/")
    page.keyboard.press("/")
    page.keyboard.type("twi")
    expect(page.locator("#suggestions a").first).to_contain_text("@twice")
    held = []
    page.route("**/suggestions?q=twic", lambda route: held.append(route))
    with page.expect_request("**/suggestions?q=twic"):
        page.keyboard.type("c")
    page.keyboard.press("ArrowDown")
    chosen = page.locator("[aria-selected]").element_handle()
    held[0].continue_()
    page.wait_for_function("row => !row.isConnected", arg=chosen)  # The answer has replaced it.
    expect(page.locator("[aria-selected]")).to_contain_text("@twice")


def test_a_hint_leads_to_the_likely_query(visit_in_each):
    page = visit_in_each("/search?q=opt+-passes%3Dmem2reg")
    page.locator(".hint a").click()
    expect(page.locator(".hits").first).to_contain_text("-passes=mem2reg")


def test_counts_are_filled_in_after_the_first_page(visit_in_each, index_of):
    # Each file has the term's trigrams, so only reading it tells.
    files = {f"{n}.txt": "abcd bcde " * 2000 + "abcde" * (n % 2) for n in range(600)}
    with serving("--db", index_of(files)) as address:
        page = visit_in_each(f"{address}/search?q=/ab.?cde/")
        expect(page.locator("#file-count")).to_have_text("300 files")
        expect(page.locator("aside .count")).to_have_text("300")


def test_a_card_leads_to_the_search_for_its_shape(visit):
    page = visit("/xref/examples/emitted/squares.ll")
    page.locator('[id="16"] .def').hover()
    page.locator("#card .shape").click()
    expect(page.locator("#file-count")).to_contain_text("1 match in 1 file")
    expect(page.locator(".rows mark").first).to_be_visible()
    expect(page.locator(".matchers")).to_contain_text("No PatternMatch expression")
