"""An anchor, a link and the switcher select the lines that were meant."""

import re

import httpx
import pytest
from playwright.sync_api import expect

from tests.browser.pointer import click_in_place
from tests.processes import eventually, serving

pytestmark = pytest.mark.slow

NUMBERED = "; A line.\n" * 5 + "".join(f"@{n} = global i8 {n}\n" for n in range(40))
CLASSES = "".join(f"struct C{n} {{\n  int run();\n}};\n" for n in range(30))
METHODS = "".join(f"int C{n}::run() {{\n  return {n};\n}}\n" for n in range(30))
SOURCE = CLASSES + METHODS + "enum { Red1, Red10 };\n"
MODULE = "".join(f"define void @f{n}() {{\n  ret void\n}}\n" for n in range(9))
LOG = "".join(f"; *** IR Dump After A on f{n} ***\n{MODULE.split('}')[n]}}}\n" for n in range(2))
# Lines come before the method of C5, which is at 106, and within it.
EDITED = "// One.\n" * 3 + SOURCE.replace("  return 5;\n", "  return 5;\n" + "  // Two.\n" * 30)


@pytest.fixture(scope="module")
def two(index_of):
    same = {"n.ll": NUMBERED, "a.log": LOG}
    old = index_of(same | {"a.cpp": SOURCE + "int gone;\n", "a.ll": MODULE}, name="old")
    new = index_of(same | {"a.cpp": EDITED, "a.ll": "; A line.\n" * 6 + MODULE}, name="new")
    with serving("--db", old, "--db", new) as address:
        yield address


def expect_selected(page, first, last=None):
    expect(page.locator(".selected").first).to_have_id(str(first))
    expect(page.locator(".selected").last).to_have_id(str(last or first))


def switch(page):
    click_in_place(page.locator(".switcher summary"))
    click_in_place(page.locator(".switcher").get_by_text("new"))
    page.wait_for_url("**/new/**")


def test_a_number_is_a_line_and_a_numbered_global_has_its_sigil(visit, two):
    page = visit(f"{two}/xref/old/n.ll#10", permissions=["clipboard-read"])
    expect_selected(page, 10)
    page.locator('[id="11"] .n').click(modifiers=["Shift"])
    expect(page).to_have_url(re.compile("#10-11$"))
    page.keyboard.press("Control+c")
    assert page.evaluate("navigator.clipboard.readText()") == "@4 = global i8 4\n@5 = global i8 5\n"
    for typed, line in ("20", 20), ("@20", 26), ("L7", 7):
        page.locator("#go-to input").fill(typed)
        page.keyboard.press("Enter")
        expect_selected(page, line)


@pytest.mark.parametrize(
    ("anchor", "lines"), [("106-108", (109, 141)), ("107", (110,)), ("C7::run", (145,))]
)
def test_the_switcher_finds_each_end_of_a_selection(visit, two, anchor, lines):
    page = visit(f"{two}/xref/old/a.cpp#{anchor}")
    switch(page)
    expect_selected(page, *lines)


def test_the_switcher_admits_that_a_line_is_gone(visit, two):
    page = visit(f"{two}/xref/old/a.cpp#182")
    switch(page)
    expect(page.locator("#status")).to_contain_text("may be another line")


@pytest.mark.parametrize(
    ("url", "heading"),
    [
        ("more/old/a.cpp?refs=run", "Lines Matching refs:run"),
        ("graph/old/a.ll?line=14", "@f4"),
        ("timeline/old/a.log?function=f1", "f1"),
    ],
)
def test_the_switcher_keeps_the_query_or_the_function(visit, two, url, heading):
    page = visit(f"{two}/{url}")
    switch(page)
    expect(page.locator("h1")).to_have_text(heading)


def test_nothing_covers_the_switcher_in_a_narrow_window(visit, two):
    page = visit(f"{two}/xref/new/a.cpp", viewport={"width": 500, "height": 600})
    page.locator(".switcher summary").click()
    for row in page.locator(".switcher a").all():
        assert row.evaluate("""row => {
            const { left, right, top, height } = row.getBoundingClientRect();
            const isOnTop = x => document.elementFromPoint(x, top + height / 2) === row;
            return [left + 2, right - 2].every(isOnTop);
        }""")


@pytest.fixture
def changing(index_of, chromium):
    """Gives the address, and a function after which the edited file is served."""
    served = index_of({"a.cpp": SOURCE, "b.cpp": "int f(C7 c) { return c.run(); }\n"})
    with serving("--db", served) as address:

        def edit():
            index_of({"a.cpp": EDITED}).replace(served)
            eventually(lambda: "One" in httpx.get(f"{address}/raw/p/a.cpp").text)

        yield address, edit
        for context in chromium.contexts:  # A page would go on polling the server.
            context.close()


def test_a_suggestion_from_a_newer_index_loads_the_open_file_again(visit, changing):
    page = visit(f"{changing[0]}/xref/p/a.cpp#5")
    changing[1]()
    page.locator(".search input").fill("C7::run")
    page.locator("#suggestions a").first.click()
    expect(page.locator(".selected")).to_contain_text("int C7::run()")
    expect(page).to_have_url(re.compile(r"a\.cpp#145$"))
    visit.errors[:] = [each for each in visit.errors if "409" not in each]


@pytest.mark.parametrize(("name", "line"), [("C7::run", 145), ("Red1", 214)])
def test_a_listed_symbol_of_an_older_index_is_found_by_its_name(visit, changing, name, line):
    page = visit(f"{changing[0]}/search?defs={name}")
    changing[1]()
    page.locator(".symbols .where a").first.click()
    expect_selected(page, line)


def test_a_reload_finds_a_selection_that_has_moved_within_the_view(visit, changing):
    page = visit(f"{changing[0]}/xref/p/a.cpp#107-109")
    changing[1]()
    page.reload()
    expect_selected(page, 110, 142)
    visit.errors[:] = [each for each in visit.errors if "409" not in each]
