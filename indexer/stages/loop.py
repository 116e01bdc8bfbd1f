"""Does the steps that files are missing, the most useful first.

Each pass asks the index which files wait for it, so it needs to know nothing of why they do.
"""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from indexer.processes.child import Failure
from indexer.registry import LINKINGS, Linking, language_named
from indexer.stages import symbols
from indexer.stages.borrower import Borrower
from indexer.stages.compiled.build import BuildReport, apply_build
from indexer.stages.findings import Verify, to_verify
from indexer.stages.passes import Passes
from indexer.stages.patterns import FindPatterns
from indexer.stages.plan import Plan
from indexer.stages.shapes import find_shapes
from indexer.stages.stored_file import stored_file
from indexer.stages.tables import Shelf, TableSource, shelves_of, shelves_of_offers
from indexer.store.batch import Batch
from indexer.store.link_state import ByName
from indexer.store.parts import PARTS_OF, File, Part, Step

MAX_ROUNDS = 10
MANY_FILES = 100
"""For more than so many, building a whole table is quicker than reading it lazily."""


class Loop:
    """It takes over once the text of every file has been read."""

    def __init__(self, passes: Passes, plan: Plan) -> None:
        self._passes, self._plan, self._publisher = passes, plan, passes.publisher
        self._missing = passes.publisher.missing
        self._borrower = Borrower(passes.publisher, plan.used)

    def run(self) -> BuildReport | None:
        """A late step can outdate an earlier one, as when a header has become a file of IR."""
        self._reopen_and_drop()
        report = None
        for _ in range(MAX_ROUNDS):
            report = self._round() or report
            if not self._publisher.has_missing_steps:
                return report
        raise RuntimeError("the steps outdate each other in a circle")

    def _round(self) -> BuildReport | None:
        self._passes.do_step(
            "Scanning", Step.OFFERS, self._missing(Step.OFFERS), symbols.scan, stored_file
        )
        self._borrower.borrow_offers()
        self._analyze_linked_languages()
        self._borrower.borrow_exports()
        for linking in LINKINGS:
            if self._forget_compiler_answers() | self._recover_questions():
                self._analyze_linked_languages()
            self._link(linking)
        report = self._compile()
        self._analyze("Analyzing IR", self._missing(Step.ANALYSIS), TableSource())
        for linking in LINKINGS:
            self._find_patterns(linking)
        self._passes.do_step(
            "Shapes", Step.SHAPES, self._missing(Step.SHAPES), find_shapes, stored_file
        )
        if files := self._missing(Step.FINDINGS):
            verify = Verify(self._plan.judge(), self._plan.options.verify)
            self._passes.do_step("Verifying", Step.FINDINGS, files, verify, to_verify)
        return report

    def _reopen_and_drop(self) -> None:
        """Reopens the steps that get one more try, and drops those that are no longer wanted."""
        head = self._publisher.head
        retried = [
            (problem.step, file.id)
            for path, failed in self._passes.retried
            if failed is not Step.TEXT and (file := head.files.by_path.get(path))
            for problem in file.problems
            if problem.step is failed
        ]
        unwanted = {}
        for step in set(Step) - {Step.COMPILED}:
            has_some = head.ledger.versions(step) != 0
            for part in PARTS_OF[step]:
                has_some |= head.ledger.records(part) != 0
            if ids := np.flatnonzero(has_some & (self._publisher.wanted(step) == 0)).tolist():
                unwanted[step] = ids
        if retried or unwanted:
            with self._publisher.batch() as batch:
                for step, id in retried:
                    batch.set_version(step, [id], 0)
                for step, ids in unwanted.items():
                    batch.undo(step, ids)

    def _table(
        self,
        shelves: Sequence[Shelf],
        borrowed: Sequence[Mapping[str, ByName]],
        files: Sequence[File],
    ) -> TableSource:
        source = TableSource(
            shelves, [self._passes.index], borrowed, is_whole=len(files) > MANY_FILES
        )
        return source if self._passes.executor.is_local or not files else source.detached()

    def _analyze_linked_languages(self) -> None:
        for are_fragments in (False, True):
            shelves = shelves_of_offers(for_fragments=are_fragments)
            offers = partial(self._table, shelves, [self._borrower.offers])
            unanalyzed = set(self._in_turn(Step.ANALYSIS, are_fragments))
            doubted = self._in_turn(Step.SURROUNDINGS, are_fragments)
            doubted = [file for file in doubted if file not in unanalyzed]
            check = symbols.CheckSurroundings(offers(doubted))
            item_of = partial(symbols.analyzed_with, Part.ASKED)
            self._passes.each_file("Checking macros", doubted, check, item_of, self._take_check)
            files = self._in_turn(Step.ANALYSIS, are_fragments)
            title = "Analyzing fragments" if are_fragments else "Analyzing"
            self._analyze(title, files, offers(files))

    def _in_turn(self, step: Step, are_fragments: bool) -> list[File]:
        return [
            file
            for file in self._missing(step)
            if (language := language_named(file.language)).linking
            and language.is_fragment(file.path) == are_fragments
        ]

    def _take_check(self, batch: Batch, file: File, holds: bool | Failure) -> None:
        if holds is True:
            version = self._plan.versions.wanted(Step.SURROUNDINGS, file)
            batch.set_version(Step.SURROUNDINGS, [file.id], version)
        else:
            batch.set_version(Step.ANALYSIS, [file.id], 0)

    def _analyze(self, title: str, files: Sequence[File], offers: TableSource) -> None:
        task = symbols.Analyze(offers)
        self._passes.do_step(title, Step.ANALYSIS, files, task, stored_file, symbols.unanalyzed)

    def _link(self, linking: Linking) -> None:
        head = self._publisher.head
        missing = [file for file in self._missing(Step.LINKS) if head.has(Part.QUESTIONS, file.id)]
        if files := [file for file in missing if language_named(file.language).linking is linking]:
            table = self._table(shelves_of(linking), self._borrower.exports_for(linking), files)
            item_of = partial(symbols.analyzed_with, Part.QUESTIONS)
            title = f"Linking {linking.title}"
            self._passes.do_step(title, Step.LINKS, files, symbols.Link(linking, table), item_of)

    def _find_patterns(self, linking: Linking) -> None:
        missing = self._missing(Step.PATTERNS)
        if files := [file for file in missing if language_named(file.language).linking is linking]:
            table = self._table(shelves_of(linking), self._borrower.exports_for(linking), files)
            item_of = partial(symbols.analyzed_with, Part.QUESTIONS)
            self._passes.do_step("Patterns", Step.PATTERNS, files, FindPatterns(table), item_of)

    def _recover_questions(self) -> bool:
        """A file that must be linked again, and whose questions were dropped, is analyzed first."""
        head = self._publisher.head
        files = (e.id for e in self._missing(Step.LINKS) if language_named(e.language).linking)
        if not (lacking := [id for id in files if not head.has(Part.QUESTIONS, id)]):
            return False
        with self._publisher.batch() as batch:
            batch.set_version(Step.ANALYSIS, lacking, 0)
        return True

    def _forget_compiler_answers(self) -> bool:
        """They depend on all that is included before a file, so they hold for all files or none."""
        ledger, wanted = self._publisher.head.ledger, self._publisher.wanted
        done = ledger.versions(Step.COMPILED)
        is_unlinked = (done != 0) & (ledger.versions(Step.LINKS) != wanted(Step.LINKS))
        if not done.any() or not (is_unlinked | (done != wanted(Step.COMPILED))).any():
            return False
        with self._publisher.batch() as batch:
            for step in (Step.ANALYSIS, Step.COMPILED):
                batch.set_version(step, np.flatnonzero(done).tolist(), 0)
        return True

    def _compile(self) -> BuildReport | None:
        build, files = self._plan.build, self._missing(Step.COMPILED)
        if not (build and files):
            return None
        version = self._plan.versions.wanted(Step.COMPILED, files[0])
        with (
            self._passes.progress("Compiling", len(build.commands)) as advance,
            self._publisher.batch() as batch,
        ):
            found, executor = self._plan.selection.found, self._passes.executor
            report = apply_build(build, found, batch, self._plan.used, executor, advance)
            batch.set_version(Step.COMPILED, [file.id for file in files], version)
        return report
