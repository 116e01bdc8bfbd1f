"""The heavy parts of writing a layer, as pure functions that other processes can run.

There is one writer, so what it does itself bounds what more cores can give.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

Result = TypeVar("Result")


@dataclass(frozen=True)
class Chore(Generic[Result]):
    function: Callable[..., Result]
    arguments: tuple[Any, ...]
    size: int
    """The bytes that it is given."""


class DoChores(Protocol):
    def __call__(self, chores: Iterable[Chore[Result]], /) -> Iterator[Result]:
        """Yields the results in order."""


def do_chore(chore: Chore[Result]) -> Result:
    return chore.function(*chore.arguments)


def do_here(chores: Iterable[Chore[Result]]) -> Iterator[Result]:
    return map(do_chore, chores)
