"""Guesses what a pair of braces holds, before anything has been parsed."""

from bisect import bisect_left
from enum import Enum, auto

from indexer.languages.cpp.read.tokens import Tokens
from indexer.languages.cpp.read.vocabulary import CLASS_KEYS

_MAX_HEAD = 200
"""The most tokens before a brace that are examined."""
_OPEN_SCOPES = CLASS_KEYS | {"namespace", "extern"}
_END_SIGNATURE = frozenset({")", "const", "override", "noexcept", "=", "]"})


class Content(Enum):
    FILE = auto()
    """There are no braces around."""
    DECLARATIONS = auto()
    ENUMERATORS = auto()
    CODE = auto()
    """Statements, or the items of an initializer."""


class Braces:
    """It is asked about tokens in their order."""

    def __init__(self, tokens: Tokens) -> None:
        self._words, self._closers = tokens.words, tokens.closers
        self._openers = sorted(i for i in tokens.closers if tokens.words[i] == "{")
        self._passed = 0
        self._open: list[int] = []
        self._contents: dict[int, Content] = {}

    def content_at(self, i: int) -> Content:
        reached = bisect_left(self._openers, i)
        self._open += [o for o in self._openers[self._passed : reached] if self._closers[o] >= i]
        self._passed = reached
        while self._open and self._closers[self._open[-1]] < i:
            self._open.pop()
        if not self._open:
            return Content.FILE
        if (brace := self._open[-1]) not in self._contents:
            self._contents[brace] = self._content_of(brace)
        return self._contents[brace]

    def _content_of(self, brace: int) -> Content:
        head = []
        for word in reversed(self._words[max(brace - _MAX_HEAD, 0) : brace]):
            if word in (";", "{", "}"):
                break
            head.append(word)
        if not head or head[0] in _END_SIGNATURE:
            return Content.CODE
        if "enum" in head:
            return Content.ENUMERATORS
        return Content.CODE if _OPEN_SCOPES.isdisjoint(head) else Content.DECLARATIONS
