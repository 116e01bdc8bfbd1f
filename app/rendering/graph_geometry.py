"""The input and the output of a graph layout. All lengths are in pixels."""

from dataclasses import dataclass
from typing import NamedTuple

Point = tuple[float, float]


class Arrow(NamedTuple):
    """An edge between two boxes, which are given by their indices."""

    source: int
    target: int
    label_width: float
    is_back: bool
    """Whether this is a back edge. The other arrows form no cycle."""


@dataclass(frozen=True)
class Route:
    """Where one arrow is drawn."""

    curve: list[Point]
    """The start, and then three points for each cubic Bézier segment."""
    tip: Point
    label: Point


@dataclass(frozen=True)
class Layout:
    size: Point
    centres: list[Point]
    routes: list[Route]


def midpoint(segment: list[Point]) -> Point:
    """The point halfway along the cubic Bézier segment that has these four control points."""
    x, y = ((a + 3 * b + 3 * c + d) / 8 for a, b, c, d in zip(*segment, strict=True))
    return round(x, 1), round(y, 1)
