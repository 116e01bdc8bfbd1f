"""The one way to keep a value that is worked out from an object."""

from collections.abc import Callable, Hashable
from threading import Lock
from typing import Generic, TypeVar

from indexer.deadline import check_deadline

Value = TypeVar("Value")

_CHECK_SECONDS = 0.1


class cached(Generic[Value]):  # noqa: N801
    """Works a value out once, and stores it in the object, so that the two are freed together.

    On a method it makes a property. On a function of one object it makes a function, which lets a
    module keep its own facts about a project or a file, one for each set of further arguments. The
    value should not refer back to the object, or only the garbage collector can free the two.

    A property takes no lock. In Python 3.11 all instances share that of `cached_property`, so one
    slow file would hold up the requests for every other. A function's value can take seconds, so
    threads that want the same one wait for the first.
    """

    def __init__(self, compute: Callable[..., Value]) -> None:
        self._compute = compute
        self._key = f"{compute.__module__}.{compute.__qualname__}"
        self.__doc__ = compute.__doc__

    def __get__(self, owner: object, owner_type: type) -> Value:
        """Later reads find the attribute in the object, and do not come here."""
        value = vars(owner)[self._compute.__name__] = self._compute(owner)
        return value

    def __call__(self, owner: object, *arguments: Hashable) -> Value:
        stored: dict[tuple[Hashable, ...], Value] = vars(owner).setdefault(self._key, {})
        if arguments not in stored:
            lock = vars(owner).setdefault("_cached_locks", {}).setdefault((self, arguments), Lock())
            while not lock.acquire(timeout=_CHECK_SECONDS):
                check_deadline()
            try:
                if arguments not in stored:
                    stored[arguments] = self._compute(owner, *arguments)
            finally:
                lock.release()
        return stored[arguments]
