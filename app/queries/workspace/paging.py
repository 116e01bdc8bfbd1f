"""Cursors: a place in a list, tied to the generation of the index that the list came from."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from app.errors import BadQueryError, StaleCursorError
from app.values.places import Page

Item = TypeVar("Item")

LIMIT = 100
"""How many rows a page has, unless the caller says."""


@dataclass(frozen=True)
class Window:
    """The part of a list that one page holds."""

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

    @classmethod
    def first(cls, limit: int) -> "Window":
        """The first page of a list whose cursors are not handed out."""
        return cls("", 0, limit)

    @property
    def stop(self) -> int:
        return self.start + self.limit

    def cursor(self, place: int) -> str:
        return f"{self.generation}-{place}"

    def page(self, items: Sequence[Item], total: int, truncated: bool = False) -> Page[Item]:
        """`items` are those inside the window."""
        previous = self.cursor(max(self.start - self.limit, 0)) if self.start else None
        following = self.cursor(self.stop) if self.stop < total else None
        return Page(items, total, self.start, previous, following, truncated)

    def cut(self, items: Sequence[Item], truncated: bool = False) -> Page[Item]:
        return self.page(items[self.start : self.stop], len(items), truncated)

    def take(self, items: Iterable[Item]) -> Page[Item]:
        """Reads no further than it must."""
        return self.cut(list(islice(items, self.stop + 1)))
