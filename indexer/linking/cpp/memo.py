"""Remembers answers across files, each with the table names that it rests on."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import wraps
from operator import attrgetter
from typing import Any, TypeVar, cast

from msgspec import Struct

_MAX_DEPTH = 60
"""Questions that wait on each other. Each takes several of Python's 1,000 frames."""

_UNSOUND = 1 << 20
"""The height of an answer that a cycle or the depth limit has shaped, and of all that use it."""

_Method = TypeVar("_Method", bound=Callable[..., Any])


class _Entry(Struct, eq=False, gc=False):
    value: object
    sources: "tuple[_Entry, ...]" = ()
    """The answers that it was made from."""
    names: tuple[str, ...] = ()
    """The table names that it read itself."""
    height: int = _UNSOUND


_Entries = dict[Hashable, _Entry]
_sources_of, _names_of = attrgetter("sources"), attrgetter("names")


class Memo:
    """Two kinds of answer last for one file only.

    An unsound one depends on where the questioning began. One whose first argument is the file's
    path would only fill memory.
    """

    def __init__(self) -> None:
        self._entries: defaultdict[object, _Entries] = defaultdict(dict)
        """For each method, by its argument or the tuple of its arguments."""
        self._passing: list[tuple[_Entries, Hashable]] = []
        self.start_file("")

    def start_file(self, path: str) -> None:
        self._path = path
        for entries, key in self._passing:
            entries.pop(key, None)
        self._passing.clear()
        self._sources: set[_Entry] = set()
        self.needs: set[str] = set()
        """Add each table name that the answer in the making reads."""
        self._depth = 0
        self._height = 0

    def names_used(self) -> set[str]:
        """Every name read for this file, or for an answer that it has used."""
        seen: set[_Entry] = set()
        level = self._sources
        while level:
            seen |= level
            level = set().union(*map(_sources_of, level)) - seen
        return self.needs.union(*map(_names_of, seen))


def remembered(fallback: object) -> Callable[[_Method], _Method]:
    """Memoizes a method of a Memo. A question that needs its own answer gets the fallback."""

    def decorate(method: _Method) -> _Method:
        def recall(self: Memo, *arguments: Hashable) -> object:
            entry = self._entries[method].get(arguments)
            # Too tall an answer is worked out again, to meet the limit as a new linker would.
            if entry is None or _MAX_DEPTH - self._depth < entry.height < _UNSOUND:
                entry = compute(self, arguments, arguments)
            self._sources.add(entry)
            if entry.height > self._height:
                self._height = entry.height
            return entry.value

        def recall_one(self: Memo, argument: Hashable) -> object:
            """The same, without a tuple to build, to compare and to keep."""
            entry = self._entries[method].get(argument)
            if entry is None or _MAX_DEPTH - self._depth < entry.height < _UNSOUND:
                entry = compute(self, argument, (argument,))
            self._sources.add(entry)
            if entry.height > self._height:
                self._height = entry.height
            return entry.value

        def compute(self: Memo, key: Hashable, arguments: tuple[Hashable, ...]) -> _Entry:
            pending = _Entry(fallback)
            if self._depth >= _MAX_DEPTH:
                return pending
            entries = self._entries[method]
            entries[key] = pending
            asker = self._sources, self.needs, self._height, self._depth
            self._sources, self.needs, self._height, self._depth = set(), set(), 0, self._depth + 1
            try:
                value = method(self, *arguments)
            except BaseException:
                del entries[key]  # or the next file would get the fallback
                raise
            entry = _Entry(value, tuple(self._sources), tuple(self.needs), self._height + 1)
            self._sources, self.needs, self._height, self._depth = asker
            entries[key] = entry
            if entry.height >= _UNSOUND or arguments[0] == self._path:
                self._passing.append((entries, key))
            return entry

        if method.__code__.co_argcount == 2:
            return cast(_Method, wraps(method)(recall_one))
        return cast(_Method, wraps(method)(recall))

    return decorate
