"""The read-only table of declarations that the link stage resolves against."""

from collections.abc import Callable, Iterable

Table = dict[str, list[tuple[str, bytes]]]
"""For each name, the path and the export of every file that has one, in order of path.

The exports stay encoded: the table is copied to each worker, which decodes what it looks up.
"""


def build_table(files: Iterable[tuple[str, dict[str, bytes]]]) -> Table:
    """Takes each file's path and exports, in order of path."""
    table: Table = {}
    for path, exports in files:
        for name, export in exports.items():
            table.setdefault(name, []).append((path, export))
    return table


def table_of_some(
    files: Iterable[tuple[str, dict[str, bytes]]], is_wanted: Callable[[str], bool]
) -> Table:
    return build_table((path, {n: own[n] for n in filter(is_wanted, own)}) for path, own in files)


def changed_names(old: dict[str, dict[str, bytes]], new: dict[str, dict[str, bytes]]) -> set[str]:
    """Takes two versions of some files' exports, by path, and returns the names that differ."""
    return {
        name
        for path in old.keys() | new.keys()
        for name, _ in old.get(path, {}).items() ^ new.get(path, {}).items()
    }
