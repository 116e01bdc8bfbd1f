import os
import time
from itertools import combinations

import pytest

from app.rendering import graph_layout
from app.rendering.graph_geometry import Arrow
from app.rendering.graph_layout import MAX_LABELLED_LENGTH, MAX_LENGTH, lay_out
from app.rendering.graph_rows import in_rows
from indexer.processes.child import Child
from tests.trees import ROOT

SIZES = ((100, 18), (300, 90), (50, 18), (80, 36), (80, 18))
ARROWS = tuple(
    Arrow(source, target, 30, target <= source)
    for source, target in [(0, 1), (0, 2), (0, 4), (1, 3), (2, 3), (2, 2), (3, 0), (3, 4)]
)


def test_rows_keep_arrows_out_of_boxes():
    layout = in_rows(SIZES, ARROWS)
    for arrow, route in zip(ARROWS, layout.routes, strict=True):
        x, y = layout.centres[arrow.target]
        assert route.tip == (x, y - SIZES[arrow.target][1] / 2)
        for x, y in route.curve:
            assert 0 <= x <= layout.size[0]
            assert 0 <= y <= layout.size[1]
            for (cx, cy), (width, height) in zip(layout.centres, SIZES, strict=True):
                assert abs(x - cx) >= width / 2 or abs(y - cy) >= height / 2


@pytest.fixture(autouse=True)
def _empty_cache_and_long_deadline(monkeypatch):
    graph_layout._best_layout.cache_clear()
    monkeypatch.setattr(graph_layout, "SECONDS", 60)


def chain(length):
    """A graph whose arrows cross this many rows."""
    return ((40, 18),) * (length + 1), tuple(Arrow(n, n + 1, 30, False) for n in range(length))


@pytest.mark.parametrize(
    ("sizes", "arrows"), [(SIZES, ARROWS), chain(MAX_LABELLED_LENGTH + 1)], ids=["small", "long"]
)
def test_graphviz_keeps_boxes_apart_and_leads_arrows_to_their_targets(sizes, arrows, caplog):
    layout = lay_out(sizes, arrows)
    assert caplog.messages == []
    assert layout != in_rows(sizes, arrows)

    def distance(point, box):
        (x, y), (width, height) = layout.centres[box], sizes[box]
        return max(abs(point[0] - x) - width / 2, abs(point[1] - y) - height / 2)

    for one, other in combinations(range(len(sizes)), 2):
        (x, y), (other_x, other_y) = layout.centres[one], layout.centres[other]
        width, height = ((a + b) / 2 for a, b in zip(sizes[one], sizes[other], strict=True))
        assert abs(x - other_x) >= width or abs(y - other_y) >= height
    for arrow, route in zip(arrows, layout.routes, strict=True):
        assert abs(distance(route.curve[0], arrow.source)) < 3
        assert abs(distance(route.tip, arrow.target)) < 3
        assert arrow.is_back or layout.centres[arrow.source][1] < layout.centres[arrow.target][1]


def test_a_wide_label_gets_room():
    layout = lay_out(SIZES[:2], (Arrow(0, 1, label_width=900, is_back=False),))
    assert 450 <= layout.routes[0].label[0] <= layout.size[0] - 450


def test_a_large_graph_goes_in_rows_without_a_warning(caplog):
    assert lay_out(*chain(MAX_LENGTH + 1)) == in_rows(*chain(MAX_LENGTH + 1))
    assert caplog.messages == []


def raises(problem):
    raise ValueError("no layout")


def crashes(problem):
    os.abort()


def hangs(problem):
    time.sleep(600)


@pytest.mark.parametrize(
    ("task", "logged"), [(raises, "Traceback"), (crashes, "SIGABRT"), (hangs, "no answer")]
)
def test_rows_stand_in_for_a_failure_which_is_logged_and_not_cached(task, logged, caplog, request):
    child = Child(task)
    request.addfinalizer(child.stop)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT))
        patch.setattr(graph_layout, "_child", child)
        patch.setattr(graph_layout, "SECONDS", 1)
        assert lay_out(SIZES, ARROWS) == in_rows(SIZES, ARROWS)
    assert logged in caplog.text
    assert lay_out(SIZES, ARROWS) != in_rows(SIZES, ARROWS)


def test_rows_stand_in_only_while_graphviz_is_busy(caplog):
    with graph_layout._child_lock, pytest.MonkeyPatch.context() as patch:
        patch.setattr(graph_layout, "SECONDS", 0.01)
        assert lay_out(SIZES, ARROWS) == in_rows(SIZES, ARROWS)
    assert "busy" in caplog.text
    assert lay_out(SIZES, ARROWS) != in_rows(SIZES, ARROWS)


def test_a_layout_by_graphviz_is_cached():
    assert lay_out(SIZES, ARROWS) is lay_out(SIZES, ARROWS)
