"""Files that are very large, very wide or very deep."""

import pytest

from app.queries.files.code import pagination
from indexer.tree.sources import MAX_LINE_CHARACTERS
from tests.asking import page

WIDTH = 10_000_000
NESTED = "(" * 20_000 + "needle" + ")" * 20_000
EXTREME = {
    "deep.ll": f"@needle = global i32 0\n@g = global ptr {NESTED} ; CHECK: {NESTED}\n",
    "deep.cpp": f"int needle;\nint x = {NESTED};\n",
    "deep.td": f"def needle;\ndef x {{ dag d = {NESTED}; }}\n",
    "deep.txt": f"a needle\n{NESTED}\n",
    "wide.ll": "@needle = global i32 0\n"
    f'@g = global {{ [{WIDTH} x i8], ptr }} {{ [{WIDTH} x i8] c"{"a" * WIDTH}", ptr @needle }}\n',
    "check.ll": f"@needle = global i32 0\n; CHECK: needle {'{{ [[ text' * (WIDTH // 10)}\n",
    "wide.cpp": f'int needle;\nauto x = f("{"a" * WIDTH}", needle);\n',
    "wide.td": f'def needle;\ndef x {{ dag d = (x "{"a" * WIDTH}", needle); }}\n',
    "wide.txt": f"a needle\n{'a needle, ' * (WIDTH // 10)}\n",
}


def numbers(shown):
    return [int(line.attributes["id"]) for line in shown.all(".l")]


@pytest.mark.parametrize("name", EXTREME)
def test_an_extreme_line_stops_nothing(client_of, name):
    text, path = EXTREME[name], f"p/{name}"
    client = client_of({name: text.encode()})
    line = text.split("\n")[1]
    shown = page(client, f"/xref/{path}")
    assert shown.one("#2").text == line[: pagination.MAX_SHOWN_LINE] + "\n"
    assert ("more characters, in the raw file" in shown.text) == (len(line) > WIDTH - 1)
    assert client.get(f"/raw/{path}").text == text
    for url in (f"/more/{path}", "/search"):
        rows = page(client, url, q="needle").all(".rows")[-1].all("code")
        assert ["needle" in row.text and len(row.text) < 1000 for row in rows] == [True, True]
    card = f"/fragment/card/{path}"
    assert len(page(client, card, line=2, column=line.index("needle") + 1).text) < 5000
    assert name.endswith(".txt") or "needle" in page(client, card, line=1, column=6).text


@pytest.mark.parametrize("name", ["a.ll", "a.cpp", "a.td"])
def test_past_the_longest_line_a_file_is_kept_as_text(client_of, name):
    client = client_of({name: b"first\n" + b"(" * (MAX_LINE_CHARACTERS + 1) + b"\nneedle\n"})
    shown = page(client, f"/xref/p/{name}")
    assert "line 2 has more than 16,777,216 characters" in shown.one(".notice").text
    assert shown.one("#3").text == "needle\n"
    assert page(client, "/search", q="needle").one(".rows").one("code").text == "needle"


def test_the_parts_of_a_file_make_up_the_whole(client_of, monkeypatch):
    limits = {"MAX_WHOLE_LINES": 500, "PART_LINES": 250, "PART_CHARACTERS": 8000}
    for name, value in limits.items():
        monkeypatch.setattr(pagination, name, value)
    text = "".join(f"void f{n}() {{ f0(); }}{' ' * 900 * (n < 20)}\n" for n in range(700))
    client = client_of({"a.cpp": text})
    parts = [page(client, "/xref/p/a.cpp")]
    while links := [each for each in parts[-1].one("#parts").all("a") if each.text == "Next"]:
        parts.append(page(client, "/xref/p/a.cpp" + links[0].attributes["href"]))
    assert [len(numbers(part)) for part in parts] == [9, 9, 250, 250, 182]
    assert "".join(part.one(".listing").text for part in parts) == text
    for part in parts:
        lines = numbers(part)
        assert [each.text for each in part.one(".outline").all("a")] == [f"f{n - 1}" for n in lines]
        assert numbers(page(client, "/xref/p/a.cpp", line=lines[-1])) == lines
        last_chunk = numbers(part.all(".chunk")[-1])
        assert numbers(page(client, "/fragment/chunk/p/a.cpp", first=last_chunk[0])) == last_chunk
    assert numbers(page(client, "/xref/p/a.cpp", line=9999))[-1] == 700


def test_a_file_of_100_megabytes_is_shown_in_parts(client_of):
    line = "0123456789" * 10 + "\n"
    client = client_of({"large.txt": line.encode() * 1_000_000 + b"the end\n"})
    last = page(client, "/xref/p/large.txt", line=1_000_001)
    assert "Part 49 of 49" in last.one("#parts").words
    assert last.one("#1000001").text == "the end\n"
