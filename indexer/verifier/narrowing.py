"""Copies of a module with parts turned off: to find what crashes LLVM, and to spare it work."""

from bisect import bisect_left
from collections.abc import Callable

from indexer.languages.ir.emptying import without
from indexer.languages.ir.entities import Entity
from indexer.languages.ir.structure import Contents


def culprit(text: str, contents: Contents, crashes: Callable[[str], bool | None]) -> Entity | None:
    """Finds the first body or intrinsic without which the module no longer crashes LLVM.

    `crashes` is given a file's text, and answers None if that does not even parse. An intrinsic is
    blamed before the function that calls it.
    """
    bodies = [each for each in contents.functions if each.blocks]
    suspects = bodies + [e for e in contents.functions if not e.blocks and e.name[:5] == "llvm."]

    def with_first(count: int) -> bool | None:
        return crashes(without(text, suspects[count:]))

    needed = bisect_left(range(len(suspects)), True, key=lambda count: bool(with_first(count)))
    return suspects[needed - 1] if needed and with_first(needed - 1) is False else None
