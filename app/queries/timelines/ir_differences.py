"""Differences of IR, in which numbering does not count."""

import time
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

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


@dataclass(frozen=True)
class _PaintedSide:
    side: comparison.Side
    project: Project
    document: Document

    @property
    def keys(self) -> Sequence[Hashable]:
        return self.side.keys

    def lines(self, places: range) -> list[DiffLine]:
        extents = [(each.start, each.end) for each in self.side.lines[places.start : places.stop]]
        paint, line_of = (
            Painter(self.project, self.document, extents).paint,
            self.document.lines.line_of,
        )
        return [diff_line(line_of(start), start, end, paint) for start, end in extents]

    def words(self, text: str) -> tuple[list[str], Sequence[Hashable]]:
        return self.side.words(text)

    def meaning(self, word: str) -> str | None:
        return self.side.definitions.of(word)


def diff_of(sides: comparison.Sides, old: Opened, new: Opened, context: int | None) -> Diff:
    versions = version_of(old[1].file), version_of(new[1].file)
    diff = Diff(Version(old[1].path), Version(new[1].path), versions=versions)
    return compare(diff, _PaintedSide(sides[0], *old), _PaintedSide(sides[1], *new), context)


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
            else diff_of(pair.sides(), old, new, None if whole else CONTEXT)
        )
        if diff and (diff.added or diff.removed):
            functions.append(FunctionDiff(pair.name, readable.get(pair.name, pair.name), diff))
            room -= sum(max(len(block.old), len(block.new)) for block in diff.blocks)
        else:
            same += bool(pair.name)
    return ModuleDiff(functions, same, 0)
