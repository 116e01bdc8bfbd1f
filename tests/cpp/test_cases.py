from pathlib import Path

import pytest

from tests.markers import check

CASES = sorted((Path(__file__).parents[1] / "cases").glob("*.cpp"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_case_resolves_as_marked(case):
    check(case.read_text())
