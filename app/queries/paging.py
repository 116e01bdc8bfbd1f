"""Cursors: a place in a list, tied to the generation of the index that the list came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Generic, TypeVar

from app.queries.errors import BadQueryError, StaleCursorError

Item = TypeVar("Item")
Item_co = TypeVar("Item_co", covariant=True)

MAX_LIMIT = 1000


@dataclass(frozen=True)
class Page(Generic[Item_co]):
    items: Sequence[Item_co]
    total: int
    next: str | None


@dataclass(frozen=True)
class Window:
    generation: str
    start: int
    limit: int

    @classmethod
    def at(cls, generation: str, cursor: str | None, limit: int) -> "Window":
        if not cursor:
            return cls(generation, 0, limit)
        parsed = re.fullmatch(r"([0-9a-f]+)-([0-9]{1,12})", cursor)
        if not parsed:
            raise BadQueryError("the cursor is not one that this server gave out")
        if parsed[1] != generation:
            raise StaleCursorError("the index has changed since this cursor: start from page one")
        return cls(generation, int(parsed[2]), limit)

    @property
    def stop(self) -> int:
        return self.start + self.limit

    def cursor(self, place: int) -> str:
        return f"{self.generation}-{place}"

    def page(self, items: Sequence[Item], total: int) -> Page[Item]:
        """`items` are those inside the window."""
        return Page(items, total, self.cursor(self.stop) if self.stop < total else None)

    def cut(self, items: Sequence[Item]) -> Page[Item]:
        return self.page(items[self.start : self.stop], len(items))

    def take(self, items: Iterable[Item]) -> Page[Item]:
        """Reads no further than it must, so `total` counts only up to the next page."""
        return self.cut(list(islice(items, self.stop + 1)))
