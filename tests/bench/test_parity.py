import pytest

from bench.parity import keeps

OLD = 200, {"files": [{"path": "a.ll", "line": 1}]}


def test_an_answer_may_gain_fields():
    assert keeps(OLD, (200, {"files": [{"path": "a.ll", "line": 1, "pass": None}], "hints": []}))


@pytest.mark.parametrize(
    "files", [[], [{"path": "a.ll"}], [{"path": "a.ll", "line": 2}], OLD[1]["files"] * 2]
)
def test_any_other_change_is_a_difference(files):
    assert not keeps(OLD, (200, {"files": files}))
