"""What an answer cannot vouch for. No front end has to remember to pass that on.

A value says so in its `caveats`. The facade notes those of every value that it gives, and the one
exit of each front end adds all that was noted to its answer.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from inspect import isfunction
from typing import Any, TypeVar

CUT_SHORT = "A limit cut this short, so some may be missing."

Facade = TypeVar("Facade")

_noted: ContextVar[dict[str, None] | None] = ContextVar("caveats", default=None)


@contextmanager
def noting_caveats() -> Iterator[None]:
    """The block makes one answer. Threads that inherit this context note theirs in it too."""
    token = _noted.set({})
    try:
        yield
    finally:
        _noted.reset(token)


def noted_caveats() -> list[str]:
    """Each is a whole sentence."""
    return list(_noted.get() or ())


def note_caveats(value: object) -> None:
    if (noted := _noted.get()) is not None:
        noted.update(dict.fromkeys(getattr(value, "caveats", ())))


def passing_on_caveats(facade: type[Facade]) -> type[Facade]:
    def noting(method: Callable[..., object]) -> Callable[..., object]:
        @wraps(method)
        def call(*arguments: Any, **named: Any) -> object:
            note_caveats(value := method(*arguments, **named))
            return value

        return call

    for name, member in vars(facade).items():
        if isfunction(member) and not name.startswith("_"):
            setattr(facade, name, noting(member))
    return facade
