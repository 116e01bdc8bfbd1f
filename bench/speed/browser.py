"""The part `browser`: a large IR file in Chromium."""

import re
import shutil
from collections.abc import Iterator

from playwright.sync_api import Page, sync_playwright
from playwright.sync_api import TimeoutError as BrowserTimeoutError

from bench.speed.drawing import Drawer
from bench.speed.server import HOST, Client, serving
from bench.speed.table import MB, Row, duration, percentile
from bench.speed.workspace import Workspace

MOST_BYTES = 4.5 * MB
SMOOTH_FRAME_SECONDS = 0.034
"""Two frames at 60 Hz."""

_NOTE_WHEN_READABLE = """
const look = () => document.getElementById("1")
  ? requestAnimationFrame(() => { window.readableAt = performance.now(); })
  : requestAnimationFrame(look);
look();
"""
_SCROLL = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const times = [];
  let last = await frame();
  for (let n = 1, line; n < 1200 && (line = document.getElementById(n)); n += 5) {
    line.scrollIntoView();
    const now = await frame();
    times.push(now - last);
    last = now;
  }
  return times;
}"""
_IS_IN_VIEW = """number => {
  const box = document.getElementById(number).getBoundingClientRect();
  return box.height > 0 && box.bottom > 0 && box.top < innerHeight;
}"""
_FIND = """text => {
  getSelection().collapse(document.getElementById("1"));
  return window.find(text, true) && +getSelection().anchorNode.parentElement.closest(".l")?.id;
}"""


def measure_browser(space: Workspace) -> Iterator[Row]:
    drawer = Drawer(space.db, space.chance("browser"))
    modules = [f for f in drawer.files if f.language == "llvm" and f.lines and f.size <= MOST_BYTES]
    if not modules:
        return
    file = max(modules, key=lambda file: file.size)
    with serving(space.db) as server, sync_playwright() as playwright:
        Client(server).get("/")
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        address = f"http://{HOST}:{server.port}{drawer.page(file)}"
        page = browser.new_page()
        page.set_default_timeout(120_000)
        yield _opening(page, address, f"{file.size / MB:.1f} MB of IR in Chromium", file.path)
        yield _scrolling(page)
        line, word = _last_new_word(drawer.text(file))
        yield _works(f"Find, on line {line:,}", page.evaluate(_FIND, word) == line)
        page.close()
        far = file.lines * 9 // 10 + 1
        yield _works(f"An anchor, on line {far:,}", _shows(browser.new_page(), address, far))
        browser.close()


def _opening(page: Page, address: str, what: str, path: str) -> Row:
    page.add_init_script(_NOTE_WHEN_READABLE)
    page.goto(address)
    readable = page.wait_for_function("window.readableAt").json_value() / 1000
    loaded = page.evaluate("performance.getEntriesByType('navigation')[0].domComplete") / 1000
    figures = f"{duration(readable)} (all loaded in {duration(loaded)})"
    return Row(f"{what}, readable", figures, goal="≤ 1 s", met=readable <= 1, note=path)


def _scrolling(page: Page) -> Row:
    frames = [milliseconds / 1000 for milliseconds in page.evaluate(_SCROLL)]
    median, p95 = percentile(frames, 50), percentile(frames, 95)
    return Row(
        "Frames while scrolling, p95",
        f"{duration(p95)} (median {duration(median)}, longest {duration(max(frames))})",
        goal=f"≤ {duration(SMOOTH_FRAME_SECONDS)}",
        met=p95 <= SMOOTH_FRAME_SECONDS,
    )


def _shows(page: Page, address: str, line: int) -> bool:
    """Whether the line is in view once its surroundings have been painted."""
    try:
        page.goto(f"{address}#{line}", wait_until="networkidle", timeout=120_000)
    except BrowserTimeoutError:
        return False
    return bool(page.evaluate(_IS_IN_VIEW, line))


def _last_new_word(text: str) -> tuple[int, str]:
    """The word whose first occurrence is furthest down, and the line of that."""
    words = list(dict.fromkeys(re.findall(r"\w{3,}", text)))[-200:]
    word = max(words, key=text.find)
    return text.count("\n", 0, text.find(word)) + 1, word


def _works(what: str, works: bool) -> Row:
    return Row(what, "works" if works else "fails", goal="works", met=works)
