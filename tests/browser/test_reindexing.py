"""An open page never mixes two indexes."""

import re
import time

import httpx
import pytest
from playwright.sync_api import expect

from indexer.options.given import Options
from indexer.processes.pool import InProcess
from indexer.stages.pipeline import build_index
from tests.browser.pointer import click_in_place
from tests.processes import serving
from tests.trees import write_tree

pytestmark = pytest.mark.slow

TEXT = "".join(f"int Left{n}, Right{n};\n" for n in range(400))
FUNCTIONS = "".join(f"define void @f{n}() {{\n  ret void\n}}\n" for n in range(9))


@pytest.fixture
def site(tmp_path):
    """Gives the address, and a function that indexes the tree again with a.c changed."""

    def index(text, name=None):
        files = {"a.c": text, "a.ll": "; A line.\n" * text.count("added") + FUNCTIONS} | {
            f"{n}.txt": "word\n" for n in range(30)
        }
        options = Options(name, executor=InProcess())
        build_index(write_tree(tmp_path / "tree", files), tmp_path / "a.db", options)

    index(TEXT, "one")
    build_index(tmp_path / "tree", tmp_path / "b.db", Options("two", executor=InProcess()))
    with serving("--db", tmp_path / "a.db", "--db", tmp_path / "b.db") as address:
        yield address, index


def test_a_changed_file_offers_a_reload_that_keeps_the_place(site, visit_in_each):
    address, index = site
    page = visit_in_each(f"{address}/xref/one/a.c#200")
    index("int added;\n" * 150 + TEXT)
    for _ in range(20):  # The server looks for a new index now and then.
        page.locator('[id="200"] .def').first.hover()
        page.locator('[id="200"] .def').last.hover()
        page.wait_for_timeout(600)
        if "has changed" in page.locator("#status").text_content():
            break
    expect(page.locator("#card")).to_be_hidden()
    page.get_by_role("button", name="Reload").click()
    expect(page.locator(".selected")).to_contain_text("Right199")
    expect(page.locator('[id="350"]')).to_be_in_viewport()
    visit_in_each.errors[:] = [each for each in visit_in_each.errors if "409" not in each]


def test_the_switcher_keeps_the_line_and_closes_on_escape(site, visit_in_each):
    page = visit_in_each(f"{site[0]}/xref/one/a.c#200")
    click_in_place(page.locator(".switcher summary"))
    page.keyboard.press("Escape")
    expect(page.locator(".switcher div")).to_be_hidden()
    click_in_place(page.locator(".switcher summary"))
    click_in_place(page.locator(".switcher").get_by_text("two"))
    expect(page).to_have_url(re.compile(r"/xref/two/a\.c#200$"))


def add_lines(site, count):
    site[1]("int added;\n" * count + TEXT)
    while "added" not in httpx.get(f"{site[0]}/raw/one/a.c").text:
        time.sleep(0.1)


def test_a_link_of_an_earlier_index_finds_its_line_again(site, visit):
    page = visit(f"{site[0]}/search?q=Right199+project:one")
    add_lines(site, 30)
    page.locator(".rows .n").click()
    expect(page.locator(".selected")).to_have_id("230")
    expect(page.locator("#status")).to_contain_text("The index has changed")


def test_the_switcher_finds_the_line_in_a_file_that_differs(site, visit):
    add_lines(site, 30)
    page = visit(f"{site[0]}/xref/two/a.c#200")
    click_in_place(page.locator(".switcher summary"))
    click_in_place(page.locator(".switcher").get_by_text("one"))
    expect(page.locator(".selected")).to_have_id("230")


def test_a_graph_is_still_of_its_function_after_a_reload(site, visit):
    page = visit(f"{site[0]}/xref/one/a.ll#14")
    page.get_by_role("link", name="Graph").click()
    expect(page).to_have_url(re.compile("function="))
    add_lines(site, 6)
    page.reload()
    expect(page.locator("h1")).to_have_text("@f4")


def test_a_failed_fetch_is_told(visit):
    page = visit("/xref/p/a/lib.ll")
    page.route("**/fragment/**", lambda route: route.abort())
    page.locator("a.def").first.hover()
    expect(page.locator("#status")).to_contain_text("does not answer")
    visit.errors.clear()
