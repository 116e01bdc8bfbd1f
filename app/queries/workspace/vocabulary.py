"""The names of a project's shared symbols, to find one from a part of it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import merge
from itertools import chain, starmap
from weakref import WeakValueDictionary

import numpy as np

from indexer.store.buckets import name_key, name_keys
from indexer.store.name_list import NameSegment

_BREAK = b"\n"
_HEAD = 8

_Ranked = tuple[int, str]
"""A name after its negated standing, so that the best is the least."""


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


class _Part:
    """The symbols' names in one segment of an index's list, the most widespread first."""

    def __init__(self, segment: NameSegment, *, overrides_others: bool) -> None:
        names, standings = segment.whole()
        ranked = np.argsort(-standings, kind="stable")
        of_symbols = ranked[standings[ranked] & 1 == 1].tolist()
        order = [at for at in of_symbols if "\n" not in names[at]]
        self._standings = standings[order]
        self._text = "\n".join(["", *map(names.__getitem__, order), ""]).encode()
        self.lower = _Listing(self._text.lower())
        self.initials = _Listing(_initials(self._text))
        self._keys = np.sort(name_keys(names if overrides_others else ()))

    def __len__(self) -> int:
        return len(self._standings)

    def ranked(self, line: int) -> _Ranked:
        start, end = self.lower.breaks[line : line + 2]
        return -self._standings.item(line), self._text[start + 1 : end].decode()

    def overrides(self, name: str) -> bool:
        key = np.uint64(name_key(name))
        return bool(self._keys.take(self._keys.searchsorted(key), mode="clip") == key)


_parts: WeakValueDictionary[int, _Part] = WeakValueDictionary()
"""By the segment's token. An update leaves most segments as they are, and so these."""


def _part_of(place: int, segment: NameSegment) -> _Part:
    if (part := _parts.get(segment.token)) is None:
        part = _parts[segment.token] = _Part(segment, overrides_others=place > 0)
    return part


class Vocabulary:
    """Its answers have the names that occur in the most files first."""

    def __init__(
        self, segments: Sequence[NameSegment], is_hidden: Callable[[str], bool] = lambda name: False
    ) -> None:
        self._is_hidden = is_hidden
        self._parts = list(starmap(_part_of, enumerate(segments)))

    def _names(self, lines_in: Callable[[_Part], Iterable[int]]) -> Iterator[str]:
        def current(place: int, part: _Part) -> Iterator[_Ranked]:
            later = self._parts[place + 1 :]
            ranked = map(part.ranked, lines_in(part))
            return (each for each in ranked if not any(e.overrides(each[1]) for e in later))

        found = merge(*starmap(current, enumerate(self._parts)))
        return (name for _, name in found if not self._is_hidden(name))

    def most_widespread(self) -> Iterator[str]:
        return self._names(lambda part: range(len(part)))

    def in_any_case(self, name: str) -> list[str]:
        whole = name.encode().lower()
        if not _is_part(whole):
            return []
        return list(self._names(lambda part: part.lower.starting(whole + _BREAK)))

    def completions(self, typed: str) -> Iterator[str]:
        """The name itself in any case, then by prefix, by initials and by substring."""
        piece = typed.encode().lower()
        if not _is_part(piece):
            return
        may_be_initials = piece.isalpha() and len(piece) > 1
        searches: list[Callable[[_Part], Iterable[int]]] = [
            lambda part: part.lower.starting(piece + _BREAK),
            lambda part: part.lower.starting(piece),
            lambda part: part.initials.starting(piece) if may_be_initials else (),
            lambda part: part.lower.holding(piece),
        ]
        seen = set()
        for name in chain.from_iterable(map(self._names, searches)):
            if name not in seen:
                seen.add(name)
                yield name


def _initials(text: bytes) -> bytes:
    """`getTypeID` and `get_type_id` have `gti`."""
    codes = np.frombuffer(text, dtype=np.uint8)
    upper, lower = (codes >= 65) & (codes <= 90), (codes >= 97) & (codes <= 122)
    after_letter, after_upper = np.roll(upper | lower, 1), np.roll(upper, 1)
    starts_word = (upper & (~after_upper | np.roll(lower, -1))) | (lower & ~after_letter)
    return bytes(codes[starts_word | (codes == ord(_BREAK))].tobytes().lower())


def _is_part(part: bytes) -> bool:
    return bool(part) and _BREAK not in part
