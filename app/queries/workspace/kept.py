"""What a project's generations hand on to each other, so that an update costs what it touches."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

Value = TypeVar("Value")
Key = TypeVar("Key", bound=Hashable)


class Kept:
    """It holds the last value under each name. Threads that race only do some work twice.

    A `File` makes a good input: it is the same object for as long as the file is unchanged.
    """

    def __init__(self) -> None:
        self._last: dict[Hashable, Any] = {}

    def value(self, name: Hashable, inputs: object, compute: Callable[[], Value]) -> Value:
        """Computes it again only if the inputs differ from the last."""
        last: tuple[object, Value] | None = self._last.get(name)
        if last is None or last[0] != inputs:
            last = self._last[name] = inputs, compute()
        return last[1]

    def each(
        self, name: Hashable, keys: Iterable[Key], compute: Callable[[Key], Value]
    ) -> dict[Key, Value]:
        """Computes a value only for the keys that the last call did not have."""
        last: dict[Key, Value] = self._last.get(name, {})
        values = self._last[name] = {k: last[k] if k in last else compute(k) for k in keys}
        return values

    def forget(self, name: Hashable) -> None:
        self._last.pop(name, None)
