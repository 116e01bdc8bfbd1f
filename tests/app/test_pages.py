from urllib.parse import quote

import pytest

from app.queries.files.code.rows import kept_ranges
from tests.app.test_api import TREE
from tests.asking import get, page
from tests.trees import ROOT

HOSTILE_NAME = '<img src=x onerror="go()"> #?%&.ll'
HOSTILE_TEXT = '; <script>go()</script> &amp;\n@"</a><b>" = global ptr @"</a><b>" ; é 🙂 ptr\n'
LONG_LINE = f'@text = constant [999 x i8] c"{"a" * 999}", ptr null ; {"b" * 999}\n'


@pytest.fixture(scope="module")
def client(client_of):
    return client_of(
        TREE
        | {
            HOSTILE_NAME: HOSTILE_TEXT,
            "long.ll": LONG_LINE,
            "tool.py": "def run():\n    return 'x' # done\n",
            "image.png": b"\x89PNG\r\n\x1a\n\0\0\0\r",
            "large.ll": "".join(f"@g{n} = global [2 x i8] [i8 1, i8 2]\n" for n in range(9000)),
        }
    )


def link(client, path, line, text):
    found = page(client, f"/xref/p/{path}").one(f"#{line}").all("a")
    return next(each for each in found if each.text == text)


def test_a_page_shows_exactly_its_files_text(examples):
    files = [file for file in (ROOT / "examples").rglob("*") if file.is_file()]
    assert files
    for file in files:
        listing = page(examples, f"/xref/{file.relative_to(ROOT)}").one(".listing")
        assert "".join(line.text for line in listing.all(".l")) == file.read_text()


def test_a_reference_goes_to_its_definition(client):
    assert link(client, "a/lib.ll", 3, "%sum").attributes["href"] == "#2"
    assert link(client, "b/main.ll", 8, "@twice").attributes["href"] == "/xref/p/a/lib.ll#1"
    assert link(client, "shape.h", 4, "area").attributes["href"] == "/xref/p/shape.cpp#3"


def test_a_definition_goes_to_its_symbol_page(client):
    definition = link(client, "shape.cpp", 3, "area")
    assert "def" in definition.classes
    shown = page(client, definition.attributes["href"])
    assert shown.one("h1").words == "method geo::Shape::area"
    assert shown.one(".doc").words == "In square metres."
    (row,) = shown.one("#references").all("li")
    assert (row.one("b").text, row.one(".about").words) == ("area", "call in total()")


def test_several_definitions_go_to_a_list(client):
    reference = link(client, "b/main.ll", 9, "@shared")
    assert "several" in reference.classes
    files = page(client, reference.attributes["href"]).all(".file")
    assert [each.words for each in files] == ["p/b/lib.ll", "p/a/lib.ll"]


def test_only_an_unreferenced_definition_is_marked(client):
    assert "unused" in link(client, "a/lib.ll", 8, "@hidden").classes
    assert "unused" in link(client, "b/main.ll", 6, "%ptr.addr").classes
    assert "unused" not in link(client, "a/lib.ll", 1, "@twice").classes


@pytest.mark.slow
def test_every_link_of_the_examples_leads_somewhere(examples):
    seen, waiting = set(), ["/"]
    while waiting:
        url = waiting.pop()
        shown = page(examples, url)
        if url == "/" or url.startswith("/xref"):
            links = {each.attributes.get("href", "").partition("#")[0] for each in shown.all("a")}
            waiting += [each for each in links - seen if each and not each.startswith("/raw")]
            seen |= links
    assert any(url.startswith("/symbol") for url in seen)


def test_lines_matching_names_the_function_and_the_kind(client):
    shown = page(client, "/more/p/shape.cpp", defs="Side")
    assert shown.one("h1").words == "Lines Matching defs:Side"
    rows = {row.one("code").attributes["data-line"]: row for row in shown.one(".rows").all("li")}
    assert rows["8"].one(".about").words == "local in total()"
    assert "comment" in rows["4"].classes


def test_a_long_line_is_cut_around_its_match_and_can_be_made_whole(client):
    code = page(client, "/more/p/long.ll", refs="ptr").one(".rows").one("code")
    assert code.one("b").text == "ptr"
    assert len(code.text) < 100
    before, after = (
        page(client, "/fragment/text/p/long.ll", start=cut["data-start"], end=cut["data-end"]).text
        for cut in (each.attributes for each in code.all(".cut"))
    )
    assert before + code.text.strip("…") + after == LONG_LINE.rstrip()


def test_matches_that_are_close_share_one_window():
    assert kept_ranges(0, 1000, [(100, 103), (150, 153), (900, 903)]) == [(60, 193), (860, 943)]


def test_names_and_contents_stay_text(client):
    url = f"/xref/p/{quote(HOSTILE_NAME)}"
    assert url in [each.attributes["href"] for each in page(client, "/xref/p").all("a")]
    assert page(client, url).one(".listing").text == HOSTILE_TEXT
    (symbol,) = get(client, "/api/symbols", q="</a><b>")["symbols"]
    for shown in (
        page(client, url),
        page(client, "/"),
        page(client, f"/symbol/{symbol['id']}"),
        page(client, "/search", refs="ptr"),
        page(client, url.replace("xref", "more"), refs="ptr"),
        page(client, url + "x", status=404),
    ):
        assert not shown.all("img")
        assert not any("go()" in script.text for script in shown.all("script"))


def test_other_text_is_coloured_and_a_binary_file_is_listed(client):
    listing = page(client, "/xref/p/tool.py").one(".listing")
    assert [each.text for each in listing.all(".k")] == ["def", "return"]
    assert "image.png binary" in page(client, "/xref/p").one(".entries").words
    assert client.get("/raw/p/image.png").content == b"\x89PNG\r\n\x1a\n\0\0\0\r"


def test_a_large_file_comes_whole_and_gets_its_links_in_chunks(client):
    last = page(client, "/xref/p/large.ll").all(".chunk")[-1]
    assert "@g8999" in last.text
    assert not last.all(".def")
    painted = page(client, "/fragment/chunk/p/large.ll", first=last.attributes["data-pending"])
    assert painted.text == last.text
    assert painted.all(".def")[-1].text == "@g8999"


def test_search_tells_definitions_from_references(client):
    def files(query):
        return [each.words for each in page(client, "/search", q=query).all(".file")]

    assert files("defs:twice") == ["p/a/lib.ll"]
    assert files("refs:twice") == ["p/a/lib.ll", "p/b/main.ll"]
