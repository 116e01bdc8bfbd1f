import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import serious_violations
from tests.processes import serving
from tests.trees import ROOT

pytestmark = pytest.mark.slow

TIMELINE = "/timeline/examples/passes/energy.log?function=energy"


def test_keys_step_and_a_click_gives_the_fate(visit_in_each):
    page = visit_in_each(TIMELINE)
    first = page.locator(".step h2").inner_text()
    page.keyboard.press("j")
    expect(page.locator(".step h2")).not_to_have_text(first)
    page.locator("#steps > a", has_text="InstCombinePass").first.click()
    cell = page.locator("td.gone[data-line]", has_text="mul nsw i32 %bias")
    cell.click(position={"x": 600, "y": 5})
    expect(page.locator("#fate")).to_contain_text("Removed by InstCombinePass")
    expect(page.locator("td.chosen")).to_be_in_viewport()


def test_a_name_in_the_diff_has_its_card(visit):
    page = visit(TIMELINE)
    page.locator(".diff a", has_text="%count").last.hover()
    expect(page.locator("#card")).to_contain_text("%count")
    assert serious_violations(page) == []
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 420, "height": 800})
    assert serious_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 420


@pytest.fixture
def site(tmp_path):
    with serving(ROOT / "examples/emitted/runtime.ll", "--pastes", tmp_path) as address:
        yield address


def test_paste_optimize_and_delete(site, visit):
    page = visit(f"{site}/paste")
    assert serious_violations(page) == []
    page.fill("textarea", "define i8 @f(i8 %x) {\n  %y = add i8 %x, 0\n  ret i8 %y\n}\n")
    page.click("#paste button")
    page.get_by_role("button", name="O2").click()
    expect(page.locator("td.gone[data-line]").first).to_contain_text("add i8")
    page.go_back()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete it").click()
    expect(page.locator(".notice")).to_have_text("The paste is deleted.")
    page.set_input_files("[type=file]", ROOT / "examples/passes/energy.log")
    expect(page).to_have_url(re.compile(r"/xref/paste-\w+/energy.log"))
