import pytest
from playwright.sync_api import expect

from tests.processes import serving

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def large_file(index_of):
    text = "".join(f"line {number} {'.' * 1000}\n" for number in range(1, 10_001))
    with serving("--db", index_of({"large.txt": text})) as address:
        yield f"{address}/xref/p/large.txt"


def test_an_anchor_reaches_its_line_in_any_part(visit, large_file):
    page = visit(f"{large_file}#9000")
    page.wait_for_selector(".selected[id='9000']")
    expect(page.locator(".selected")).to_be_in_viewport()
    page.evaluate("location.hash = '#7'")
    page.wait_for_selector(".selected[id='7']")
    page.go_back()
    page.wait_for_selector(".selected[id='9000']")
    page.get_by_role("link", name="Previous").click()
    page.wait_for_selector("#parts:has-text('Part 4 of 5')")


def test_a_range_across_two_parts_is_told_of_and_copied_whole(visit, large_file):
    page = visit(large_file, permissions=["clipboard-read"])
    end = int(page.locator(".l").last.get_attribute("id"))
    page.evaluate(f"location.hash = '#{end - 1}-{end + 2}'")
    expect(page.locator("#status")).to_contain_text(f"this part has {end - 1:,} to {end:,}")
    page.keyboard.press("Control+c")
    expect(page.locator("#status")).to_have_text("Copied 4 lines.")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == "".join(f"line {n} {'.' * 1000}\n" for n in range(end - 1, end + 3))
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".selected").first).to_have_id(str(end + 1))
    expect(page.locator(".selected")).to_have_count(2)
