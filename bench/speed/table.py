"""Figures, their goals, and the Markdown that shows them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

MB = 10**6


@dataclass(frozen=True)
class Row:
    what: str
    llxr: str
    peer: str = ""
    ratio: float | None = None
    goal: str = ""
    met: bool | None = None
    note: str = ""
    """Printed under the table."""


def percentile(values: Iterable[float], percent: int) -> float:
    """By nearest rank, so it is always a value that was measured."""
    ordered = sorted(values)
    return ordered[math.ceil(len(ordered) * percent / 100) - 1]


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 1 else f"{seconds:.1f} s"


def megabytes(size: float) -> str:
    return f"{size / MB:,.0f} MB"


def memory_row(what: str, peak: int, most: int) -> Row:
    return Row(what, megabytes(peak), goal=f"≤ {megabytes(most)}", met=peak <= most)


def markdown(rows: list[Row]) -> str:
    lines = ["| What | LLXR | Against | Ratio | Goal | Met |", "|---|---|---|---|---|---|"]
    for row in rows:
        ratio = "" if row.ratio is None else f"{row.ratio:.2f}"
        met = {True: "yes", False: "**no**", None: ""}[row.met]
        lines.append(f"| {' | '.join([row.what, row.llxr, row.peer, ratio, row.goal, met])} |")
    return "\n".join([*lines, "", *(f"- {row.what}: {row.note}" for row in rows if row.note)])
