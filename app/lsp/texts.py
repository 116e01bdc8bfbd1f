"""A file as the editor has it, beside the text that LLXR has read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from lsprotocol import types
from pygls.workspace import PositionCodec

from app.queries.browser import Browser
from app.values.files import Region
from app.values.places import Location
from indexer.caching import cached
from indexer.sequences import runs_of

MAX_COLUMN = 2**31

_LINE_END = re.compile(r"\r\n?|\n")
_WORD = re.compile(r"\w+")
_REMARK = re.compile(r"\s*(?://.*)?")


def lines_of(text: str) -> list[str]:
    """The protocol knows only these three line ends."""
    return _LINE_END.split(text) if "\r" in text else text.split("\n")


@dataclass(frozen=True)
class View:
    """Positions cross between the two texts only on the lines that are the same in both."""

    browser: Browser
    path: str
    uri: str
    text: str
    """The editor's."""
    codec: PositionCodec

    @cached
    def lines(self) -> Sequence[str]:
        return lines_of(self.text)

    @cached
    def _read(self) -> Sequence[str]:
        if self.browser.has_content(self.path, self.text.encode(errors="replace")):
            return self.lines
        text = self.browser.text(self.path)
        return self.lines if text == self.text else lines_of(text)

    @cached
    def _same(self) -> dict[int, int] | None:
        """Maps the editor's lines to LLXR's, counting from 0. It is None if all are the same."""
        if self._read is self.lines:
            return None
        runs = runs_of(self.lines, self._read)
        return {
            a: b for is_same, own, read in runs if is_same for a, b in zip(own, read, strict=True)
        }

    @cached
    def _back(self) -> dict[int, int]:
        return {read: own for own, read in (self._same or {}).items()}

    def line_here(self, line: int) -> int | None:
        """Takes one of LLXR's lines, which count from 1."""
        return line - 1 if self._same is None else self._back.get(line - 1)

    def range_of(self, line: int, column: int, length: int = 0) -> types.Range | None:
        if (own := self.line_here(line)) is None or own >= len(self.lines):
            return None
        text, units = self.lines[own], self.codec.client_num_units
        start, end = (units(text[: column - 1 + each]) for each in (0, length))
        return types.Range(types.Position(own, start), types.Position(own, end))

    def location_of(self, position: types.Position) -> Location | None:
        """A cursor just after a name means that name."""
        line = position.line if self._same is None else self._same.get(position.line)
        if line is None or position.line >= len(self.lines):
            return None
        within = types.Position(0, position.character)
        text = self.lines[position.line]
        column = self.codec.position_from_client_units([f"{text} "], within).character
        at, before = (Location(self.path, line + 1, column + each) for each in (1, 0))
        is_after = column > 0 and not self.browser.token(at) and not text[column - 1].isspace()
        at = before if is_after else at
        return None if self._may_differ(at, position.line) else at

    @cached
    def _edited(self) -> tuple[list[int], list[int]]:
        """The lines of code that were added, and those that were removed."""
        return (
            [n for n, e in enumerate(self.lines) if n not in (self._same or ()) and _is_code(e)],
            [n for n, e in enumerate(self._read) if n not in self._back and _is_code(e)],
        )

    def _may_differ(self, at: Location, own_line: int) -> bool:
        """An edit may change what a name means if it has that name, or is in the same function.

        A name that is written with its qualifier does not depend on its function.
        """
        if self._same is None or not (token := self.browser.token(at)):
            return False
        added, removed = self._edited
        text = self.lines[own_line]
        words = set(_WORD.findall(text, token.column - 1, token.column - 1 + token.length))
        edited = [*(self.lines[n] for n in added), *(self._read[n] for n in removed)]
        if any(words.intersection(_WORD.findall(each)) for each in edited):
            return True
        for region in () if text.endswith("::", 0, token.column - 1) else self._functions:
            if region.first <= at.line <= region.last:
                first, last = self.line_here(region.first), self.line_here(region.last)
                is_cut = any(region.first <= n + 1 <= region.last for n in removed)
                if (
                    is_cut
                    or first is None
                    or last is None
                    or any(first <= n <= last for n in added)
                ):
                    return True
        return False

    @cached
    def _functions(self) -> list[Region]:
        return [each for each in self.browser.regions(self.path) if each.function]


def _is_code(line: str) -> bool:
    return not _REMARK.fullmatch(line)
