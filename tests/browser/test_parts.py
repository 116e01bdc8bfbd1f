from playwright.sync_api import expect

from tests.processes import serving


def test_an_anchor_reaches_its_line_in_any_part(visit, index_of):
    text = "".join(f"line {number} {'.' * 1000}\n" for number in range(1, 10_001))
    with serving("--db", index_of({"large.txt": text})) as address:
        page = visit(f"{address}/xref/p/large.txt#9000")
        expect(page.locator(".selected")).to_contain_text("line 9000 ")
        expect(page.locator(".selected")).to_be_in_viewport()
        page.evaluate("location.hash = '#7'")
        expect(page.locator(".selected")).to_contain_text("line 7 ")
        page.go_back()
        expect(page.locator(".selected")).to_contain_text("line 9000 ")
        page.get_by_role("link", name="Previous").click()
        expect(page.locator("#parts")).to_contain_text("Part 4 of 5")
