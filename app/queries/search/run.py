"""Running a query over the projects, or over one file."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import TypeVar

import numpy as np
from pyroaring import BitMap

from app.errors import BadQueryError
from app.queries.search.advice import near_names, unknown_globals
from app.queries.search.evaluation import Evaluation, OutOfTimeError
from app.queries.search.matches import Matches, MatchingLine, Ranges, as_ranges
from app.queries.search.rank import ranked, sought_name
from app.queries.search.shapes import reads_checks, require_dataflows
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.document import Document
from app.queries.workspace.paging import Window
from app.queries.workspace.pastes import is_paste
from app.queries.workspace.project import Project
from app.query_language import tree
from app.values.search import FileCount, Hint, Results, SearchHit
from indexer.store.parts import File

Shown = TypeVar("Shown")
Show = Callable[[Project, Document, list[MatchingLine]], list[Shown]]
"""Turns the lines of one file into values, so that the file need not be kept."""

FIRST_FILE_SECONDS = 2
"""A page's first file may take this much longer, so that every page makes progress."""
HINT_SECONDS = 1
MAX_LINES = 50_000
"""The most lines of one file in an answer. No file is added to an answer that has so many."""


class Search:
    """The files that may match are put in order first, and a cursor is a place in that order.

    So paging is stable, a page reads only its own files, and one that ran out of time can go on.
    """

    def __init__(self, catalog: Catalog, query: tree.Node, seconds: float) -> None:
        """A paste is searched only if the query names it."""
        projects = dict(catalog.projects)
        for leaf, negated in tree.leaves(query):
            name = leaf.name if isinstance(leaf, tree.InProject) else ""
            name = leaf.text.pattern.partition("/")[0] if isinstance(leaf, tree.InPath) else name
            if is_paste(name) and not negated:
                projects[name] = catalog.project(name)
            elif isinstance(leaf, tree.InProject) and leaf.name not in catalog.projects:
                known = ", ".join(catalog.projects)
                raise BadQueryError(f"there is no project {leaf.name}: use one of {known}")
        self._catalog = catalog
        self.query = query
        self.name = sought_name(query)
        self._deadline = deadline = time.monotonic() + seconds
        self.evaluations = [Evaluation(project, deadline) for project in projects.values()]
        for each in self.evaluations if tree.has_shape(query) else ():
            if each.candidates(query).maybe:
                require_dataflows(each.project)
        parts = [ranked(e.project, e.candidates(query).maybe, self.name) for e in self.evaluations]
        files, ranks = (np.concatenate(columns) for columns in zip(*parts, strict=True))
        owners = np.repeat(np.arange(len(parts)), [len(ids) for ids, _ in parts])
        order = ranks.argsort(kind="stable")
        self._owners, self._files = owners[order], files[order]
        self._reached = 0
        self._matched = {each: BitMap(each.candidates(query).sure) for each in self.evaluations}
        self._unread = {e: e.candidates(query).maybe - ids for e, ids in self._matched.items()}

    def _candidates(self, start: int) -> Iterator[tuple[int, Evaluation, File]]:
        for place in range(start, len(self._files)):
            self._reached = place
            evaluation = self.evaluations[self._owners[place]]
            evaluation.deadline = self._deadline + (FIRST_FILE_SECONDS if place == start else 0)
            yield place, evaluation, evaluation.project.index.file_by_id[int(self._files[place])]

    def matching(self, start: int = 0) -> Iterator[tuple[int, Evaluation, File]]:
        """Each file that matches, with its place. It raises OutOfTimeError at the deadline."""
        return (each for each in self._candidates(start) if self._holds(*each[1:]))

    def _holds(self, evaluation: Evaluation, file: File) -> bool:
        if file.id in self._unread[evaluation]:
            if evaluation.holds(self.query, file):
                self._matched[evaluation].add(file.id)
            self._unread[evaluation].remove(file.id)
        return file.id in self._matched[evaluation]

    def settle(self, seconds: float, visit: Callable[[Evaluation, File], None] | None) -> bool:
        """Reads the files that may match, for so long. Tells whether that was all of them.

        Each file that matches is visited, those that are known already too.
        """
        deadline = time.monotonic() + seconds
        with suppress(OutOfTimeError):
            for evaluation, unread in self._unread.items():
                evaluation.deadline = deadline
                for id in [*(self._matched[evaluation] if visit else ()), *unread]:
                    evaluation.check_time()
                    file = evaluation.project.index.file_by_id[id]
                    if self._holds(evaluation, file) and visit:
                        visit(evaluation, file)
            return True
        return False

    def known_matches(self) -> list[tuple[Project, BitMap]]:
        return [(evaluation.project, ids) for evaluation, ids in self._matched.items()]

    def place_before(self, place: int, count: int) -> int:
        """The place from which that many files match before this one, as far as time allows."""
        earliest = place = min(place, len(self._files))
        with suppress(OutOfTimeError):
            for earliest in reversed(range(place)):
                evaluation = self.evaluations[self._owners[earliest]]
                file = evaluation.project.index.file_by_id[int(self._files[earliest])]
                is_match = self._holds(evaluation, file)
                if is_match and not count:
                    return earliest + 1
                count -= is_match
        return earliest

    def page(
        self, window: Window, lines_per_file: int, show: Show[Shown], skip: int = 0
    ) -> Results[Shown]:
        """0 lines for each file means all. `skip` is a number of matching files to pass over."""
        found = self._page(window, lines_per_file, show, skip)
        return replace(found, reads_checks=reads_checks(self.query))

    def _page(
        self, window: Window, lines_per_file: int, show: Show[Shown], skip: int
    ) -> Results[Shown]:
        hits: list[SearchHit[Shown]] = []
        room = MAX_LINES
        try:
            for place, evaluation, file in islice(self.matching(window.start), skip, None):
                if len(hits) == window.limit:
                    return Results(hits, self.is_cut, window.cursor(place))
                if room <= 0:
                    return Results(hits, True, window.cursor(place))
                hits.append(self.hit(evaluation, file, lines_per_file, show, MAX_LINES))
                room -= len(hits[-1].lines)
        except OutOfTimeError:
            # A file that takes a whole turn alone is passed over, or paging would never end.
            return Results(hits, True, window.cursor(max(self._reached, window.start + 1)))
        is_fruitless = not (hits or window.start or skip)
        return Results(hits, self.is_cut, None, self.instead() if is_fruitless else [])

    def instead(self) -> list[Hint]:
        """Where nothing is found, it tells which filter is to blame, or offers a near name."""
        for leaf, negated in tree.leaves(self.query):
            is_path = isinstance(leaf, tree.InPath) and not negated
            if is_path and not any(each.candidates(leaf).maybe for each in self.evaluations):
                names = " or ".join(f"{each.project.name}/" for each in self.evaluations)
                return [Hint(f"No file matches a path: of the query. Paths start with {names}")]
        with suppress(OutOfTimeError):
            match tree.wanted_terms(self.query):
                case [tree.Name() as term]:
                    return near_names([e.project for e in self.evaluations], term, self._finds)
                case [tree.Shape(shape)]:
                    return unknown_globals([e.project for e in self.evaluations], shape)
        return []

    def _finds(self, name: tree.Name) -> bool:
        return any(Search(self._catalog, name, HINT_SECONDS).matching())

    def count(self) -> FileCount:
        count = 0
        try:
            for _ in self.matching():
                count += 1
        except OutOfTimeError:
            return FileCount(count + len(self._files) - self._reached, False)
        return FileCount(count, True)

    @property
    def is_cut(self) -> bool:
        return any(evaluation.is_cut for evaluation in self.evaluations)

    def hit(
        self,
        evaluation: Evaluation,
        file: File,
        lines_per_file: int,
        show: Show[Shown],
        most: int = sys.maxsize,
    ) -> SearchHit[Shown]:
        project = evaluation.project
        terms = list(evaluation.shown_terms(self.query, file))
        ranges = [
            *(evaluation.ranges(term, file) for term in terms),
            *_finding_ranges(evaluation, self.query, file),
        ]
        if not ranges:
            return SearchHit(project.path_of(file), 0, [], file.id in project.paths.ignored_ids)
        matches = evaluation.matches_of(terms, file, ranges)
        wanted = min(lines_per_file or len(matches), len(matches))
        evaluation.is_cut |= wanted > most
        if self.name and lines_per_file:
            lines = matches.definitions_first(min(wanted, most))
        else:
            lines = matches.lines(slice(min(wanted, most)))
        return SearchHit(
            project.path_of(file),
            len(matches),
            show(project, matches.document, lines),
            file.id in project.paths.ignored_ids,
        )


def _finding_ranges(evaluation: Evaluation, query: tree.Node, file: File) -> Iterator[Ranges]:
    """Where a query has no term, the lines to show are those of the findings that it asks for."""
    if tree.wanted_terms(query):
        return
    for leaf, negated in tree.leaves(query):
        if isinstance(leaf, tree.HasFinding) and not negated and file.lines:
            lines = evaluation.project.document(file).lines
            found = evaluation.findings(leaf, file)
            starts = ((lines.extent(each.line)[0] + each.column - 1, each.length) for each in found)
            yield as_ranges([(start, start + length) for start, length in starts])


def lines_matching(
    project: Project, document: Document, query: tree.Node, seconds: float
) -> tuple[Matches, bool]:
    """Every line on which a term of the query occurs, and whether a limit hid some."""
    evaluation = Evaluation(project, time.monotonic() + seconds)
    ranges = [as_ranges([]), *_finding_ranges(evaluation, query, document.file)]
    if tree.has_shape(query):
        require_dataflows(project)
    terms = []
    try:
        for term in tree.wanted_terms(query):
            ranges.append(evaluation.ranges(term, document.file, with_mentions=True))
            terms.append(term)
    except OutOfTimeError:
        evaluation.is_cut = True
    return evaluation.matches_of(terms, document.file, ranges), evaluation.is_cut
