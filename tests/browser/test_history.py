import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import serious_violations
from tests.checkouts import commit
from tests.processes import serving

pytestmark = pytest.mark.slow

TEST = "@g = global i8 0 ; RUN: opt -S %s | FileCheck %s\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("served") / "own"
    commit(top, "Add it", {"a.c": "int a;\nint b = 1; // one\n", "test/c.ll": TEST})
    checked = f"{TEST}; CHECK: @h\n@h = global i8 0\n"
    changed = {"a.c": "int top;\nint a;\nint b = 2; // two\n", "test/c.ll": checked}
    commit(top, "Change b", changed)
    with serving(top, "--db", top.parent / "own.db") as address:
        yield address


def test_blame_leads_to_the_version_before(site, visit_in_each):
    page = visit_in_each(f"{site}/xref/own/a.c#3")
    page.keyboard.press("b")
    expect(page.locator(".blame")).to_contain_text(["Change b", "Add it", "Change b"])
    page.keyboard.press("Shift+B")
    expect(page).to_have_url(re.compile(r"\?r=\w{40}&a=true&arrival=new&by=\w{40}#2$"))
    expect(page.locator(".arrival")).to_contain_text("wrote the line")
    expect(page.locator(".blame")).to_contain_text(["Add it"])
    expect(page.locator(".listing")).to_contain_text("b = 1")


def test_before_is_a_button_too(site, visit):
    page = visit(f"{site}/xref/own/a.c?a=true")
    expect(page.locator(".blame b").first).to_have_text("test")
    page.locator(".blame .before").last.click()
    expect(page.locator(".l.selected")).to_contain_text("b = 1")


def test_with_a_fold_on_each_line_stands_under_its_own_commit(site, visit):
    page = visit(f"{site}/xref/own/test/c.ll?a=true")
    page.get_by_label("CHECK lines").check()
    expect(page.locator(".blame:has(+ [id='3'])")).to_contain_text("Change b")
    expect(page.locator(".blame:visible")).to_have_count(2)


@pytest.mark.parametrize(
    "url",
    [
        "xref/own/a.c?a=true",
        "xref/own/a.c?r=main~",
        "xref/own/test?r=main~",
        "revisions/own",
        "history/own/a.c",
        "commit/own/main",
        "diff/own/a.c?r1=main~",
    ],
)
def test_its_pages_can_be_read(site, visit, url):
    page = visit(f"{site}/{url}")
    assert serious_violations(page) == []
    page.emulate_media(color_scheme="dark")
    page.set_viewport_size({"width": 420, "height": 800})
    assert serious_violations(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 420
