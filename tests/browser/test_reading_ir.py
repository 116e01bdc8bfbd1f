import pytest
from playwright.sync_api import expect

from tests.processes import serving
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


def test_a_source_line_leads_into_every_part_of_a_large_module(visit, index_of):
    def function(name, location):
        return f"define void @{name}() {{\n  ret void, !dbg !{location}\n}}\n"

    module = function("a", 2) + "\n" * 10_000 + function("b", 2) + function("c", 3)
    module += '!0 = !DIFile(filename: "m.c", directory: "/p")\n!1 = !DISubprogram(file: !0)\n'
    module += "!2 = !DILocation(line: 1, scope: !1)\n!3 = !DILocation(line: 2, scope: !1)\n"
    with serving("--db", index_of({"m.ll": module, "m.c": "int a;\nint b;\n"})) as address:
        page = visit(f"{address}/beside/p/m.ll#s1")
        expect(page.locator("#stepper output")).to_have_text("2 lines from line 1")
        assert page.locator("[aria-label=IR] .l").count() == 10_000
        page.keyboard.press("n")
        expect(page.locator(".selected")).to_have_id("2")
        page.keyboard.press("n")
        expect(page.locator(".selected")).to_have_id("10005")
        expect(page.locator("#stepper output")).to_have_text("2 of 2 lines from line 1")
        page.goto(f"{address}/beside/p/m.ll#s2")
        expect(page.locator("[aria-label=IR] .paired")).to_have_id("10008")


def test_an_instruction_of_another_file_brings_its_source_or_names_it(visit, index_of):
    module = "".join(
        f"define void @f{n}() {{\n  ret void, !dbg !{n}2\n}}\n"
        f'!{n}0 = !DIFile(filename: "{name}", directory: "/p")\n'
        f"!{n}1 = !DISubprogram(file: !{n}0)\n!{n}2 = !DILocation(line: 2, scope: !{n}1)\n"
        for n, name in enumerate(["m.c", "m.h", "/usr/include/far.h"], 1)
    )
    files = {"m.ll": module, "m.c": "int a;\nint b;\n", "m.h": "int c;\nint d;\n"}
    with serving("--db", index_of(files)) as address:
        page = visit(f"{address}/beside/p/m.ll?source=p/m.c")
        box = page.locator('[id="8"]').bounding_box()
        page.click('[id="8"] > .n')
        expect(page.locator(".aside .paired")).to_have_text("int d;")
        page.wait_for_load_state("networkidle")
        assert page.locator('[id="8"]').bounding_box()["y"] == pytest.approx(box["y"], abs=2)
        page.click('[id="14"] > .n')
        expect(page.locator("#origin")).to_have_text("from far.h:2, which is not in the tree")
        page.click('[id="3"] > .n')
        expect(page.locator("#origin")).to_have_text("no source line")
        page.click('[id="8"] > .n')
        page.get_by_role("link", name="m.c", exact=True).click()
        expect(page.locator("#origin")).to_have_text("from m.h:2")
        expect(page.locator(".aside")).to_contain_text("int a;")
