"""Names in code, in cards, in the outline and in trees."""

import pytest
from playwright.sync_api import expect

from tests.browser.pointer import click_in_place
from tests.processes import serving

pytestmark = pytest.mark.slow

MIR = """\
--- |
  target triple = "aarch64"
...
---
name: f
body: |
  bb.0:
    %0:gpr32 = COPY $w0
    %1:gpr32 = ADDWri %0, 0, 0 ; 0 is no register
    $w0 = COPY %1
...
"""
PAD = " " * 50
FILES = {
    "lib/Target/AArch64/AArch64.td": (
        'class Register { string Namespace = "AArch64"; }\ndef W0 : Register;\n'
        "def ADDWri;\ndef GPR32;\n"
    ),
    "lib/Target/AArch64/Use.cpp": "int first() { return AArch64::W0; }\n",
    "a.mir": MIR,
    "zero.ll": "; 0\ndefine i8 @0(i8 %0) {\n  ret i8 %0, !a !0\n}\n!0 = !{}\n",
    "tall.c": "int first;" + "\n" * 17 + "// A word.\n" * 25 + f"int{PAD}documented;\n" + "\n" * 60,
    "run.h": "namespace n { struct A { void run(); }; struct B { void run(); void own(); }; }\n",
    "run.cpp": '#include "run.h"\nusing namespace n;\n'
    + "".join(f"void {name}() {{}}\n" for name in ("A::run", "B::run", "B::own")),
    "calls.c": "void callee(void) {}\n"
    + "".join(f"void caller{n}(void) {{ callee(); }}\n" for n in range(45)),
}


@pytest.fixture(scope="module")
def site(index_of):
    with serving("--db", index_of(FILES)) as address:
        yield address


@pytest.mark.parametrize(
    ("path", "name", "lines"),
    [
        ("a.mir", "$w0", [8, 10]),
        ("a.mir", "%0", [8, 9]),
        ("zero.ll", "%0", [2, 3]),
        ("zero.ll", "!0", [3, 5]),
    ],
)
def test_a_card_leads_to_the_lines_of_the_name_as_it_is_written(visit, site, path, name, lines):
    page = visit(f"{site}/xref/p/{path}")
    page.locator(".listing a", has_text=name).first.hover()
    page.get_by_role("link", name="Lines matching").click()
    page.wait_for_url("**/more/**")
    assert [int(each.get_attribute("data-n")) for each in page.locator(".rows .n").all()] == lines


def test_the_uses_of_a_record_are_headed_as_uses(visit, site):
    page = visit(f"{site}/xref/p/lib/Target/AArch64/AArch64.td")
    page.locator(".listing a", has_text="W0").hover()
    expect(page.locator("#card dt:has(+ dd a[href*='Use.cpp'])")).to_have_text("Used in")


@pytest.mark.parametrize("top", [100, 400, 700])
def test_a_tall_card_is_whole_and_spares_its_name(visit, site, top):
    page = visit(f"{site}/xref/p/tall.c", viewport={"width": 1280, "height": 800})
    name = page.locator(".listing a", has_text="documented")
    name.evaluate(f"name => scrollBy(0, name.getBoundingClientRect().top - {top})")
    name.hover()
    card = page.locator("#card")
    expect(card).to_be_in_viewport(ratio=1)
    assert 400 < card.evaluate("card => card.scrollHeight") == card.evaluate("c => c.clientHeight")
    name.click(trial=True, timeout=2000)


def test_the_outline_gives_namesakes_their_classes(visit, site):
    page = visit(f"{site}/xref/p/run.cpp")
    expect(page.locator(".outline a")).to_have_text(["A::run", "B::run", "own"])
    page.goto(f"{site}/xref/p/run.h")
    expect(page.locator(".outline .owner").first).to_be_hidden()
    page.locator(".outline input").fill("run")
    expect(page.locator(".outline .owner:visible")).to_have_text(["A::", "B::"])


@pytest.mark.parametrize(("reach", "text"), [(1, "caller0"), (13 / 7, "caller0(void)")])
def test_a_drag_that_starts_on_a_name_selects_text(visit_in_each, site, reach, text):
    page = visit_in_each(f"{site}/xref/p/calls.c")
    name = page.locator('[id="2"] a.def')
    box = name.bounding_box()
    page.mouse.move(box["x"] + 1, box["y"] + 8)
    page.mouse.down()
    page.wait_for_timeout(100)  # A hand rests before it moves.
    page.mouse.move(box["x"] + box["width"] * reach - 1, box["y"] + 8, steps=8)
    page.mouse.up()
    assert page.evaluate("getSelection().toString()") == text
    click_in_place(name)
    page.wait_for_url("**/symbol/*")


def test_a_drag_goes_through_the_card_of_its_name(visit, site):
    page = visit(f"{site}/xref/p/calls.c")
    page.locator('[id="2"] a.def').hover(position={"x": 1, "y": 8})
    expect(page.locator("#card")).to_be_visible()
    end = page.locator('[id="4"] a.def').bounding_box()
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] - 1, end["y"] + 8, steps=8)
    page.mouse.up()
    assert page.evaluate("getSelection().toString()").endswith("callee(); }\nvoid caller2")


@pytest.mark.parametrize("rows", ["#callers .where a", "#references .n"])
def test_back_returns_to_the_place_while_callers_is_open(visit, site, rows):
    page = visit(f"{site}/xref/p/calls.c")
    page.locator('[id="1"] a.def').click()
    page.locator("#callers summary").click()
    link = page.locator(rows).nth(40)
    link.scroll_into_view_if_needed()
    box = link.bounding_box()
    click_in_place(link)
    page.wait_for_url("**/xref/**")
    held = []
    page.route("**/fragment/tree/**", lambda route: held.append(route))
    with page.expect_request("**/fragment/tree/**"):
        page.go_back()
    page.wait_for_timeout(300)  # The tree arrives after the browser has placed the page.
    held[0].continue_()
    expect(page.locator("#callers .tree")).to_be_attached()
    expect(link).to_be_focused()
    assert link.bounding_box() == pytest.approx(box, abs=2)
