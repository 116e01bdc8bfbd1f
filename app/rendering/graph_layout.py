"""Placing boxes and arrows. Graphviz runs in a child process, and is given only numbers."""

from functools import lru_cache
from threading import Lock

from app.rendering.graph_geometry import Arrow, Layout, Point, Route, middle
from app.rendering.graph_rows import in_rows, ranks_of
from indexer.processes.child import Child, Failure

SECONDS = 2.0
MAX_LABELLED_LENGTH = 300
"""Up to this many rows crossed by all arrows, labels get room, which doubles Graphviz's rows."""
MAX_LENGTH = 2500
"""Past this, Graphviz is not tried. docs/control-flow.md gives the times."""
_POINTS_PER_INCH = 72
_BOUNDS = {"nslimit": 2, "nslimit1": 2, "mclimit": 0.5, "searchsize": 10}


def _run_dot(problem: tuple[tuple[Point, ...], tuple[Arrow, ...], bool]) -> Layout:
    import pygraphviz  # only the child loads the native code

    sizes, arrows, is_labelled = problem
    effort = {"ranksep": 0.3, "nslimit": 4} if is_labelled else {"ranksep": 0.7, **_BOUNDS}
    graph = pygraphviz.AGraph(directed=True, strict=False, nodesep=0.4, **effort)
    for number, size in enumerate(sizes):
        inches = [each / _POINTS_PER_INCH for each in size]
        graph.add_node(number, shape="box", label="", width=inches[0], height=inches[1])
    for key, (source, target, room, is_back) in enumerate(arrows):
        cell = f'<TD FIXEDSIZE="TRUE" WIDTH="{room + 4:.0f}" HEIGHT="14"></TD>'
        label = {"label": f'<<TABLE BORDER="0"><TR>{cell}</TR></TABLE>>'} if is_labelled else {}
        graph.add_edge(source, target, key=str(key), weight=1 if is_back else 4, **label)
    graph.layout("dot")
    width, height = map(float, graph.graph_attr["bb"].split(",")[2:])

    def point(text: str) -> Point:
        x, y = text.split(",")[-2:]
        return float(x), round(height - float(y), 2)

    routes = []
    for key, (source, target, *_) in enumerate(arrows):
        edge = graph.get_edge(source, target, str(key)).attr
        tip, *curve = map(point, edge["pos"].split())
        routes.append(Route(curve, tip, point(edge["lp"]) if is_labelled else middle(curve[:4])))
    centres = [point(graph.get_node(number).attr["pos"]) for number in range(len(sizes))]
    return Layout((width, height), centres, routes)


_child = Child(_run_dot)
_turn = Lock()


@lru_cache(maxsize=16)
def lay_out(sizes: tuple[Point, ...], arrows: tuple[Arrow, ...]) -> Layout:
    """By Graphviz, unless the graph is large, or Graphviz is busy, late or fails."""
    ranks = ranks_of(len(sizes), arrows)
    # Graphviz makes a node wherever an arrow crosses a row, and its time follows their number.
    length = sum(abs(ranks[arrow.target] - ranks[arrow.source]) for arrow in arrows)
    if length <= MAX_LENGTH and _turn.acquire(timeout=SECONDS):
        try:
            layout = _child.call((sizes, arrows, length <= MAX_LABELLED_LENGTH), SECONDS)
        finally:
            _turn.release()
        if not isinstance(layout, Failure):
            return layout
    return in_rows(sizes, arrows)
