import re

from playwright.sync_api import expect


def name_on(page, line, text):
    return page.locator(f'[id="{line}"] a', has_text=text).first


def test_hovering_lights_up_the_symbol_and_not_its_spelling(visit):
    page = visit("/xref/p/shape.cpp")
    name_on(page, 10, "Side").hover()
    expect(page.locator("#card")).to_contain_text("local Side")
    expect(page.locator("#card")).to_contain_text("1 reference")
    lit = page.eval_on_selector_all(".lit", "names => names.map(name => name.parentElement.id)")
    assert lit == ["8", "10"]


def test_clicks_lead_from_a_use_to_the_definition_and_on_to_its_references(visit):
    page = visit("/xref/p/b/main.ll")
    name_on(page, 8, "@twice").click()
    expect(page).to_have_url(re.compile(r"/xref/p/a/lib\.ll#1$"))
    name_on(page, 1, "@twice").click()
    expect(page.locator("#references")).to_contain_text("in main()")


def test_a_range_is_selected_by_its_anchor_and_by_shift_click(visit):
    page = visit("/xref/p/large.ll#5003-5005")
    expect(page.locator(".selected")).to_have_count(3)
    expect(page.locator('[id="5003"]')).to_be_in_viewport()
    page.locator('[id="5008"] .n').click(modifiers=["Shift"])
    expect(page).to_have_url(re.compile("#5003-5008$"))


def test_far_into_a_large_file_names_are_links_and_the_function_is_pinned(visit):
    page = visit("/xref/p/large.ll#15050")
    expect(name_on(page, 15050, "%x")).to_have_attribute("href", "#15001")
    expect(page.locator('[id="15050"]')).to_be_in_viewport()
    expect(page.locator("#current-function")).to_have_text("f150()")
    expect(page.locator(".outline .here")).to_have_text("@f150")


def test_the_keyboard_reaches_occurrences_help_and_search(visit):
    page = visit("/xref/p/a/lib.ll")
    name_on(page, 2, "%sum").focus()
    page.keyboard.press("n")
    expect(name_on(page, 3, "%sum")).to_be_focused()
    page.keyboard.press("p")
    expect(name_on(page, 2, "%sum")).to_be_focused()
    page.keyboard.press("?")
    expect(page.locator("#help")).to_be_visible()
    page.keyboard.press("Escape")
    page.keyboard.press("/")
    page.keyboard.type("defs:twice\n")
    expect(page.locator(".hits .file")).to_have_text("p/a/lib.ll")


def test_copied_code_has_no_line_numbers(visit):
    page = visit("/xref/p/a/lib.ll")
    copied = page.evaluate(
        """() => {
            const line = (number) => document.getElementById(number);
            getSelection().setBaseAndExtent(line(2), 0, line(4), 0);
            return getSelection().toString();
        }"""
    )
    assert copied.rstrip("\n") == "  %sum = add i32 %x, %x\n  ret i32 %sum"


def test_a_cut_line_has_cards_and_opens_on_a_click(visit):
    page = visit("/more/p/long.ll?refs=ptr")
    page.locator(".rows a", has_text="@text").last.hover()
    expect(page.locator("#card")).to_contain_text("global @text")
    page.locator(".cut").click()
    expect(page.locator(".rows code")).to_contain_text("a" * 300)


def test_mentions_are_dimmed_and_can_be_hidden_without_scripts(visit):
    page = visit("/more/p/shape.cpp?defs=Side", java_script_enabled=False)
    quiet = page.locator(".count").evaluate("count => getComputedStyle(count).color")
    expect(page.locator(".rows .definition code")).not_to_have_css("color", quiet)
    expect(page.locator(".rows .comment code")).to_have_css("color", quiet)
    expect(page.locator(".rows .read code a").first).to_have_css("color", quiet)
    page.get_by_label("Hide comments").check()
    expect(page.locator(".rows li:visible")).to_have_count(3)


def test_the_theme_follows_the_system_until_it_is_switched(visit):
    page = visit("/", color_scheme="dark")
    dark = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.keyboard.press("t")
    page.reload()
    expect(page.locator("body")).not_to_have_css("background-color", dark)


def test_keys_step_through_findings_and_open_llvms_text(visit):
    page = visit("/xref/examples/broken/dominance.ll")
    page.keyboard.press("]")
    expect(page.locator(".finding summary")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".finding samp")).to_be_visible()


def test_the_callers_of_a_function_open_in_place(visit):
    page = visit("/xref/p/a/lib.ll")
    name_on(page, 1, "@twice").click()
    page.locator("#callers summary").click()
    expect(page.locator("#callers .tree code")).to_have_text("@main")


def test_a_pass_and_a_string_literal_have_cards(visit):
    page = visit("/xref/examples/emitted/promote.ll")
    page.get_by_text("mem2reg", exact=True).hover()
    expect(page.locator("#card")).to_contain_text("PromotePass")
    page = visit("/xref/examples/compiler/CodeGen.cpp")
    page.get_by_text('"for.cond"').hover()
    expect(page.locator("#card")).to_contain_text("squares.ll")


def test_a_reader_may_have_a_link_to_their_editor(visit):
    page = visit("/xref/p/large.ll#26")
    link = page.locator("#open-in-editor")
    expect(link).to_be_hidden()
    page.keyboard.press("?")
    page.locator("#editor-url").fill("vscode://file/src/{project}/{path}:{line}")
    page.reload()
    link.focus()
    expect(link).to_have_attribute("href", "vscode://file/src/p/large.ll:26")
