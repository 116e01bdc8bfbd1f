import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_accessibility import serious_violations
from tests.checkouts import commit
from tests.processes import serving

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    top = tmp_path_factory.mktemp("served") / "own"
    commit(top, "Add it", {"a.c": "int a;\nint b = 1; // one\n"})
    commit(top, "Change b", {"a.c": "int top;\nint a;\nint b = 2; // two\n", "test/b.ll": ""})
    with serving(top, "--db", top.parent / "own.db") as address:
        yield address


def test_blame_leads_to_the_version_before(site, visit_in_each):
    page = visit_in_each(f"{site}/xref/own/a.c#3")
    page.keyboard.press("b")
    expect(page.locator(".blame")).to_contain_text(["Change b", "Add it", "Change b"])
    page.keyboard.press("Shift+B")
    expect(page).to_have_url(re.compile(r"\?r=\w{40}&a=true#2$"))
    expect(page.locator(".blame")).to_contain_text(["Add it"])
    expect(page.locator(".listing")).to_contain_text("b = 1")


@pytest.mark.parametrize(
    "url",
    [
        "xref/own/a.c?a=true",
        "xref/own/a.c?r=main~",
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
