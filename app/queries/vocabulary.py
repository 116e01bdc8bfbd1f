"""The names of a project's shared symbols, to find one from a part of it."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

FEW_MATCHES = 2000
_BREAK = b"\n"


class _Listing:
    """One name on each line, after an empty first line. Scanning it needs no index."""

    def __init__(self, text: bytes) -> None:
        self.text = text
        self.breaks: NDArray[np.int32] = np.flatnonzero(
            np.frombuffer(text, dtype=np.uint8) == ord(_BREAK)
        ).astype(np.int32)

    def lines_with(self, part: bytes) -> Iterator[int]:
        position = self.text.find(part)
        while position >= 0:
            line = int(self.breaks.searchsorted(np.int32(position), side="right")) - 1
            yield line
            position = self.text.find(part, max(self.breaks[line + 1], position + 1))

    def line(self, number: int) -> bytes:
        return self.text[self.breaks[number] + 1 : self.breaks[number + 1]]


class Vocabulary:
    def __init__(self, names: bytes) -> None:
        """One on each line, those in the most files first."""
        self._text = _BREAK + names + _BREAK
        self._lower = _Listing(self._text.lower())
        self._last: tuple[bytes, list[int]] = b"", []

    @cached_property
    def _initials(self) -> _Listing:
        """`getTypeID` and `get_type_id` have `gti`."""
        codes = np.frombuffer(self._text, dtype=np.uint8)
        upper, lower = (codes >= 65) & (codes <= 90), (codes >= 97) & (codes <= 122)
        after_letter, after_upper = np.roll(upper | lower, 1), np.roll(upper, 1)
        starts_word = (upper & (~after_upper | np.roll(lower, -1))) | (lower & ~after_letter)
        return _Listing(codes[starts_word | (codes == ord(_BREAK))].tobytes().lower())

    def _name(self, line: int) -> str:
        start, end = self._lower.breaks[line : line + 2]
        return self._text[start + 1 : end].decode()

    def _holding(self, part: bytes) -> list[int]:
        """The first FEW_MATCHES lines that hold it. One search asks for them several times."""
        last = self._last
        if last[0] != part:
            last = self._last = part, list(islice(self._lower.lines_with(part), FEW_MATCHES))
        return last[1]

    def _starting(self, part: bytes, end: bytes) -> Iterator[int]:
        holding = self._holding(part)
        if len(holding) == FEW_MATCHES:
            return self._lower.lines_with(_BREAK + part + end)
        return (n for n in holding if (self._lower.line(n) + _BREAK).startswith(part + end))

    def in_any_case(self, name: str) -> list[str]:
        part = name.encode().lower()
        return [self._name(line) for line in self._starting(part, _BREAK)] if _is_part(part) else []

    def completions(self, typed: str) -> Iterator[str]:
        """The name itself in any case, then by prefix, by initials and by substring."""
        part = typed.encode().lower()
        if not _is_part(part):
            return
        initials = self._initials.lines_with(_BREAK + part) if part.isalpha() and part[1:] else ()
        matches = (
            self._starting(part, _BREAK),
            self._starting(part, b""),
            initials,
            self._holding(part),
        )
        seen = set()
        for line in chain(*matches):
            if line not in seen:
                seen.add(line)
                yield self._name(line)


def _is_part(part: bytes) -> bool:
    return bool(part) and _BREAK not in part
