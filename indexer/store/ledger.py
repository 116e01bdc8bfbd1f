"""For each file, which steps are done at which version, and which record holds each of its parts.

Records are numbered as they are written, so a larger number is a later one. For a lookup, the
number only tells when the file's entries were made. 0 stands for "not done" and for "none".
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
from msgspec import msgpack
from numpy.typing import NDArray

from indexer.store.encoding import from_steps, to_steps
from indexer.store.parts import Part, Step

Numbers = NDArray[np.uint32]
"""A number for each file, by its id."""

_PARTS, _STEPS = max(Part) + 1, max(Step) + 1


class Ledger:
    """A table with a column for each file's id: a row for each part, and then for each step."""

    def __init__(self, table: Numbers | None = None) -> None:
        self._table = np.zeros((_PARTS + _STEPS, 1), np.uint32) if table is None else table

    @property
    def width(self) -> int:
        """It is larger than every file's id."""
        return int(self._table.shape[1])

    def records(self, part: Part) -> Numbers:
        row: Numbers = self._table[part]
        return row

    def versions(self, step: Step) -> Numbers:
        row: Numbers = self._table[_PARTS + step]
        return row

    def record(self, part: Part, file: int) -> int:
        return self._table.item(part, file)

    def version(self, step: Step, file: int) -> int:
        return self._table.item(_PARTS + step, file)

    def copy(self, width: int = 0) -> "Ledger":
        table = np.zeros((len(self._table), max(width, self.width)), np.uint32)
        table[:, : self.width] = self._table
        return Ledger(table)

    def clear(self, file: int, parts: frozenset[Part], steps: tuple[Step, ...]) -> None:
        self._table[:, file][_rows_of(parts, steps)] = 0

    def set_record(self, part: Part, file: int, record: int) -> None:
        self._table[part, file] = record

    def forget(self, files: Iterable[int]) -> None:
        self._table[:, list(files)] = 0

    def differing(self, earlier: "Ledger", parts: Iterable[Part]) -> list[int]:
        """Gives the files for which one of these parts has come, gone or been made again."""
        width = max(self.width, earlier.width)
        differs = np.zeros(width, np.bool_)
        for part in parts:
            differs |= _padded(self.records(part), width) != _padded(earlier.records(part), width)
        files: list[int] = np.flatnonzero(differs).tolist()
        return files

    def records_lost_since(self, earlier: "Ledger", parts: Iterable[Part]) -> list[int]:
        lost: list[int] = []
        for part in parts:
            before = _padded(earlier.records(part), self.width)
            lost += before[(before != self.records(part)) & (before != 0)].tolist()
        return lost

    def changes_since(self, earlier: "Ledger") -> bytes:
        """For each row that differs: its name, and the files and their numbers as steps."""
        rows = []
        for name, row in _ROWS.items():
            files = np.flatnonzero(self._table[row] != _padded(earlier._table[row], self.width))
            if len(files):
                rows.append((name, to_steps(files), to_steps(self._table[row, files])))
        return msgpack.encode((self.width, rows))

    def changed_by(self, changes: Iterable[bytes]) -> "Ledger":
        decoded = [msgpack.decode(each) for each in changes]
        ledger = self.copy(max((width for width, _ in decoded), default=0))
        for _, rows in decoded:
            for name, files, numbers in rows:
                ledger._table[_ROWS[name], from_steps(files)] = from_steps(numbers)
        return ledger


_ROWS = {f"part {part.value}": part.value for part in Part} | {
    f"step {step.value}": _PARTS + step.value for step in Step
}


@cache
def _rows_of(parts: frozenset[Part], steps: tuple[Step, ...]) -> NDArray[np.intp]:
    return np.array([*parts, *(_PARTS + step for step in steps)], np.intp)


def _padded(row: Numbers, width: int) -> Numbers:
    return row if len(row) == width else np.pad(row, (0, width - len(row)))
