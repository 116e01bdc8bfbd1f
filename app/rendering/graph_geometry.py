"""What a layout is given, and what it gives. All lengths are in pixels."""

from dataclasses import dataclass
from typing import NamedTuple

Point = tuple[float, float]


class Arrow(NamedTuple):
    source: int
    target: int
    label_width: float
    is_back: bool
    """Without these, the arrows form no cycle."""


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


def middle(segment: list[Point]) -> Point:
    """Of a cubic curve."""
    x, y = ((a + 3 * b + 3 * c + d) / 8 for a, b, c, d in zip(*segment, strict=True))
    return round(x, 1), round(y, 1)
