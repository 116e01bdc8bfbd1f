from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):  # noqa: N801
    """`cached_property` without its lock, which in Python 3.11 all instances share.

    With it, one slow file would hold up the requests for every other.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute

    def __get__(self, instance: object, owner: type) -> Value:
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
