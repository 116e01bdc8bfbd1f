"""A file as the editor has it, beside the text that LLXR has read."""

from collections.abc import Sequence
from dataclasses import dataclass

from lsprotocol import types
from pygls.workspace import PositionCodec

from app.queries.browser import Browser
from app.values.places import Location
from indexer.caching import cached

MAX_COLUMN = 2**31
_BYTE_ORDER_MARK = "\ufeff"


@dataclass(frozen=True)
class View:
    """Positions cross between the two texts only on the lines that are the same in both."""

    browser: Browser
    path: str
    uri: str
    text: str
    """The editor's."""
    codec: PositionCodec
    is_own: bool = False
    """LLXR has read this very buffer, and not only the file that it was."""

    @cached
    def lines(self) -> Sequence[str]:
        """The protocol knows only these three line ends."""
        return self.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")

    @cached
    def _same_lines(self) -> dict[int, int] | None:
        """Maps the editor's lines to LLXR's. It is None if the two texts are one."""
        files, content = self.browser.files, self.text.encode(errors="replace")
        is_plain = not self.text.startswith(_BYTE_ORDER_MARK) and "\x1b" not in self.text
        if is_plain and files.has_content(self.path, content):
            return None
        return files.same_lines(self.path, self.lines)

    @cached
    def _lines_here(self) -> dict[int, int]:
        return {read: own for own, read in (self._same_lines or {}).items()}

    @property
    def is_outdated(self) -> bool:
        """LLXR has read an earlier text."""
        return not self.is_own and self._same_lines is not None

    @property
    def unread_lines(self) -> list[str]:
        same = self._same_lines
        return [] if same is None else [e for n, e in enumerate(self.lines) if n not in same]

    def line_here(self, line: int) -> int | None:
        """Takes one of LLXR's lines, which count from 1."""
        return line - 1 if self._same_lines is None else self._lines_here.get(line - 1)

    def range_of(self, line: int, column: int, length: int = 0) -> types.Range | None:
        if (own := self.line_here(line)) is None or own >= len(self.lines):
            return None
        text, units = self.lines[own], self.codec.client_num_units
        start, end = (units(text[: column - 1 + each]) for each in (0, length))
        return types.Range(types.Position(own, start), types.Position(own, end))

    def location_of(self, position: types.Position) -> Location | None:
        """A cursor just after a name means that name."""
        line = position.line if self._same_lines is None else self._same_lines.get(position.line)
        if line is None or position.line >= len(self.lines):
            return None
        within = types.Position(0, position.character)
        text = self.lines[position.line]
        column = self.codec.position_from_client_units([f"{text} "], within).character
        at, before = (Location(self.path, line + 1, column + each) for each in (1, 0))
        is_after = (
            column > 0 and not self.browser.files.token(at) and not text[column - 1].isspace()
        )
        return before if is_after else at
