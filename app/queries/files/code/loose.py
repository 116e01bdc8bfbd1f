"""Colours a text that is in no index, and links the names that it defines to their lines."""

from collections.abc import Iterator

from app.queries.files.code.chunks import CHUNK_LINES
from app.values.code import Action, Chunk, Code, Destination, TokenStyle
from indexer.caching import cached
from indexer.languages.plain import colour
from indexer.model.lines import Lines
from indexer.model.records import NOWHERE, Role, Spans, Style
from indexer.registry import recognize

MAX_COLOURED_CHARACTERS = 3 * 2**20
"""A longer text stays plain, since it is analyzed while its reader waits."""


class LooseText:
    def __init__(
        self, path: str, text: str, *, is_coloured: bool = True, is_linked: bool = False
    ) -> None:
        self.path, self.text, self.lines = path, text, Lines(text)
        self.language = recognize(path, text)
        self.is_coloured = is_coloured and len(text) <= MAX_COLOURED_CHARACTERS
        self._is_linked = is_linked
        self._styles: dict[tuple[int, int, bool], TokenStyle] = {}

    @cached
    def _spans(self) -> Spans:
        if not self.is_coloured:
            return Spans.from_flat([])
        analyze = self.language.analyze
        return analyze(self.text).spans if analyze else colour(self.text, self.language.name)

    @cached
    def _definitions(self) -> dict[int, int]:
        """The first line that defines each target."""
        spans = self._spans
        defining = (spans.role == Role.DEFINITION) & (spans.target != NOWHERE) & self._is_linked
        lines = self.lines.lines_of(spans.start[defining]).tolist()
        return dict(zip(spans.target[defining].tolist()[::-1], lines[::-1], strict=True))

    def code(self, start: int, end: int) -> Code:
        spans = self._spans
        within = spans.within(start, end)
        is_shown = spans.end[within] > spans.start[within]
        columns = spans.start, spans.end, spans.style, spans.target, spans.role
        starts, ends, *keys = (each[within][is_shown].tolist() for each in columns)
        styles = [self._style(*key) for key in zip(*keys, strict=True)]
        return Code(start, self.text[start:end], starts, ends, styles)

    def _style(self, style: int, target: int, role: int) -> TokenStyle:
        line = self._definitions.get(target)
        key = style, target if line else NOWHERE, role == Role.DEFINITION
        if key not in self._styles:
            to = Destination(Action.JUMP, "", self.path, line) if line else None
            self._styles[key] = TokenStyle(Style(style), to, max(key[1], 0), key[2])
        return self._styles[key]

    def chunks(self) -> Iterator[Chunk]:
        for first in range(1, self.lines.count + 1, CHUNK_LINES):
            count = min(CHUNK_LINES, self.lines.count + 1 - first)
            code = self.code(self.lines.extent(first)[0], self.lines.extent(first + count - 1)[1])
            yield Chunk(first, count, code, False, {}, [], {}, 0)
