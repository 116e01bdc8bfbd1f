"""A query against one project: which files may match, which do, and where."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import chain, islice
from operator import and_, or_

import numpy as np
from pyroaring import BitMap

from app.queries.search import names, spelled
from app.queries.search.matches import (
    Matches,
    Ranges,
    as_ranges,
    kinds_of,
    on_first_line,
    roles_of,
    spans_of,
)
from app.queries.search.names import NamePattern
from app.queries.search.shapes import ShapeMatch, ShapeSearch
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from app.query_language import tree
from app.query_language.literals import AllOf, Needed
from app.query_language.patterns import TextPattern
from app.query_language.tree import Node
from indexer.deadline import check_deadline
from indexer.model.findings import Finding
from indexer.model.records import Kind, Role
from indexer.registry import LANGUAGES
from indexer.store.parts import File

MAX_MATCHES_IN_BLOCK = 50_000
"""The most matches that are read in one block. Only a very long line can have more."""


class OutOfTimeError(Exception):
    pass


@dataclass(frozen=True)
class Candidates:
    """File ids."""

    maybe: BitMap
    sure: BitMap


@dataclass(frozen=True)
class _NameMatches:
    file: File
    by_symbol: Ranges
    by_spelling: Ranges


class Evaluation:
    def __init__(self, project: Project, deadline: float) -> None:
        self.project = project
        self.deadline = deadline
        self.is_cut = False
        """Whether a limit other than time has hidden matches."""
        self._candidates: dict[Node, Candidates] = {}
        self._texts: dict[tree.Text, tuple[TextPattern, BitMap | None]] = {}
        self._names: dict[tree.Name, NamePattern] = {}
        self._name_files: dict[tree.Name, tuple[Candidates, BitMap]] = {}
        self._name_matches: dict[tree.Name, _NameMatches] = {}
        self._shapes: dict[tree.Shape, ShapeSearch] = {}
        self._shape_matches: dict[tree.Shape, tuple[File, list[ShapeMatch]]] = {}
        self._ranges: dict[tree.Term, tuple[File, Ranges]] = {}

    def candidates(self, node: Node) -> Candidates:
        if node not in self._candidates:
            self._candidates[node] = self._narrow(node)
        return self._candidates[node]

    def in_order(self, node: Node) -> Iterator[File]:
        """The files that may match, sources before tests."""
        ids = sorted(self.candidates(node).maybe, key=self.project.paths.file_order.item)
        return map(self.project.index.file_by_id.__getitem__, ids)

    def _narrow(self, node: Node) -> Candidates:
        project, everything = self.project, self.project.paths.file_ids
        match node:
            case tree.And() | tree.Or():
                parts = [self.candidates(child) for child in node.children]
                join = and_ if isinstance(node, tree.And) else or_
                maybe, sure = (each.maybe for each in parts), (each.sure for each in parts)
                return Candidates(reduce(join, maybe), reduce(join, sure))
            case tree.Not():
                inner = self.candidates(node.child)
                return Candidates(everything - inner.sure, everything - inner.maybe)
            case tree.Text():
                blocks = self._text(node)[1]
                return Candidates(
                    everything if blocks is None else project.index.texts.files_of(blocks), BitMap()
                )
            case tree.Name():
                by_symbol, by_spelling = self._files_of_name(node)
                return Candidates(by_symbol.maybe | by_spelling, by_symbol.sure)
            case tree.Shape():
                return Candidates(self._shape(node).files, BitMap())
        ids = self._filtered(node)
        return Candidates(ids, ids)

    def _filtered(self, node: Node) -> BitMap:
        project = self.project
        match node:
            case tree.InPath():
                paths = TextPattern(node.text)
                return project.paths.files_at(
                    start for start, _ in paths.find(project.paths.listing)
                )
            case tree.InLanguage():
                return project.paths.ids_by_language.get(node.name, BitMap())
            case tree.InProject():
                return project.paths.file_ids if node.name == project.name else BitMap()
            case tree.InHistory():
                files = project.index.files
                return BitMap(file.id for file in files if project.path_of(file) in node.paths)
            case tree.HasFinding():
                return BitMap(file.id for file in project.findings if self.findings(node, file))
        raise ValueError(node)

    def _files_of_name(self, term: tree.Name) -> tuple[Candidates, BitMap]:
        """The files that may have its symbol, and those that may spell it."""
        if term not in self._name_files:
            project, pattern = self.project, self._name(term)
            spelling = BitMap() if term.defining else spelled.files_that_may_spell(project, pattern)
            self._name_files[term] = self._files_naming(term), spelling
        return self._name_files[term]

    def _files_naming(self, term: tree.Name) -> Candidates:
        project, pattern = self.project, self._name(term)
        found = pattern.names_in(project)
        if len(found) > names.MAX_WILDCARD_NAMES:
            analyzed = (language.name for language in LANGUAGES if language.analyze)
            by_language = (project.paths.ids_by_language.get(name, BitMap()) for name in analyzed)
            return Candidates(reduce(or_, by_language), BitMap())
        ids = names.files_naming(project, found, defining=term.defining)
        ids.update(pattern.made_in(project.index))
        if pattern.qualifier and not pattern.is_wild:
            ids &= names.files_mentioning(project, pattern)
        is_plain = not (term.conditions or pattern.qualifier or pattern.sigil)
        return Candidates(ids, ids if is_plain else BitMap())

    def _name(self, term: tree.Name) -> NamePattern:
        return self._names.setdefault(term, NamePattern(term.written))

    def _shape(self, term: tree.Shape) -> ShapeSearch:
        if term not in self._shapes:
            self._shapes[term] = ShapeSearch(self.project, term)
        return self._shapes[term]

    def shape_matches(self, term: tree.Shape, file: File) -> list[ShapeMatch]:
        if term not in self._shape_matches or self._shape_matches[term][0] is not file:
            self._shape_matches[term] = file, list(self._shape(term).matches(file, self.check_time))
        return self._shape_matches[term][1]

    def _text(self, term: tree.Text) -> tuple[TextPattern, BitMap | None]:
        if term not in self._texts:
            pattern = TextPattern(term)
            self._texts[term] = pattern, self._blocks(pattern.needed)
        return self._texts[term]

    def _blocks(self, needed: Needed) -> BitMap | None:
        """The blocks that may hold the needed text, or None if any may."""
        if isinstance(needed, str):
            return self.project.index.texts.blocks_holding(needed)
        parts = [self._blocks(part) for part in needed.parts]
        known = [part for part in parts if part is not None]
        if isinstance(needed, AllOf):
            return reduce(and_, known) if known else None
        return reduce(or_, known) if len(known) == len(parts) else None

    def holds(self, node: Node, file: File) -> bool:
        candidates = self.candidates(node)
        if file.id in candidates.sure or file.id not in candidates.maybe:
            return file.id in candidates.sure
        match node:
            case tree.And():
                return all(self.holds(child, file) for child in node.children)
            case tree.Or():
                return any(self.holds(child, file) for child in node.children)
            case tree.Not():
                return not self.holds(node.child, file)
            case tree.Text() if not node.conditions:
                pattern = self._text(node)[0]
                return any(pattern.is_in(text) for _, text in self._pieces(node, file))
            case tree.Shape():
                return bool(self.shape_matches(node, file))
            case tree.Text() | tree.Name():
                return len(self.ranges(node, file)) > 0
        raise ValueError(node)

    def _pieces(self, term: tree.Text, file: File) -> Iterator[tuple[int, str]]:
        for piece in self.project.index.texts.pieces(file, self._text(term)[1]):
            self.check_time()
            yield piece

    def check_time(self) -> None:
        check_deadline()
        if time.monotonic() > self.deadline:
            raise OutOfTimeError

    def ranges(self, term: tree.Term, file: File, *, with_mentions: bool = False) -> Ranges:
        """`with_mentions` gives every place where a name is written, whatever it does there."""
        if term in self._ranges and self._ranges[term][0] is file:
            return self._ranges[term][1]
        self.check_time()
        document = self.project.document(file)
        if isinstance(term, tree.Shape):
            extents = (each.extent for each in self.shape_matches(term, file))
            return as_ranges([on_first_line(document, each) for each in extents])
        if isinstance(term, tree.Text):
            found = self._text_ranges(term, file)
        elif with_mentions:
            mentions = names.mentions(self._name(term), document)
            found = np.concatenate(
                (self._name_ranges(replace(term, defining=False), file), mentions)
            )
        else:
            found = self._name_ranges(term, file)
        if repeats := document.repeats:
            found = repeats.with_copies(found[repeats.shifts(found[:, 0]) == 0])
        if term.conditions and len(found):
            made = names.made_at(self._name(term), document) if isinstance(term, tree.Name) else []
            found = _admitted(document, found, tree.And(term.conditions), made)
        self._ranges[term] = file, found
        return found

    def _name_ranges(self, term: tree.Name, file: File) -> Ranges:
        pattern, document = self._name(term), self.project.document(file)
        may_have, may_spell = self._files_of_name(term)
        by_symbol = by_spelling = as_ranges([])
        if file.id in may_have.maybe:
            by_symbol = names.occurrences(pattern, document, defining=term.defining)
        if file.id in may_spell:
            by_spelling = spelled.spellings_in_code(pattern, document)
        self._name_matches[term] = _NameMatches(file, by_symbol, by_spelling)
        return np.concatenate((by_symbol, by_spelling))

    def _lines_by_spelling(self, file: File) -> set[int]:
        """Of the lines just found in the file, those that have only the spelling of a name."""
        found = [each for each in self._name_matches.values() if each.file is file]
        if not any(len(each.by_spelling) for each in found):
            return set()
        lines_of = self.project.document(file).lines.lines_of
        spelling = {line for each in found for line in lines_of(each.by_spelling[:, 0]).tolist()}
        return spelling.difference(*(lines_of(each.by_symbol[:, 0]).tolist() for each in found))

    def _text_ranges(self, term: tree.Text, file: File) -> Ranges:
        pattern = self._text(term)[0]
        found = [as_ranges([])]
        for start, text in self._pieces(term, file):
            if pairs := list(islice(pattern.find(text), MAX_MATCHES_IN_BLOCK)):
                self.is_cut |= len(pairs) == MAX_MATCHES_IN_BLOCK
                found.append(as_ranges(pairs) + np.int32(start))
        return self.project.index.texts.repeats(file).from_stored(np.concatenate(found))

    def shown_terms(self, node: Node, file: File, negated: bool = False) -> Iterator[tree.Term]:
        """Yields the terms through which the query holds."""
        if isinstance(node, tree.Not):
            yield from self.shown_terms(node.child, file, not negated)
        elif isinstance(node, tree.And | tree.Or):
            if self.holds(node, file) != negated:
                for child in node.children:
                    yield from self.shown_terms(child, file, negated)
        elif isinstance(node, tree.Term) and not negated and file.id in self.candidates(node).maybe:
            yield node

    def matches_of(self, terms: list[tree.Term], file: File, ranges: list[Ranges]) -> Matches:
        """Takes the terms' ranges, which must just have been found."""
        shapes = (self.shape_matches(e, file) for e in terms if isinstance(e, tree.Shape))
        about = self._lines_by_spelling(file), list(chain.from_iterable(shapes))
        return Matches(self.project.document(file), np.concatenate(ranges), *about)

    def findings(self, term: tree.HasFinding, file: File) -> list[Finding]:
        word = term.word.lower()

        def fits(finding: Finding) -> bool:
            if word in ("expected", "unexpected"):
                return finding.expected == (word == "expected")
            if word in ("error", "warning", "note"):
                return finding.severity.label == word
            return word in finding.message.lower()

        return list(filter(fits, self.project.findings.get(file, ())))


def _admitted(
    document: Document, ranges: Ranges, condition: Node, made: list[tuple[int, Kind]]
) -> Ranges:
    """A record's name also counts as a definition of each kind in `made`."""
    spans = spans_of(document, ranges)
    pairs = kinds_of(document, spans) << 8 | roles_of(document, spans)
    good = [
        pair for pair in np.unique(pairs).tolist() if tree.admits(condition, pair >> 8, pair & 255)
    ]
    kinds = {kind for _, kind in made}
    kinds = {kind for kind in kinds if tree.admits(condition, kind, Role.DEFINITION)}
    makers = [start for start, kind in made if kind in kinds]
    return ranges[np.isin(pairs, good) | np.isin(ranges[:, 0], makers)]
