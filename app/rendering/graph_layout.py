"""Placing boxes and arrows. Graphviz runs in a child process, and is given only numbers."""

from dataclasses import dataclass
from threading import Lock

from indexer.processes.child import Child, Failure

SECONDS = 5.0
_POINTS_PER_INCH = 72

Point = tuple[float, float]
Arrow = tuple[int, int, float, bool]
"""Its source, its target, its label's width, and whether it leads back."""


@dataclass(frozen=True)
class Route:
    curve: list[Point]
    """A start, and three points for each cubic segment."""
    tip: Point
    label: Point


@dataclass(frozen=True)
class Layout:
    size: Point
    centres: list[Point]
    routes: list[Route]


def _run_dot(problem: tuple[list[Point], list[Arrow]]) -> Layout:
    import pygraphviz  # only the child loads the native code

    sizes, arrows = problem
    graph = pygraphviz.AGraph(directed=True, strict=False, ranksep=0.3, nodesep=0.4, nslimit=4)
    for number, size in enumerate(sizes):
        inches = [each / _POINTS_PER_INCH for each in size]
        graph.add_node(number, shape="box", label="", width=inches[0], height=inches[1])
    for key, (source, target, room, is_back) in enumerate(arrows):
        cell = f'<TD FIXEDSIZE="TRUE" WIDTH="{room + 4:.0f}" HEIGHT="14"></TD>'
        label = f'<<TABLE BORDER="0"><TR>{cell}</TR></TABLE>>'
        graph.add_edge(source, target, key=str(key), label=label, weight=1 if is_back else 4)
    graph.layout("dot")
    width, height = map(float, graph.graph_attr["bb"].split(",")[2:])

    def point(text: str) -> Point:
        x, y = text.split(",")[-2:]
        return float(x), round(height - float(y), 2)

    routes = []
    for key, (source, target, *_) in enumerate(arrows):
        edge = graph.get_edge(source, target, str(key)).attr
        tip, *curve = map(point, edge["pos"].split())
        routes.append(Route(curve, tip, point(edge["lp"])))
    centres = [point(graph.get_node(number).attr["pos"]) for number in range(len(sizes))]
    return Layout((width, height), centres, routes)


_child = Child(_run_dot)
_turn = Lock()


def lay_out(sizes: list[Point], arrows: list[Arrow]) -> Layout | Failure:
    if not _turn.acquire(timeout=SECONDS):
        return Failure("other graphs are being laid out")
    try:
        return _child.call((sizes, arrows), SECONDS)
    finally:
        _turn.release()
