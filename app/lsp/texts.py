"""A file as the editor has it, beside the text that LLXR has read."""

from collections.abc import Sequence
from dataclasses import dataclass

from lsprotocol import types
from pygls.workspace import PositionCodec

from app.queries.browser import Browser
from app.values.files import Drift
from app.values.places import Location
from indexer.caching import cached
from indexer.model.records import Kind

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
    """LLXR has read this very buffer, and no index."""

    @cached
    def lines(self) -> Sequence[str]:
        """The protocol knows only these three line ends."""
        return self.text.replace("\r\n", "\n").replace("\r", "\n").split("\n")

    @cached
    def drift(self) -> Drift | None:
        is_plain = not self.text.startswith(_BYTE_ORDER_MARK) and "\x1b" not in self.text
        if is_plain and self.browser.files.has_content(
            self.path, self.text.encode(errors="replace")
        ):
            return None
        return self.browser.files.drift(self.path, self.lines)

    @cached
    def _back(self) -> dict[int, int]:
        return {read: own for own, read in self.drift.same.items()} if self.drift else {}

    def line_here(self, line: int) -> int | None:
        """Takes one of LLXR's lines, which count from 1."""
        return self._back.get(line - 1) if self.drift else line - 1

    def is_doubtful(self, line: int) -> bool:
        """An edit may have changed what the names on that line of LLXR's mean."""
        return bool(self.drift and not self.is_own and line - 1 in self.drift.doubtful)

    def range_of(self, line: int, column: int, length: int = 0) -> types.Range | None:
        if (own := self.line_here(line)) is None or own >= len(self.lines):
            return None
        text, units = self.lines[own], self.codec.client_num_units
        start, end = (units(text[: column - 1 + each]) for each in (0, length))
        return types.Range(types.Position(own, start), types.Position(own, end))

    def location_of(self, position: types.Position) -> Location | None:
        """A cursor just after a name means that name."""
        line = self.drift.same.get(position.line) if self.drift else position.line
        if line is None or position.line >= len(self.lines):
            return None
        within = types.Position(0, position.character)
        text = self.lines[position.line]
        column = self.codec.position_from_client_units([f"{text} "], within).character
        at, before = (Location(self.path, line + 1, column + each) for each in (1, 0))
        is_after = (
            column > 0 and not self.browser.files.token(at) and not text[column - 1].isspace()
        )
        at = before if is_after else at
        return None if self.is_doubtful(at.line) and not self._is_settled(at, text) else at

    def _is_settled(self, at: Location, text: str) -> bool:
        """A qualified enumerator, such as an opcode, stays what it is unless it was edited."""
        token, symbols = self.browser.files.token(at), self.browser.symbols.resolve(at).symbols
        if not (self.drift and token and len(symbols) == 1 and symbols[0].kind is Kind.ENUMERATOR):
            return False
        *_, qualifier, name = ["", *symbols[0].qualified_name.split("::")]
        is_written = text.endswith(f"{qualifier}::", 0, token.column - 1)
        edited = (each.replace(f"{qualifier}::", "") for each in self.drift.added)
        return is_written and not any(name in each or qualifier in each for each in edited)
