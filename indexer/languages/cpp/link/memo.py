"""Keeps the results of queries across files, each with the table names that it depends on."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import wraps
from operator import attrgetter
from typing import Any, Protocol, TypeVar, cast

from msgspec import Struct

_MAX_DEPTH = 60
"""The most queries that may be in progress at once. Each takes several of Python's 1,000 frames."""

_TAINTED = 1 << 20
"""The height of a result that a cycle or the depth limit has shaped, and of all that use it."""

_Query = TypeVar("_Query", bound=Callable[..., Any])


class _Entry(Struct, eq=False, gc=False):
    value: object
    inputs: "tuple[_Entry, ...]" = ()
    """The results that it was computed from."""
    names: tuple[str, ...] = ()
    """The table names that its own query read."""
    height: int = _TAINTED
    """The length of the longest chain of queries that computing it takes."""


_Entries = dict[Hashable, _Entry]
_inputs_of, _names_of = attrgetter("inputs"), attrgetter("names")


class Memo:
    """Two kinds of result are dropped when the next file starts.

    A tainted one depends on which query came first. One whose first argument is the file's path
    would only fill memory.
    """

    def __init__(self) -> None:
        self._entries: defaultdict[object, _Entries] = defaultdict(dict)
        """The results of each query, by its argument or the tuple of its arguments."""
        self._temporary: list[tuple[_Entries, Hashable]] = []
        self.start_file("")

    def start_file(self, path: str) -> None:
        self._path = path
        for entries, key in self._temporary:
            entries.pop(key, None)
        self._temporary.clear()
        self._inputs: set[_Entry] = set()
        self.names_read: set[str] = set()
        """Whoever reads the table adds the name here, for the query that is in progress."""
        self._depth = 0
        self._height = 0

    @contextmanager
    def tracing(self) -> Iterator[set[str]]:
        """Collects the names that are read, for a result that is kept outside the memo.

        The block must ask no memoized query, and whoever reuses its result reads the names again.
        """
        outer, self.names_read = self.names_read, set()
        try:
            yield self.names_read
        finally:
            outer |= self.names_read
            self.names_read = outer

    def names_used(self) -> set[str]:
        """Returns every name that was read for this file, or for a result that it has used."""
        seen: set[_Entry] = set()
        level = self._inputs
        while level:
            seen |= level
            level = set().union(*map(_inputs_of, level)) - seen
        return self.names_read.union(*map(_names_of, seen))


class _HasMemo(Protocol):
    @property
    def memo(self) -> Memo: ...


def memoized(fallback: object) -> Callable[[_Query], _Query]:
    """Memoizes a function whose first argument has a `memo`, by its other arguments.

    A query that needs its own result, or that would pass the depth limit, gets the fallback.
    """

    def decorate(query: _Query) -> _Query:
        def recall(owner: _HasMemo, *arguments: Hashable) -> object:
            memo = owner.memo
            entry = memo._entries[query].get(arguments)
            # A fresh linker would hit the limit if the height exceeds the depth that is left.
            # Such a result is computed again, so that the order of the files cannot matter.
            if entry is None or _MAX_DEPTH - memo._depth < entry.height < _TAINTED:
                entry = compute(memo, arguments, (owner, *arguments))
            memo._inputs.add(entry)
            if entry.height > memo._height:
                memo._height = entry.height
            return entry.value

        def recall_one(owner: _HasMemo, argument: Hashable) -> object:
            """Does the same for one argument, without a tuple to build, compare and keep."""
            memo = owner.memo
            entry = memo._entries[query].get(argument)
            if entry is None or _MAX_DEPTH - memo._depth < entry.height < _TAINTED:
                entry = compute(memo, argument, (owner, argument))
            memo._inputs.add(entry)
            if entry.height > memo._height:
                memo._height = entry.height
            return entry.value

        def compute(memo: Memo, key: Hashable, call: tuple[object, ...]) -> _Entry:
            pending = _Entry(fallback)
            if memo._depth >= _MAX_DEPTH:
                return pending
            entries = memo._entries[query]
            entries[key] = pending
            caller = memo._inputs, memo.names_read, memo._height, memo._depth
            memo._inputs, memo.names_read, memo._height = set(), set(), 0
            memo._depth += 1
            try:
                value = query(*call)
            except BaseException:
                del entries[key]  # Otherwise the next file would get the fallback.
                raise
            entry = _Entry(value, tuple(memo._inputs), tuple(memo.names_read), memo._height + 1)
            memo._inputs, memo.names_read, memo._height, memo._depth = caller
            entries[key] = entry
            if entry.height >= _TAINTED or call[1] == memo._path:
                memo._temporary.append((entries, key))
            return entry

        if query.__code__.co_argcount == 2:
            return cast(_Query, wraps(query)(recall_one))
        return cast(_Query, wraps(query)(recall))

    return decorate
