import re

from playwright.sync_api import expect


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
