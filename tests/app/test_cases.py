"""Every marked case, from the file on disk to the API's answer."""

import re

import pytest

from tests.asking import get
from tests.trees import ROOT

CASES = sorted((ROOT / "tests" / "cases").iterdir())
MARKER = re.compile(r"(?:;|//) @(def|ref) (\S+) (.+?)(?= (?:;|//) @(?:def|ref) |$)")


def markers(case):
    for line, text in enumerate(case.read_text().split("\n"), 1):
        for role, symbol, token in MARKER.findall(text):
            whole = re.search(rf"(?<!\w){re.escape(token)}(?!\w)", text)
            yield role, symbol, line, None if token == "-" else whole.start() + 1


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_each_reference_leads_to_its_definition(client_of, case):
    client = client_of({case.name: case.read_bytes()})
    marks = list(markers(case))
    defined = {symbol: (line, column) for role, symbol, line, column in marks if role == "def"}
    uses = [mark for mark in marks if mark[0] == "ref"]
    assert uses
    for _, symbol, line, column in uses:
        answer = get(client, "/api/symbol", path=f"p/{case.name}", line=line, column=column)
        (found,) = answer["symbols"]
        (site,) = found["definitions"] or found["declarations"]
        wanted_line, wanted_column = defined[symbol]
        assert (site["line"], site["column"]) == (wanted_line, wanted_column or site["column"])
        references = get(client, "/api/references", id=found["id"])["references"]
        assert (line, column) in [(each["line"], each["column"]) for each in references]
