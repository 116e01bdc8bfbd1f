"""The read-only table of declarations that the link stage resolves against."""

from collections.abc import Iterable, Sequence
from typing import Protocol

Exports = Sequence[tuple[str, bytes]]
"""The path and the export of every file that has one for a name, in order of path.

An export stays encoded until a linker has looked it up.
"""


class Table(Protocol):
    """Names can be looked up, but not listed, so it may be read lazily from an index."""

    def get(self, name: str, default: Exports, /) -> Exports: ...

    def __contains__(self, name: str, /) -> bool: ...


def build_table(files: Iterable[tuple[str, dict[str, bytes]]]) -> Table:
    """Takes each file's path and exports, in order of path."""
    table: dict[str, list[tuple[str, bytes]]] = {}
    for path, exports in files:
        for name, export in exports.items():
            table.setdefault(name, []).append((path, export))
    return table
