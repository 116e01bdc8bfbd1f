"""The names of a project's shared symbols, to find one from a part of it."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

_BREAK = b"\n"
_HEAD = 8


class _Listing:
    """A text with an empty first line and then a name on each. Searches give lines in order."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        codes = np.frombuffer(text + bytes(_HEAD), dtype=np.uint8)
        self.breaks = np.flatnonzero(codes == ord(_BREAK)).astype(np.int32)
        # The first bytes of each line as one number, sorted, to find a prefix without a scan.
        windows = np.lib.stride_tricks.sliding_window_view(codes, _HEAD)
        heads = windows[self.breaks[:-1] + 1].view(">u8").ravel().astype(np.uint64)
        self._order = heads.argsort().astype(np.int32)
        self._heads = heads[self._order]

    def starting(self, part: bytes) -> Iterator[int]:
        low, high = (int.from_bytes(part[:_HEAD].ljust(_HEAD, fill)) for fill in (b"\0", b"\xff"))
        first = self._heads.searchsorted(np.uint64(low))
        lines = np.sort(self._order[first : self._heads.searchsorted(np.uint64(high), "right")])
        codes = np.frombuffer(self._text, dtype=np.uint8)
        for place, code in enumerate(part[_HEAD:], _HEAD + 1):
            lines = lines[codes.take(self.breaks[lines] + place, mode="clip") == code]
        return map(int, lines)

    def holding(self, part: bytes) -> Iterator[int]:
        position = self._text.find(part)
        while position >= 0:
            line = int(self.breaks.searchsorted(np.int32(position))) - 1
            yield line
            position = self._text.find(part, self.breaks[line + 1])


class Vocabulary:
    def __init__(self, names: bytes) -> None:
        """`names` has one on each line, those that occur in the most files first."""
        self._text = _BREAK + names + _BREAK
        self._lower = _Listing(self._text.lower())
        self._initials = _Listing(_initials(self._text))

    def _name(self, line: int) -> str:
        start, end = self._lower.breaks[line : line + 2]
        return self._text[start + 1 : end].decode()

    def most_widespread(self) -> Iterator[str]:
        return map(self._name, range(len(self._lower.breaks) - 1))

    def in_any_case(self, name: str) -> list[str]:
        part = name.encode().lower()
        return list(map(self._name, self._lower.starting(part + _BREAK))) if _is_part(part) else []

    def completions(self, typed: str) -> Iterator[str]:
        """The name itself in any case, then by prefix, by initials and by substring."""
        part, lower = typed.encode().lower(), self._lower
        if not _is_part(part):
            return
        initials = self._initials.starting(part) if part.isalpha() and part[1:] else ()
        seen = set()
        for line in chain(
            lower.starting(part + _BREAK), lower.starting(part), initials, lower.holding(part)
        ):
            if line not in seen:
                seen.add(line)
                yield self._name(line)


def _initials(text: bytes) -> bytes:
    """`getTypeID` and `get_type_id` have `gti`."""
    codes = np.frombuffer(text, dtype=np.uint8)
    upper, lower = (codes >= 65) & (codes <= 90), (codes >= 97) & (codes <= 122)
    after_letter, after_upper = np.roll(upper | lower, 1), np.roll(upper, 1)
    starts_word = (upper & (~after_upper | np.roll(lower, -1))) | (lower & ~after_letter)
    return bytes(codes[starts_word | (codes == ord(_BREAK))].tobytes().lower())


def _is_part(part: bytes) -> bool:
    return bool(part) and _BREAK not in part
