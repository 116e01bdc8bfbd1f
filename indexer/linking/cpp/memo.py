"""Remembers answers across files, each with the table names that it rests on."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

_MAX_DEPTH = 60
"""Questions that wait on each other. Each takes several of Python's 1,000 frames."""

_Method = TypeVar("_Method", bound=Callable[..., Any])


class _Entry:
    __slots__ = ("height", "is_sound", "names", "needs", "value")

    def __init__(self, value: object) -> None:
        self.value = value
        self.names: list[str] = []
        self.needs: set[_Entry] = set()
        self.height = 0
        self.is_sound = False
        """False while it is computed, and for good if a cycle or the depth limit shaped it."""


class Memo:
    """An unsound answer depends on where the questioning began, so it lasts for one file only."""

    def __init__(self) -> None:
        self._lasting: dict[Hashable, _Entry] = {}
        self._passing: dict[Hashable, _Entry] = {}
        self._current = _Entry(None)
        self._depth = 0

    def start_file(self) -> None:
        self._passing = {}
        self._current = _Entry(None)
        self._depth = 0

    def note(self, name: str) -> None:
        self._current.names.append(name)

    def names_used(self) -> set[str]:
        """Every name noted for this file, or for an answer that it has used."""
        names: set[str] = set()
        seen = {self._current}
        waiting = [self._current]
        while waiting:
            entry = waiting.pop()
            names.update(entry.names)
            if entry.needs:
                new = entry.needs - seen
                seen |= new
                waiting += new
        return names


def remembered(fallback: object) -> Callable[[_Method], _Method]:
    """Memoizes a method of a Memo. A question that needs its own answer gets the fallback."""

    def decorate(method: _Method) -> _Method:
        @wraps(method)
        def recall(self: Memo, *arguments: Hashable) -> object:
            key = (method, arguments)
            asker = self._current
            entry = self._passing.get(key) if self._passing else None
            if entry is None:
                entry = self._lasting.get(key)
                # Too tall an answer is worked out again, to meet the limit as a new linker would.
                if entry is None or (self._depth and entry.height + self._depth > _MAX_DEPTH):
                    entry = compute(self, key, arguments)
                    self._current = asker
            asker.needs.add(entry)
            return entry.value

        def compute(self: Memo, key: Hashable, arguments: tuple[Hashable, ...]) -> _Entry:
            entry = _Entry(fallback)
            if self._depth >= _MAX_DEPTH:
                return entry
            self._passing[key] = self._current = entry
            self._depth += 1
            entry.value = method(self, *arguments)
            self._depth -= 1
            height, is_sound = 0, True
            for need in entry.needs:
                is_sound &= need.is_sound
                if need.height > height:
                    height = need.height
            entry.height, entry.is_sound = height + 1, is_sound
            if is_sound:
                self._lasting[key] = self._passing.pop(key)
            return entry

        return cast(_Method, recall)

    return decorate
