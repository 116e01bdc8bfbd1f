"""A cheap layout that cannot fail: boxes in rows, and long arrows in lanes at the sides."""

from collections.abc import Sequence
from graphlib import TopologicalSorter

from app.rendering.graph_geometry import Arrow, Layout, Point, Route, midpoint

_ROW_GAP, _BOX_GAP, _LANE_GAP, _TIP_LENGTH = 60, 30, 10, 10


def ranks_of(count: int, arrows: Sequence[Arrow]) -> list[int]:
    """For each box, the length of the longest path to it."""
    sources: dict[int, list[int]] = {box: [] for box in range(count)}
    for arrow in arrows:
        if not arrow.is_back:
            sources[arrow.target].append(arrow.source)
    ranks = [0] * count
    for box in TopologicalSorter(sources).static_order():
        ranks[box] = max((ranks[source] + 1 for source in sources[box]), default=0)
    return ranks


def _lanes(arrows: list[Arrow], ranks: list[int]) -> dict[int, int]:
    """The lane for the arrows to each target, counted from 1. The shortest lie innermost."""
    crossed_rows: dict[int, set[int]] = {}
    for arrow in arrows:
        first, last = sorted((ranks[arrow.source], ranks[arrow.target]))
        crossed_rows.setdefault(arrow.target, set()).update(range(first, last + 1))
    lanes = {}
    taken: list[set[int]] = [set()]
    for target in sorted(crossed_rows, key=lambda each: len(crossed_rows[each])):
        lane = next(n for n, rows in enumerate(taken) if rows.isdisjoint(crossed_rows[target]))
        if not taken[lane]:
            taken.append(set())
        taken[lane] |= crossed_rows[target]
        lanes[target] = lane + 1
    return lanes


def _bend(start: Point, end: Point) -> list[Point]:
    halfway = (start[1] + end[1]) / 2
    return [(start[0], halfway), (end[0], halfway), end]


def _straight(end: Point) -> list[Point]:
    return [end] * 3


def in_rows(sizes: Sequence[Point], arrows: Sequence[Arrow]) -> Layout:
    """Arrows that lead back run on the left, and those that skip a row on the right."""
    ranks = ranks_of(len(sizes), arrows)
    rows: list[list[int]] = [[] for _ in range(max(ranks) + 1)]
    for box, rank in enumerate(ranks):
        rows[rank].append(box)
    back_lanes = _lanes([each for each in arrows if each.is_back], ranks)
    skipping = [each for each in arrows if ranks[each.target] > ranks[each.source] + 1]
    forward_lanes = _lanes(skipping, ranks)
    widths = [sum(sizes[box][0] + _BOX_GAP for box in row) for row in rows]
    left: float = (max(back_lanes.values(), default=0) + 1) * _LANE_GAP
    right = left + max(widths)

    centres: list[Point] = [(0, 0)] * len(sizes)
    tops: list[float] = [_ROW_GAP]
    for row, width in zip(rows, widths, strict=True):
        x = (left + right - width) / 2
        for box in row:
            centres[box] = x + (sizes[box][0] + _BOX_GAP) / 2, tops[-1] + sizes[box][1] / 2
            x += sizes[box][0] + _BOX_GAP
        tops.append(tops[-1] + max(sizes[box][1] for box in row) + _ROW_GAP)

    def route(source: int, target: int, is_back: bool) -> Route:
        """The route bends only between rows, so it crosses no box."""
        (x, y), below = centres[source], tops[ranks[source] + 1]
        to, top = centres[target][0], tops[ranks[target]]
        start, end, above = (x, below - _ROW_GAP), (to, top - _TIP_LENGTH), top - _ROW_GAP
        if is_back:
            lane = left - back_lanes[target] * _LANE_GAP
            bends = [(x, below), (lane, below), (lane, start[1]), *_straight((lane, top))]
            bends += [(lane, above), (to, above), end]
        elif top > below:
            lane = right + forward_lanes[target] * _LANE_GAP
            bends = _bend(start, (lane, below)) + _straight((lane, above))
            bends += _bend((lane, above), end)
        else:
            bends = _bend(start, end)
        curve = [(x, y + sizes[source][1] / 2), *_straight(start), *bends]
        return Route(curve, (to, top), midpoint(curve[3:7]))

    size = right + (max(forward_lanes.values(), default=0) + 1) * _LANE_GAP, tops[-1]
    return Layout(size, centres, [route(a.source, a.target, a.is_back) for a in arrows])
