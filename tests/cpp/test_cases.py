from pathlib import Path

import pytest

from indexer.registry import C_FAMILY, recognize
from tests.markers import check

FILES = sorted((Path(__file__).parents[1] / "cases").iterdir())
CASES = [file for file in FILES if recognize(file.name, file.read_text()).name in C_FAMILY]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.stem)
def test_case_resolves_as_marked(case):
    check(case.read_text(), case.name, def_may_declare=True)
