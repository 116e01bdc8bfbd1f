"""Colours a text that is in no index. It links nothing."""

from collections.abc import Iterator

from app.queries.files.code.chunks import CHUNK_LINES
from app.values.code import Chunk, Code, TokenStyle
from indexer.caching import cached
from indexer.languages.plain import colour
from indexer.model.lines import Lines
from indexer.model.records import Spans, Style
from indexer.registry import recognize

MAX_COLOURED_CHARACTERS = 3 * 2**20
"""A longer text stays plain, since it is analyzed while its reader waits."""

_STYLES = {style.value: TokenStyle(style) for style in Style}


class LooseText:
    def __init__(self, path: str, text: str, *, is_coloured: bool = True) -> None:
        self.path, self.text, self.lines = path, text, Lines(text)
        self.language = recognize(path, text)
        self.is_coloured = is_coloured and len(text) <= MAX_COLOURED_CHARACTERS

    @cached
    def _spans(self) -> Spans:
        if not self.is_coloured:
            return Spans.from_flat([])
        analyze = self.language.analyze
        return analyze(self.text).spans if analyze else colour(self.text, self.language.name)

    def code(self, start: int, end: int) -> Code:
        spans = self._spans
        within = spans.within(start, end)
        is_shown = spans.end[within] > spans.start[within]
        columns = spans.start, spans.end, spans.style
        starts, ends, styles = (each[within][is_shown].tolist() for each in columns)
        return Code(start, self.text[start:end], starts, ends, [_STYLES[each] for each in styles])

    def chunks(self) -> Iterator[Chunk]:
        for first in range(1, self.lines.count + 1, CHUNK_LINES):
            count = min(CHUNK_LINES, self.lines.count + 1 - first)
            code = self.code(self.lines.extent(first)[0], self.lines.extent(first + count - 1)[1])
            yield Chunk(first, count, code, False, {}, [], {}, 0)
