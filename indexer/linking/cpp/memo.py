"""Remembers answers across files, each with the table names that it rests on."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

from msgspec import Struct

_MAX_DEPTH = 60
"""Questions that wait on each other. Each takes several of Python's 1,000 frames."""

_UNSOUND = 1 << 20
"""The height of an answer that a cycle or the depth limit has shaped, and of all that use it."""

_Method = TypeVar("_Method", bound=Callable[..., Any])


class _Entry(Struct, eq=False, gc=False):
    value: object
    needs: "tuple[_Entry | str, ...]" = ()
    """The answers and the table names that it was made from."""
    height: int = _UNSOUND


class Memo:
    """Two kinds of answer last for one file only.

    An unsound one depends on where the questioning began. One whose first argument is the file's
    path would only fill memory.
    """

    def __init__(self) -> None:
        self._lasting: dict[Hashable, _Entry] = {}
        self.start_file("")

    def start_file(self, path: str) -> None:
        self._path = path
        self._passing: dict[Hashable, _Entry] = {}
        self.needs: set[_Entry | str] = set()
        """What the answer in the making rests on. Add each table name that is read."""
        self._depth = 0
        self._height = 0

    def names_used(self) -> set[str]:
        """Every name read for this file, or for an answer that it has used."""
        seen: set[_Entry | str] = set()
        level = self.needs
        while level:
            seen |= level
            level = set().union(*[need.needs for need in level if type(need) is _Entry]) - seen
        return {need for need in seen if type(need) is str}


def remembered(fallback: object) -> Callable[[_Method], _Method]:
    """Memoizes a method of a Memo. A question that needs its own answer gets the fallback."""

    def decorate(method: _Method) -> _Method:
        @wraps(method)
        def recall(self: Memo, *arguments: Hashable) -> object:
            key = (method, *arguments)
            entry = self._passing.get(key) or self._lasting.get(key)
            # Too tall an answer is worked out again, to meet the limit as a new linker would.
            if entry is None or _MAX_DEPTH - self._depth < entry.height < _UNSOUND:
                entry = compute(self, key, arguments)
            self.needs.add(entry)
            if entry.height > self._height:
                self._height = entry.height
            return entry.value

        def compute(self: Memo, key: Hashable, arguments: tuple[Hashable, ...]) -> _Entry:
            pending = _Entry(fallback)
            if self._depth >= _MAX_DEPTH:
                return pending
            self._passing[key] = pending
            asker = self.needs, self._height, self._depth
            self.needs, self._height, self._depth = set(), 0, self._depth + 1
            value = method(self, *arguments)
            entry = _Entry(value, tuple(self.needs), self._height + 1)
            self.needs, self._height, self._depth = asker
            if entry.height < _UNSOUND and arguments[0] != self._path:
                del self._passing[key]
                self._lasting[key] = entry
            else:
                self._passing[key] = entry
            return entry

        return cast(_Method, recall)

    return decorate
