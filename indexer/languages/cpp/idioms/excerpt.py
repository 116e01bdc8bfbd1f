"""A part of a file as its tokens, so that a pattern can be sought whatever the layout."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

import numpy as np

from indexer.languages.cpp.read.tokens import words_between
from indexer.model.records import Analyzed


def idiom(pattern: str) -> re.Pattern[str]:
    """A regex over space-separated tokens. A space within a string reads as a tab."""
    return re.compile(rf"(?<![^ ])(?:{pattern})(?![^ ])")


class Excerpt:
    """It has no comments, and it must not start inside a comment or a string."""

    def __init__(self, text: str, start: int = 0, end: int | None = None) -> None:
        self._tokens = words_between(text, start, len(text) if end is None else end)
        words = [word.replace(" ", "\t") for word, _ in self._tokens]
        self._places = list(accumulate((len(word) + 1 for word in words), initial=0))
        self.text = " ".join(words)

    @staticmethod
    def before(file: Analyzed, offset: int, characters: int) -> "Excerpt":
        """The tokens that precede the offset, from the first span within so many characters."""
        first = file.spans.start.searchsorted(np.int32(offset - characters))
        start = file.spans.start.item(first) if first < len(file.spans) else offset
        return Excerpt(file.text, min(start, offset), offset)

    def find(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        return pattern.finditer(self.text)

    def offset(self, place: int) -> int:
        """From a place in `text`, within a token, to the file."""
        token = bisect_right(self._places, place) - 1
        return self._tokens[token][1] + place - self._places[token]

    def extent(self, match: re.Match[str], group: int) -> tuple[int, int]:
        start = self.offset(match.start(group))
        return start, start + len(match[group])
