"""Placing boxes and arrows. Graphviz runs in a child process, and is given only numbers.

Its time follows the number of rows that the arrows cross, so that number chooses the layout. Plain
rows of boxes stand in when that is too large, and when Graphviz fails or is late.
"""

import logging
from functools import lru_cache
from threading import Lock

from app.rendering.graph_geometry import Arrow, Layout, Point, Route, midpoint
from app.rendering.graph_rows import in_rows, ranks_of
from indexer.processes.child import Child, Failure

SECONDS = 2.0
"""How long a request waits for its turn at Graphviz, and then for the layout."""
MAX_LABELLED_LENGTH = 300
"""The most rows that all arrows may cross for labels to get room, which doubles Graphviz's rows."""
MAX_LENGTH = 2500
"""The most rows that all arrows may cross for Graphviz to be tried."""
_POINTS_PER_INCH = 72
_ITERATION_LIMITS = {"nslimit": 2, "nslimit1": 2, "mclimit": 0.5, "searchsize": 10}

_log = logging.getLogger("llxr")


def _run_dot(problem: tuple[tuple[Point, ...], tuple[Arrow, ...], bool]) -> Layout:
    import pygraphviz  # Only the child loads the native code.

    sizes, arrows, is_labelled = problem
    settings = (
        {"ranksep": 0.3, "nslimit": 4} if is_labelled else {"ranksep": 0.7, **_ITERATION_LIMITS}
    )
    graph = pygraphviz.AGraph(directed=True, strict=False, nodesep=0.4, **settings)
    for number, size in enumerate(sizes):
        inches = [each / _POINTS_PER_INCH for each in size]
        graph.add_node(number, shape="box", label="", width=inches[0], height=inches[1])
    for key, arrow in enumerate(arrows):
        # An empty table of the label's size keeps room for it, and needs no font.
        cell = f'<TD FIXEDSIZE="TRUE" WIDTH="{arrow.label_width + 4:.0f}" HEIGHT="14"></TD>'
        label = {"label": f'<<TABLE BORDER="0"><TR>{cell}</TR></TABLE>>'} if is_labelled else {}
        weight = 1 if arrow.is_back else 4
        graph.add_edge(arrow.source, arrow.target, key=str(key), weight=weight, **label)
    graph.layout("dot")
    width, height = map(float, graph.graph_attr["bb"].split(",")[2:])

    def point(text: str) -> Point:
        x, y = text.split(",")[-2:]
        return float(x), round(height - float(y), 2)

    routes = []
    for key, arrow in enumerate(arrows):
        edge = graph.get_edge(arrow.source, arrow.target, str(key)).attr
        tip, *curve = map(point, edge["pos"].split())
        routes.append(Route(curve, tip, point(edge["lp"]) if is_labelled else midpoint(curve[:4])))
    centres = [point(graph.get_node(number).attr["pos"]) for number in range(len(sizes))]
    return Layout((width, height), centres, routes)


_child = Child(_run_dot)
_child_lock = Lock()


class _GraphvizError(Exception):
    """Graphviz gave no layout this time. `lru_cache` keeps no exception, so it is asked again."""


def lay_out(sizes: tuple[Point, ...], arrows: tuple[Arrow, ...]) -> Layout:
    """Uses Graphviz, or plain rows if the graph is large or Graphviz is busy, late or fails."""
    try:
        return _best_layout(sizes, arrows)
    except _GraphvizError as error:
        _log.warning(
            "Graphviz did not lay out %d blocks, so they are in rows: %s", len(sizes), error
        )
        return in_rows(sizes, arrows)


@lru_cache(maxsize=16)
def _best_layout(sizes: tuple[Point, ...], arrows: tuple[Arrow, ...]) -> Layout:
    ranks = ranks_of(len(sizes), arrows)
    # Graphviz makes a node wherever an arrow crosses a row, and its time follows their number.
    length = sum(abs(ranks[arrow.target] - ranks[arrow.source]) for arrow in arrows)
    if length > MAX_LENGTH:
        return in_rows(sizes, arrows)
    if not _child_lock.acquire(timeout=SECONDS):
        raise _GraphvizError("it is busy with other graphs")
    try:
        layout = _child.call((sizes, arrows, length <= MAX_LABELLED_LENGTH), SECONDS)
    finally:
        _child_lock.release()
    if isinstance(layout, Failure):
        raise _GraphvizError(layout.reason)
    return layout
