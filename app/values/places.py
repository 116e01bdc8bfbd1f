"""A place in a file, and a page of a list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, NewType, TypeVar

from app.values.caveats import CUT_SHORT

MAX_LIMIT = 1000
"""The most items that a client may ask for at once."""

Item = TypeVar("Item", covariant=True)
Other = TypeVar("Other")

SymbolId = NewType("SymbolId", str)


@dataclass(frozen=True)
class Location:
    path: str
    line: int
    column: int


Where = Location | SymbolId
"""What a question is about."""


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: Sequence[Item]
    total: int
    """The list's length. If the list was not read to its end, it counts only one past the page."""
    start: int = 0
    previous: str | None = None
    next: str | None = None
    """The cursors of the pages around it."""
    truncated: bool = False
    """A limit on time or on matches may have hidden some items."""
    remarks: Sequence[str] = ()
    """They have the place of the usual caveat."""

    @property
    def caveats(self) -> Sequence[str]:
        return self.remarks or ([CUT_SHORT] if self.truncated else [])

    def holding(self, items: Sequence[Other]) -> "Page[Other]":
        """The same page, with its items in another form."""
        place = self.total, self.start, self.previous, self.next
        return Page(items, *place, self.truncated, self.remarks)

    def map(self, convert: Callable[[Item], Other]) -> "Page[Other]":
        return self.holding([convert(item) for item in self.items])
