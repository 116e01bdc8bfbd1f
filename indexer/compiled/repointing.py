"""Pointing a file's spans at the symbols that the compiler chose.

Targets are only added, and each takes the name of the one that it replaces.
"""

from collections.abc import Iterator

import numpy as np

from indexer.compiled.answers import Answers, Declaration
from indexer.compiled.symbols import Local, Symbols
from indexer.model import NOWHERE, Declared, Kind, Link, Reach, Role, Spans, Style, Target
from indexer.store.reader import File, Index
from indexer.store.relinking import Relinked


def repoint(index: Index, answers: dict[int, Answers]) -> Iterator[Relinked]:
    """Each file that changes. It may be stored before the next one is asked for."""
    symbols = Symbols(index)
    # Any file can add a symbol to any other, so all are looked up before one is changed.
    for each in answers.values():
        for declaration in each.declarations:
            symbols.of(declaration)
    for id in sorted(answers):
        revision = _Revision(index, index.file_by_id[id])
        revision.point_uses(answers[id], symbols)
        for link, declaration in symbols.added[id].items():
            revision.define(link, declaration)
        yield revision.finish()


class _Revision:
    def __init__(self, index: Index, file: File) -> None:
        self._file = file
        self._spans = index.spans(file)
        self._targets = index.targets(file)
        self._links = index.links(file)
        self._declared: dict[int, Declared] = {}
        self._unwritten: list[tuple[int, ...]] = []
        """Empty spans, for definitions that have no token of their own."""
        spans = self._spans
        uses = np.flatnonzero(spans.is_use & (spans.target != NOWHERE))
        self._open = dict(zip(spans.start[uses].tolist(), uses.tolist(), strict=True))
        """The spans that the compiler has yet to answer for, by their starts."""

    def point_uses(self, answers: Answers, symbols: Symbols) -> None:
        old = self._spans.target.tolist()
        replacements: dict[int, int] = {}
        added: dict[tuple[str, Link], int] = {}
        for start, chosen in zip(answers.starts.tolist(), answers.chosen.tolist(), strict=True):
            span, declaration = self._open.get(start), answers.declarations[chosen]
            if span is None or self._targets[old[span]].name != declaration.name:
                continue
            if chosen not in replacements:
                replacements[chosen] = self._target_for(declaration, symbols, added)
            if replacements[chosen] != NOWHERE:
                self._spans.target[span] = replacements[chosen]
                del self._open[start]

    def _target_for(
        self, declaration: Declaration, symbols: Symbols, added: dict[tuple[str, Link], int]
    ) -> int:
        symbol, name = symbols.of(declaration), declaration.name
        if symbol is None:
            return NOWHERE
        if isinstance(symbol, Local):
            return symbol.target if symbol.file == self._file.id else NOWHERE
        if (name, symbol) not in added:
            kind = Kind.FILE if declaration.kind is Kind.FILE else Kind.UNKNOWN
            added[name, symbol] = self._add_target(name, kind, symbol)
        return added[name, symbol]

    def define(self, link: Link, declaration: Declaration) -> None:
        target = self._add_target(declaration.name, declaration.kind, link)
        self._declared[target] = Declared(declaration.qualifier, declaration.kind)
        spans, start = self._spans, declaration.positions[0][1]
        span = self._open.get(start)
        if span is not None and self._targets[spans.target[span]].name == declaration.name:
            spans.target[span], spans.role[span] = target, Role.DEFINITION
            del self._open[start]
        elif not np.any((spans.start < start) & (start < spans.end)):
            self._unwritten.append((start, start, Style.NAME, Role.DEFINITION, target))

    def _add_target(self, name: str, kind: Kind, link: Link) -> int:
        self._links[len(self._targets)] = link
        self._targets.append(Target(name, kind, Reach.LINKED))
        return len(self._targets) - 1

    def finish(self) -> Relinked:
        spans = self._spans
        if self._unwritten:
            rows = np.column_stack((spans.start, spans.end, spans.style, spans.role, spans.target))
            spans = Spans.from_flat(np.concatenate((rows, self._unwritten)).ravel().tolist())
        return Relinked(self._file, spans, self._targets, self._links, self._declared)
