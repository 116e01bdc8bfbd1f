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

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def address(index_of):
    """Serves the projects `p` and `examples`."""
    own = index_of(TREE | {"large.ll": LONG_FUNCTIONS, "long.ll": LONG_LINE})
    with serving("--db", own, "--db", index_of(ROOT / "examples", name="examples")) as address:
        yield address


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program("chromium"), args=["--disable-background-networking"]
        )


@pytest.fixture
def visit(browser, address):
    """Opens a URL in a new window. An error in a script fails the test."""
    errors, contexts = [], []

    def open_page(url, **options):
        contexts.append(browser.new_context(base_url=address, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error.message))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(url, wait_until="networkidle")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []
