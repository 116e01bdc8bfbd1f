"""Compact text that stays within a size, and says how to go on."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import TypeVar

from app.values.places import Location, Page

Item = TypeVar("Item")

CHARACTERS = 20_000
MAX_LINE = 240
_FOOTER = 600
"""The room that is kept for what is said around a list."""
_SHORTEST_ITEM = 40


def place(at: Location) -> str:
    return f"{at.path}:{at.line}"


def clipped(text: str, column: int = 1) -> str:
    """Keeps the part of a long line that is around the column."""
    if len(text) <= MAX_LINE:
        return text.strip()
    start = max(min(column - MAX_LINE // 3, len(text) - MAX_LINE), 0)
    return (
        "…" * bool(start)
        + text[start : start + MAX_LINE].strip()
        + "…" * (start + MAX_LINE < len(text))
    )


def fitting(texts: Iterable[str], characters: int) -> int:
    """Tells how many fit. One always does, or a list could never go on."""
    sizes = accumulate(len(each) + 1 for each in texts)
    return max(sum(size <= characters - _FOOTER for size in sizes), 1)


def listed(
    ask: Callable[[int], Page[Item]], write: Callable[[Item], str], characters: int, empty: str
) -> str:
    """`ask` takes a limit. It is asked again if less fits, so that its cursor skips nothing."""
    page = ask(characters // _SHORTEST_ITEM)
    if (count := fitting(map(write, page.items), characters)) < len(page.items):
        page = ask(count)
    lines = list(map(write, page.items))
    if page.next:
        lines.append(f'[There are more: call again with cursor="{page.next}".]')
    return "\n".join(lines) or empty


def within(lines: Sequence[str], characters: int, advice: str) -> str:
    """Serves an answer that has no cursor. `advice` tells another way to the rest."""
    count = fitting(lines, characters)
    rest = [f"[{len(lines) - count:,} more lines: {advice}.]"] * (count < len(lines))
    return "\n".join([*(each[:characters] for each in lines[:count]), *rest])
