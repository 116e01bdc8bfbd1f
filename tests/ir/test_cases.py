from pathlib import Path

import pytest

from tests.markers import check

FILES = sorted((Path(__file__).parents[1] / "cases").iterdir())
CASES = [each for each in FILES if each.suffix in (".ll", ".llir", ".txt", ".log", ".md", ".mir")]


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case_resolves_as_marked(path):
    check(path.read_text(encoding="utf-8"), path.name)
