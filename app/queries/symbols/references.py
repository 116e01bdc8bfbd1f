"""The occurrences of a symbol, a page at a time."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Flag, auto

import numpy as np

from app.queries.symbols.symbol import Symbol
from app.queries.workspace.paging import Window
from app.queries.workspace.positions import Position, TextRange
from app.values.symbols import Occurrence
from indexer.model.records import Resolution, Role
from indexer.store.parts import File

USE_ROLES = (Role.CALL, Role.READ, Role.WRITE, Role.REFERENCE)


class Certainty(Flag):
    CERTAIN = auto()
    POSSIBLE = auto()


@dataclass(frozen=True)
class Use:
    range: TextRange
    role: Role
    resolution: Resolution

    def as_occurrence(self) -> Occurrence:
        at = self.range.position
        text = self.range.document.line_text(at.line)
        length = self.range.end - self.range.start
        return Occurrence(at.location, self.role, self.range.scope, text, self.resolution, length)


def references(
    symbol: Symbol,
    certainty: Certainty,
    window: Window,
    role: Role | None = None,
    project: str = "",
) -> tuple[Iterator[Use], int]:
    """Gives the uses in the window, and the number of all, or of those in one project.

    Those in projects that use the symbol's come first, and then paths decide.
    Only their files are read, each when its turn comes, so they need not all be in memory.
    """
    usage = symbol.count_uses(role) if role else symbol.usage
    counts: Counter[File] = Counter()
    if Certainty.CERTAIN in certainty:
        counts.update(usage.certain)
    if Certainty.POSSIBLE in certainty:
        counts.update(usage.possible)
    owner_of = symbol.project.owner_of
    if project:
        counts = Counter({file: n for file, n in counts.items() if owner_of(file).name == project})

    def order(file: File) -> tuple[bool, str, bool, str]:
        owner = owner_of(file)
        return owner is symbol.project, owner.name, file.id in owner.paths.ignored_ids, file.path

    def in_window() -> Iterator[Use]:
        passed = 0
        for file in sorted(counts, key=order):
            if passed >= window.stop:
                return
            if passed + counts[file] > window.start:
                wanted = slice(max(window.start - passed, 0), window.stop - passed)
                yield from _uses(symbol, file, certainty, role, wanted)
            passed += counts[file]

    return in_window(), counts.total()


def uses_of(symbol: Symbol, is_wanted: Callable[[File], bool] = bool) -> Iterator[Use]:
    """Yields the certain uses in the wanted files of its own project, in order of path."""
    own = (each for each in symbol.usage.certain if symbol.project.owner_of(each) is symbol.project)
    for file in sorted(filter(is_wanted, own), key=lambda file: file.path):
        yield from _uses(symbol, file, Certainty.CERTAIN, None, slice(None))


def _uses(
    symbol: Symbol, file: File, certainty: Certainty, only: Role | None, wanted: slice
) -> list[Use]:
    document = symbol.document_of(file)
    targets = {
        target: resolution
        for target, resolution in symbol.targets_in(document).items()
        if _certainty(resolution) in certainty
    }
    spans = document.spans
    in_role = np.isin(spans.role, symbol.stored_roles(only)) if only else spans.is_use
    chosen = np.flatnonzero(document.pointing_to(targets) & in_role)[wanted]
    columns = (
        column[chosen].tolist() for column in (spans.start, spans.end, spans.role, spans.target)
    )
    return [
        Use(
            TextRange(symbol.project.owner_of(file), document, start, end),
            symbol.role_of(Role(role)),
            targets[target],
        )
        for start, end, role, target in zip(*columns, strict=True)
    ]


def _certainty(resolution: Resolution) -> Certainty:
    return Certainty.POSSIBLE if resolution is Resolution.CANDIDATES else Certainty.CERTAIN


def site_at(position: Position, role: Role) -> TextRange:
    """The name in a definition or declaration. It is empty where the name is not written."""
    start = position.offset
    document = position.document.view_for(start)
    span = int(document.spans.start.searchsorted(np.int32(start)))
    while document.spans.role[span] != role and span + 1 < len(document.spans):
        span += 1
    return TextRange(position.project, document, start, int(document.spans.end[span]))
