"""The reader's place outlasts Back, Reload, typing, folding and a change of view."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.pointer import click_in_place

pytestmark = pytest.mark.slow

MODULE = "examples/clang/distance.ll"


def top_of(page, line):
    page.evaluate("new Promise(done => setTimeout(done, 400))")
    return page.evaluate(f"document.getElementById({line}).getBoundingClientRect().top")


def scroll_to(page, line):
    for _ in range(2):
        page.evaluate(f"document.getElementById({line}).scrollIntoView({{block: 'center'}})")
        top = top_of(page, line)
    return pytest.approx(top, abs=3)


def test_back_and_reload_return_to_the_line_and_the_name(visit_in_each):
    page = visit_in_each("/xref/p/wrapped.c#2737")
    top = scroll_to(page, 2937)
    name = page.locator('[id="2937"] a', has_text="g1467")
    click_in_place(name)
    expect(page.locator('[id="1469"]')).to_be_in_viewport()
    page.evaluate("history.back()")
    expect(name).to_be_focused()
    assert top_of(page, 2937) == top
    page.reload()
    expect(name).to_be_focused()
    assert top_of(page, 2937) == top
    click_in_place(page.locator('[id="2937"] a.def').first)
    page.wait_for_url("**/symbol/*")
    page.evaluate("history.back()")
    expect(page.locator('[id="2937"] a.def').first).to_be_focused()
    assert top_of(page, 2937) == top


def test_typing_and_folding_move_nothing(visit_in_each):
    page = visit_in_each("/xref/p/large.ll#5050")
    top = top_of(page, 5050)
    click_in_place(page.locator(".search input"))
    page.keyboard.type("abc")
    page.keyboard.press("Escape")
    click_in_place(page.get_by_text("debug info", exact=True))
    assert top_of(page, 5050) == pytest.approx(top, abs=3)


def test_folding_keeps_the_top_line_where_it_is(visit_in_each):
    page = visit_in_each(f"/xref/{MODULE}", viewport={"width": 1300, "height": 300})
    page.evaluate("scrollBy(0, document.getElementById(40).getBoundingClientRect().top - 68)")
    top = top_of(page, 40)
    click_in_place(page.get_by_text("debug info", exact=True))
    expect(page.locator('[id="11"]')).to_be_hidden()
    assert top_of(page, 40) == pytest.approx(top, abs=3)


def test_a_new_range_leaves_no_line_lit(visit_in_each):
    page = visit_in_each("/xref/p/large.ll#5")
    page.locator('[id="9"] .n').click()
    expect(page.locator('[id="5"]')).to_have_css("background-color", "rgba(0, 0, 0, 0)")


def test_beside_keeps_its_line_and_steps_through_those_of_a_source_line(visit_in_each):
    page = visit_in_each(f"/xref/{MODULE}#43")
    page.get_by_role("link", name="Beside source").click()
    expect(page.locator('.paired[id="43"]')).to_be_in_viewport()
    page.locator('.aside [data-n="7"]').click()
    page.reload()
    expect(page.locator("#stepper")).to_contain_text("2 lines from line 7")
    page.keyboard.press("p")
    expect(page.locator(".selected")).to_have_id("48")


def test_a_graph_opens_at_the_block_and_keeps_its_zoom(visit_in_each):
    page = visit_in_each("/xref/examples/emitted/squares.ll")
    page.locator("a.nl.def").last.hover()
    label = page.locator("a.nl.def").last.text_content()
    page.get_by_role("link", name="Control-flow graph").click()
    expect(page.locator(".block.asked a").first).to_contain_text(label)
    page.keyboard.press("+")
    page.keyboard.press("ArrowLeft")
    moved = page.locator("#scene").get_attribute("transform")
    page.locator(".block.asked a").first.dispatch_event("click")
    page.wait_for_url("**/xref/**")
    page.evaluate("history.back()")
    expect(page.locator("#scene")).to_have_attribute("transform", moved)


def test_back_opens_the_callers_again(visit_in_each):
    page = visit_in_each("/xref/p/a/lib.ll")
    page.locator("a.def", has_text="@twice").click()
    page.locator("#callers summary").click()
    page.locator("#callers .tree code").click()
    expect(page.locator("h1")).to_contain_text("@main")
    page.evaluate("history.back()")
    expect(page.locator("#callers .tree code")).to_have_text("@main")


def test_an_anchor_past_the_end_says_so(visit_in_each):
    expect(visit_in_each("/xref/p/a/lib.ll#900").locator("#status")).to_contain_text("no line 900")


def test_n_reaches_occurrences_that_are_not_painted_yet(visit_in_each):
    page = visit_in_each("/xref/p/wrapped.c")
    page.locator('[id="1"] a', has_text="rare").focus()
    for key, line in ("n", 3001), ("n", 6001), ("p", 3001):
        page.keyboard.press(key)
        expect(page.locator(f'[id="{line}"] a', has_text="rare")).to_be_focused()
        expect(page.locator(f'[id="{line}"]')).to_be_in_viewport()


def test_painting_keeps_what_is_selected(visit):
    page = visit("/xref/p/wrapped.c")
    chunk = page.locator('.chunk:has([id="3001"])')
    expect(chunk).to_have_attribute("data-pending", "3001")
    chunk.evaluate("""chunk => {
        const text = [...chunk.querySelector(".l").childNodes].at(-1);
        const at = text.data.indexOf("rare");
        getSelection().setBaseAndExtent(text, at + 1, text, at + 4);
    }""")
    page.keyboard.press("Control+f")
    expect(page.locator("[data-pending]")).to_have_count(0, timeout=60_000)
    assert page.evaluate("getSelection().toString()") == "are"


def test_the_keyboard_reaches_a_line_its_names_and_their_cards(visit_in_each):
    page = visit_in_each("/xref/p/large.ll")
    page.keyboard.press("g")
    page.keyboard.type("25\n")
    expect(page.locator(".selected")).to_have_id("25")
    page.keyboard.press("j")
    expect(page.locator(".selected")).to_have_id("26")
    page.keyboard.press("Tab")
    name = page.locator('[id="26"] a.def')
    expect(name).to_be_focused()
    page.keyboard.press("c")
    expect(page.locator("#card a").first).to_be_focused()
    page.keyboard.press("Escape")
    expect(name).to_be_focused()
    page.keyboard.press("c")
    expect(page.locator("#card a").first).to_be_focused()
    page.keyboard.press("Shift+Tab")
    expect(page.locator("#card .shape")).to_be_focused()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile(r"/more/p/large\.ll\?q=defs"))
    page.get_by_role("link", name="all uses").click()
    expect(page.locator("h1")).to_contain_text("refs:%v24")


def test_a_selected_range_is_copied(visit):
    page = visit("/xref/p/a/lib.ll#2-3", permissions=["clipboard-read"])
    page.keyboard.press("Control+c")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == "  %sum = add i32 %x, %x\n  ret i32 %sum\n"


def test_following_a_folded_node_fetches_only_its_own_chunk(visit):
    page = visit("/xref/p/md.ll")
    page.check("[name=metadata]")
    fetched = []
    page.on("request", lambda request: "/chunk/" in request.url and fetched.append(request.url))
    page.evaluate("location.hash = '#20050'")
    expect(page.locator('[id="20051"] a.def')).to_be_in_viewport()
    page.wait_for_load_state("networkidle")
    assert len(fetched) == 1


def test_beside_opens_with_the_source_line_in_view(visit):
    page = visit(f"/beside/{MODULE}#s20", viewport={"width": 640, "height": 400})
    expect(page.locator(".aside .paired")).to_be_in_viewport()


def test_going_to_a_line_takes_a_column_and_a_qualified_name(visit):
    page = visit("/xref/examples/compiler/Builder.cpp")
    entry = page.locator(".outline a[title*='Builder::']").last
    name = "Builder::" + entry.text_content()
    for typed, line in (
        ("3:5", "3"),
        (name, entry.get_attribute("href")[1:]),
        ("3", "3"),
        ("no", "3"),
    ):
        page.locator("#go-to input").fill(typed)
        page.keyboard.press("Enter")
        expect(page.locator(".selected")).to_have_id(line)
