from pathlib import Path

import pytest

from tests.markers import check

CASES = sorted((Path(__file__).parents[1] / "cases").glob("*.ll"))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case_resolves_as_marked(path):
    check(path.read_text(encoding="utf-8"), path.name)
