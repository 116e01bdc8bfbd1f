"""Pointing a file's spans at the symbols that the compiler chose.

Targets are only added, and each takes the name of the one that it replaces.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from indexer.languages.cpp.compiled.answers import Answers, Declaration
from indexer.languages.cpp.read.linkage import find_c_linkage
from indexer.model.records import NOWHERE, Declared, Kind, Link, Linkage, Role, Spans, Style, Target
from indexer.stages.compiled.symbols import LOCAL_KINDS, Local, Symbols
from indexer.store.parts import File
from indexer.store.reader import Index


@dataclass(frozen=True)
class Repointed:
    """The file's earlier targets, links and sites all remain, even where no span uses them."""

    file: File
    spans: Spans
    targets: list[Target]
    links: dict[int, Link]
    added: dict[int, Declared]
    """The targets of new definitions."""


def repoint(
    index: Index, used: Sequence[Index], answers: dict[int, Answers]
) -> Iterator[Repointed]:
    """Yields each file that changes."""
    symbols = Symbols(index, used)
    # Any file can add a symbol to any other, so all are looked up before one is changed.
    for each in answers.values():
        for declaration in each.declarations:
            symbols.of(declaration)
    for id in sorted(answers):
        editor = _FileEditor(index, index.file_by_id[id])
        editor.point_uses(answers[id], symbols)
        for link, declaration in symbols.added[id].items():
            editor.define(link, declaration)
        yield editor.finish()


class _FileEditor:
    def __init__(self, index: Index, file: File) -> None:
        self._file = file
        self._c_linkage = find_c_linkage(index.texts.text(file), file.language)
        self._spans = _editable(index.analyses.spans(file))
        self._targets = index.analyses.targets(file).as_list()
        self._links = index.analyses.links(file).as_dict()
        self._declared: dict[int, Declared] = {}
        self._exact: dict[tuple[str, Link], int] = {}
        """The target that was added for each name and link."""
        self._locals: dict[tuple[int, str], int] = {}
        """The target that was added for each local, by the start of its definition and its name."""
        self._empty_spans: list[tuple[int, ...]] = []
        """The spans to add for definitions that have no token of their own."""
        spans = self._spans
        uses = np.flatnonzero(spans.is_use & (spans.target != NOWHERE))
        self._unanswered = dict(zip(spans.start[uses].tolist(), uses.tolist(), strict=True))
        """The spans that the compiler has yet to answer for, by their starts."""

    def point_uses(self, answers: Answers, symbols: Symbols) -> None:
        old = self._spans.target.tolist()
        replacements: dict[int, int] = {}
        for start, referenced in zip(
            answers.starts.tolist(), answers.referenced.tolist(), strict=True
        ):
            span, declaration = self._unanswered.get(start), answers.declarations[referenced]
            if span is None or self._targets[old[span]].name != declaration.name:
                continue
            link = None if declaration.positions else self._links.get(old[span])
            if symbols.is_generated(link) or symbols.is_borrowed(link):
                continue  # The header is outside the tree, but a record or a used index has it.
            if referenced not in replacements:
                replacements[referenced] = self._target_for(declaration, symbols)
            if replacements[referenced] != NOWHERE:
                self._spans.target[span] = replacements[referenced]
                del self._unanswered[start]
        for (start, _), target in self._locals.items():
            self._mark_definition(start, target, "")

    def _target_for(self, declaration: Declaration, symbols: Symbols) -> int:
        symbol, name = symbols.of(declaration), declaration.name
        if symbol is None:
            return self._local_for(declaration) if declaration.kind in LOCAL_KINDS else NOWHERE
        if isinstance(symbol, Local):
            return symbol.target if symbol.file == self._file.id else NOWHERE
        if (name, symbol) not in self._exact:
            kind = Kind.FILE if declaration.kind is Kind.FILE else Kind.UNKNOWN
            self._exact[name, symbol] = self._add_target(name, kind, symbol)
        return self._exact[name, symbol]

    def _local_for(self, declaration: Declaration) -> int:
        (file, start), name = declaration.positions[0], declaration.name
        if file != self._file.id:
            return NOWHERE
        if (start, name) not in self._locals:
            self._locals[start, name] = len(self._targets)
            self._targets.append(Target(name, declaration.kind, Linkage.LOCAL))
        return self._locals[start, name]

    def define(self, link: Link, declaration: Declaration) -> None:
        target = self._add_target(declaration.name, declaration.kind, link)
        self._mark_definition(declaration.positions[0][1], target, declaration.qualifier)

    def _mark_definition(self, start: int, target: int, qualifier: str) -> None:
        spans, span, defined = self._spans, self._unanswered.get(start), self._targets[target]
        is_c = defined.kind in (Kind.FUNCTION, Kind.GLOBAL) and self._c_linkage.holds_at(start)
        self._declared[target] = Declared(qualifier, defined.kind, is_c)
        if span is not None and self._targets[spans.target[span]].name == defined.name:
            spans.target[span], spans.role[span] = target, Role.DEFINITION
            del self._unanswered[start]
        elif not np.any((spans.start < start) & (start < spans.end)):
            self._empty_spans.append((start, start, Style.NAME, Role.DEFINITION, target))

    def _add_target(self, name: str, kind: Kind, link: Link) -> int:
        self._links[len(self._targets)] = link
        self._targets.append(Target(name, kind, Linkage.LINKED))
        return len(self._targets) - 1

    def finish(self) -> Repointed:
        spans = self._spans
        if self._empty_spans:
            rows = np.column_stack((spans.start, spans.end, spans.style, spans.role, spans.target))
            spans = Spans.from_flat(np.concatenate((rows, self._empty_spans)).ravel().tolist())
        return Repointed(self._file, spans, self._targets, self._links, self._declared)


def _editable(spans: Spans) -> Spans:
    return replace(spans, role=spans.role.copy(), style=spans.style.copy())
