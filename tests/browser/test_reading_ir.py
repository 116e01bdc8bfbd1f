from playwright.sync_api import expect

from tests.trees import ROOT

MODULE = "examples/clang/distance.ll"


def paired(page, side):
    numbers = page.locator(f"[aria-label={side}] .paired > .n")
    return [int(each.get_attribute("data-n")) for each in numbers.all()]


def test_a_line_lights_up_its_lines_on_the_other_side(visit):
    page = visit(f"/beside/{MODULE}")
    page.click('.aside [data-n="7"]')
    assert paired(page, "IR") == [43, 48]
    page.click('[id="43"] > .n')
    assert paired(page, "Source") == [7, 11, 18]


def test_folds_are_remembered_and_spare_the_selected_line(visit):
    page = visit(f"/xref/{MODULE}")
    page.check("[name=debug]")
    expect(page.locator('[id="11"]')).to_be_hidden()
    assert "!dbg" not in page.locator('[id="40"]').inner_text()
    column = (ROOT / MODULE).read_text().split("\n")[39].rindex("!") + 1
    with page.expect_request(lambda request: f"line=40&column={column}" in request.url):
        page.locator('[id="40"] .metadata a').hover()
    page.goto("about:blank")
    page.goto(f"/xref/{MODULE}#12")
    expect(page.locator('[id="12"]')).to_be_visible()
    expect(page.locator('[id="11"]')).to_be_hidden()
