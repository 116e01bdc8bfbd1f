import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.app.test_api import TREE
from tests.processes import serving
from tests.trees import ROOT, program

LONG_FUNCTIONS = "".join(
    f"define i32 @f{number}(i32 %x) {{\n"
    + "".join(f"  %v{line} = add i32 %x, {line}\n" for line in range(97))
    + "  ret i32 %x\n}\n"
    for number in range(160)
)
LONG_LINE = f'@text = constant {{ [300 x i8], ptr }} {{ [300 x i8] c"{"a" * 300}", ptr @text }}\n'
# Its lines wrap, so the height of a chunk is known only once it has been seen.
WRAPPED = "int rare();\n" + "".join(
    f"int g{n}(int a) {{ return a + {'rare()' if n % 3000 == 2999 else 'a'} + g{n // 2}(a); }}"
    f" // {'words ' * (n % 7 * 12)}\n"
    for n in range(9000)
)
METADATA = "@g = global i8 0, !note !29999\n" + "".join(
    f"!{n} = !{{!{n // 2}, i32 {n}}}\n" for n in range(30_000)
)
FILES = {"large.ll": LONG_FUNCTIONS, "long.ll": LONG_LINE, "wrapped.c": WRAPPED, "md.ll": METADATA}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def address(index_of):
    """Serves the projects `p` and `examples`."""
    own = index_of(TREE | FILES | {"README.md": "# Own\n\nSee [the library](a/lib.ll).\n"})
    with serving("--db", own, "--db", index_of(ROOT / "examples", name="examples")) as address:
        yield address


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="package")
def chromium(playwright):
    """The whole browser will do too, but each of its windows takes a second more."""
    path = shutil.which("chromium-headless-shell") or program("chromium")
    flags = ["--disable-background-networking", "--disable-gpu"]
    return playwright.chromium.launch(executable_path=path, args=flags)


@pytest.fixture(scope="package")
def firefox(playwright):
    """This channel drives an unpatched Firefox. It loses track of a page that Back revives."""
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=program("firefox-esr"),
        firefox_user_prefs={"browser.sessionhistory.max_total_viewers": 0},
    )


def _visiting(browser, address):
    errors, contexts = [], []

    def open_page(url, **options):
        contexts.append(browser.new_context(base_url=address, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(url)
        if browser.browser_type.name == "chromium":  # Firefox does not always report this.
            page.wait_for_load_state("networkidle")
        return page

    open_page.errors = errors
    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def visit(chromium, address):
    """Opens a URL in a new window. An error in a script fails the test."""
    yield from _visiting(chromium, address)


@pytest.fixture(params=["chromium", pytest.param("firefox", marks=pytest.mark.slow)])
def visit_in_each(request, address):
    yield from _visiting(request.getfixturevalue(request.param), address)
