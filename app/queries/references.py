"""The occurrences of a symbol, a page at a time."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Flag, auto

import numpy as np

from app.queries.document import Document
from app.queries.ir.checks import CheckVariable, DocumentChecks
from app.queries.paging import Page, Window
from app.queries.project import Project
from app.queries.symbols import Location, Symbol
from indexer.model import Resolution, Role
from indexer.store.reader import File

USE_ROLES = (Role.CALL, Role.READ, Role.WRITE, Role.REFERENCE)


class Certainty(Flag):
    CERTAIN = auto()
    POSSIBLE = auto()


@dataclass(frozen=True)
class Occurrence:
    project: Project
    document: Document
    start: int
    end: int
    role: Role
    resolution: Resolution

    @property
    def position(self) -> tuple[int, int]:
        return self.document.lines.position(self.start)

    @property
    def scope(self) -> str | None:
        return self.document.scope_name(self.document.scope_at(self.start))


def references(
    symbol: Symbol, certainty: Certainty, window: Window, role: Role | None = None
) -> Page[Occurrence]:
    uses, total = stream_references(symbol, certainty, window, role)
    return window.page(list(uses), total)


def stream_references(
    symbol: Symbol, certainty: Certainty, window: Window, role: Role | None = None
) -> tuple[Iterator[Occurrence], int]:
    """Those in the window, in order of path, and how many there are in all.

    Only their files are read, each when its turn comes, so they need not all be in memory.
    """
    usage = symbol.count_uses(role) if role else symbol.usage
    counts: Counter[File] = Counter()
    if Certainty.CERTAIN in certainty:
        counts.update(usage.certain)
    if Certainty.POSSIBLE in certainty:
        counts.update(usage.possible)

    def in_window() -> Iterator[Occurrence]:
        passed = 0
        for file in sorted(counts, key=lambda file: file.path):
            if passed >= window.stop:
                return
            if passed + counts[file] > window.start:
                wanted = slice(max(window.start - passed, 0), window.stop - passed)
                yield from _uses(symbol, symbol.project.document(file), certainty, role, wanted)
            passed += counts[file]

    return in_window(), counts.total()


def _uses(
    symbol: Symbol, document: Document, certainty: Certainty, only: Role | None, wanted: slice
) -> list[Occurrence]:
    if isinstance(symbol, CheckVariable):
        project, length = symbol.project, len(symbol.name)
        return [
            Occurrence(project, document, start, start + length, Role.REFERENCE, Resolution.EXACT)
            for start in symbol.variable.uses[wanted]
        ]
    targets = {
        target: resolution
        for target, resolution in symbol.targets_in(document).items()
        if _certainty(resolution) in certainty
    }
    spans = document.spans
    in_role = spans.role == only if only else spans.is_use
    chosen = np.flatnonzero(document.pointing_to(targets) & in_role)[wanted]
    columns = (
        column[chosen].tolist() for column in (spans.start, spans.end, spans.role, spans.target)
    )
    return [
        Occurrence(symbol.project, document, start, end, Role(role), targets[target])
        for start, end, role, target in zip(*columns, strict=True)
    ]


def _certainty(resolution: Resolution) -> Certainty:
    return Certainty.POSSIBLE if resolution is Resolution.CANDIDATES else Certainty.CERTAIN


def occurrence_at(location: Location, role: Role) -> Occurrence:
    """A definition or declaration. It is empty where the thing has no written name."""
    document, start = location.document, location.offset
    around = document.span_at(start)
    in_comment = around is not None and document.spans.role[around] == Role.COMMENT
    if in_comment and (piece := document.derived(DocumentChecks).piece_at(start)):
        return Occurrence(location.project, document, start, piece[1], role, Resolution.EXACT)
    span = int(document.spans.start.searchsorted(np.int32(start)))
    while document.spans.role[span] != role and span + 1 < len(document.spans):
        span += 1
    end = int(document.spans.end[span])
    return Occurrence(location.project, document, start, end, role, Resolution.EXACT)
