"""Differences of IR, in which numbering does not count."""

import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from app.queries.files.code.paint import Painter
from app.queries.history.differences import MAX_SHOWN_LINES, compare, diff_line
from app.queries.workspace.document import Document, version_of
from app.queries.workspace.project import Project
from app.values.history import Diff, DiffLine, FunctionDiff, ModuleDiff, Version
from indexer.languages.output.pass_logs import comparison
from indexer.languages.output.pass_logs.modules import paired

SECONDS = 10
CONTEXT = 3

Opened = tuple[Project, Document]
Source = tuple[Project, Callable[[int, int], tuple[Document, int, int]]]
"""Where the lines of one side are: it takes the extent of one to that in its file."""


@dataclass(frozen=True)
class _PaintedSide:
    side: comparison.Side
    source: Source

    @property
    def keys(self) -> Sequence[Hashable]:
        return self.side.keys

    @property
    def first_file(self) -> Document:
        start = self.side.lines[0].start if self.side.lines else 0
        return self.source[1](start, start)[0]

    def lines(self, places: range) -> list[DiffLine]:
        project, extent_of = self.source
        placed = (extent_of(e.start, e.end) for e in self.side.lines[places.start : places.stop])
        lines = []
        for document, own in groupby(placed, lambda each: each[0]):
            extents = [(start, end) for _, start, end in own]
            paint, line_of = Painter(project, document, extents).paint, document.lines.line_of
            file = document.path, version_of(document.file)
            lines += [replace(diff_line(line_of(e[0]), *e, paint), file=file) for e in extents]
        return lines

    def words(self, text: str) -> tuple[list[str], Sequence[Hashable]]:
        return self.side.words(text)

    def meaning(self, word: str) -> str | None:
        return self.side.definitions.of(word)


def diff_of(sides: comparison.Sides, old: Source, new: Source, context: int | None) -> Diff:
    painted = _PaintedSide(sides[0], old), _PaintedSide(sides[1], new)
    before, after = (each.first_file for each in painted)
    versions = version_of(before.file), version_of(after.file)
    diff = Diff(Version(before.path), Version(after.path), versions=versions)
    return compare(diff, *painted, context)


def _whole_file(opened: Opened) -> Source:
    return opened[0], lambda start, end: (opened[1], start, end)


def module_diff(old: Opened, new: Opened, *, whole: bool) -> ModuleDiff:
    pairs, deadline = paired(old[1].analyzed, new[1].analyzed), time.monotonic() + SECONDS
    names = [each.name for each in pairs]
    readable = old[1].index.names.readable(names) | new[1].index.names.readable(names)
    functions: list[FunctionDiff] = []
    same, room = 0, MAX_SHOWN_LINES
    for done, pair in enumerate(pairs):
        if room < 0 or time.monotonic() > deadline:
            return ModuleDiff(functions, same, len(pairs) - done)
        diff = (
            None
            if pair.is_plainly_same
            else diff_of(
                pair.sides(), _whole_file(old), _whole_file(new), None if whole else CONTEXT
            )
        )
        if diff and (diff.added or diff.removed):
            functions.append(FunctionDiff(pair.name, readable.get(pair.name, pair.name), diff))
            room -= sum(max(len(block.old), len(block.new)) for block in diff.blocks)
        else:
            same += bool(pair.name)
    return ModuleDiff(functions, same, 0)
