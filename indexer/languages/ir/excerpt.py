"""A part of an analyzed file, cut into tokens again so that its punctuation can be read."""

import numpy as np

from indexer.caching import cached
from indexer.languages.ir.layout import marks_of
from indexer.languages.ir.tokens import scan
from indexer.model.records import NOWHERE, Analyzed, Kind, Style


class Excerpt:
    """Its names mean what they do in the whole file, since it takes their targets from there."""

    def __init__(self, file: Analyzed, start: int, end: int) -> None:
        self.file = file
        self.tokens = tokens = scan(file.text, start, end)
        self.category = tokens.category
        spans = file.spans
        within = slice(*spans.start.searchsorted(np.array([start, end], np.int32)))
        starts, targets = spans.start[within], spans.target[within]
        is_empty = starts == spans.end[within]
        is_written = ~is_empty & (targets != NOWHERE)
        self._targets = np.full(len(self.category), NOWHERE, np.int32)
        self._targets[tokens.start.searchsorted(starts[is_written])] = targets[is_written]
        self._type_starts = starts[spans.style[within] == Style.CLASS]
        self._unnamed: dict[int, list[int]] = {}
        unnamed = tokens.start.searchsorted(starts[is_empty]).tolist()
        for token, target in zip(unnamed, targets[is_empty].tolist(), strict=True):
            self._unnamed.setdefault(token, []).append(target)

    @cached
    def marks(self) -> str:
        return marks_of(self.tokens, self.tokens.start.searchsorted(self._type_starts))

    def target(self, token: int) -> int:
        return int(self._targets.item(token))

    def unnamed(self, token: int, *, block: bool = False) -> int:
        """The target of the value, or of the block, that starts at the token and has no name."""
        for target in self._unnamed.get(token, ()):
            if (self.file.targets[target].kind is Kind.LABEL) == block:
                return target
        return NOWHERE

    def extent(self, first: int, stop: int) -> tuple[int, int]:
        """The offsets of a run of tokens."""
        return self.tokens.start.item(first), self.tokens.end.item(max(first, stop - 1))

    def text(self, first: int, stop: int) -> str:
        return self.file.text[slice(*self.extent(first, stop))] if first < stop else ""

    def token_at(self, offset: int) -> int | None:
        token = int(self.tokens.end.searchsorted(offset, side="right"))
        return token if token < len(self.tokens) and self.tokens.start[token] <= offset else None
