"""Every marked case, from the file on disk to the API's answer."""

import pytest

from tests.asking import get
from tests.markers import markers
from tests.trees import ROOT

CASES = sorted((ROOT / "tests" / "cases").iterdir())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_each_reference_leads_to_its_definition(client_of, case):
    client = client_of({case.name: case.read_bytes()})
    marks = list(markers(case.read_text()))
    defined = {mark.symbol: (mark.line, mark.column) for mark in marks if mark.verb == "def"}
    uses = [(mark.symbol, mark.line, mark.column) for mark in marks if mark.verb == "ref"]
    assert uses
    for symbol, line, column in uses:
        answer = get(client, "/api/symbol", path=f"p/{case.name}", line=line, column=column)
        (found,) = answer["symbols"]
        (site,) = found["definitions"] or found["declarations"]
        wanted_line, wanted_column = defined[symbol]
        assert (site["line"], site["column"]) == (wanted_line, wanted_column or site["column"])
        references = get(client, "/api/references", id=found["id"])["references"]
        assert (line, column) in [(each["line"], each["column"]) for each in references]
