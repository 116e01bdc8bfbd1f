"""A run from its start to its end: lock, plan, compare, do what is missing, and fold."""

import gc
import logging
import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from indexer.errors import DamagedIndexError, UserError
from indexer.model.findings import Finding, Verification
from indexer.options.given import Options, Recorded
from indexer.processes.pool import Executor, LocalPool, usable_cores
from indexer.stages.changes import Changes, compare
from indexer.stages.compiled.build import BuildReport
from indexer.stages.helpers import Helpers
from indexer.stages.judge import choose_judge
from indexer.stages.loop import Loop
from indexer.stages.passes import Passes, Progress
from indexer.stages.plan import Plan, make_plan
from indexer.stages.publishing import Publisher
from indexer.stages.reading_tree import read_tree
from indexer.stages.tables import IndexAt, open_ahead
from indexer.store.chain import Chain
from indexer.store.holding import HeldIndex, holding
from indexer.store.parts import Step
from indexer.store.reader import Index
from indexer.tree.sources import Skip

_log = logging.getLogger("llxr")


@dataclass
class Summary:
    """What a run has done, and what the index then holds."""

    index: Index
    stored_bytes: int
    is_changed: bool = False
    has_new_symbols: bool = False
    analyzed: int = 0
    linked: int = 0
    verified: int = 0
    skipped: list[Skip] = field(default_factory=list)
    build: BuildReport | None = None

    @property
    def project(self) -> str:
        return self.index.project

    @property
    def languages(self) -> Counter[str]:
        """The number of files in each."""
        return Counter(file.language for file in self.index.files)

    @property
    def size(self) -> int:
        return sum(file.size for file in self.index.files)

    @property
    def problems(self) -> list[tuple[str, str]]:
        """The path of each file that is only partly understood, and why."""
        return [(file.path, file.problem or "") for file in self.index.files if file.problems]

    @property
    def findings(self) -> list[Finding]:
        return [each for found in self.index.summaries.findings.values() for each in found]

    @property
    def verification(self) -> Verification:
        return self.index.summaries.verification


def silent(task: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done: None)


def build_index(root: Path, db: Path, options: Options, progress: Progress = silent) -> Summary:
    """Writes the index, or brings it up to date."""
    with indexing(root, db, options) as indexer:
        return indexer.run(progress)


@contextmanager
def indexing(
    root: Path, db: Path, options: Options, *, follows: bool = False
) -> Iterator["Indexer"]:
    """One that `follows` the tree leaves its changes in layers, until the block ends."""
    executor = options.executor or LocalPool(options.jobs or usable_cores())
    indexer = Indexer(root, db, options, executor, follows=follows)
    try:
        with executor.keeping_workers() if isinstance(executor, LocalPool) else nullcontext():
            yield indexer
    except (KeyboardInterrupt, SystemExit):
        with suppress(UserError):
            indexer.leave_one_file()
        if indexer.has_left_work:
            _log.warning("%s is not up to date yet; the next run goes on from here", db)
        raise
    if follows:
        indexer.leave_one_file()


class Indexer:
    """It keeps its workers, and what it has read of the index, from one run to the next."""

    def __init__(
        self, root: Path, db: Path, given: Options, executor: Executor, *, follows: bool
    ) -> None:
        self._root, self._db, self._given, self._executor = root, db, given, executor
        self._follows = follows
        self._helpers = Helpers(LocalPool(given.jobs or usable_cores()))
        self._chain: Chain | None = None
        self.plan: Plan | None = None
        """That of the last run, if it has ended well."""
        self._stored_options = ""
        self._has_run = False

    def run(
        self,
        progress: Progress = silent,
        edited: Collection[str] | None = None,
        on_start: Callable[[], None] = lambda: None,
    ) -> Summary:
        """`edited` are the only paths that may have changed since the last run, if that is known.

        `on_start` is called once the index holds nothing that this run is to leave out.
        """
        if not os.path.exists(self._root):  # Taking the lock would leave a file.
            raise UserError(f"cannot read {self._root}: there is no such folder or file")
        with (
            _without_collector(),
            self._helpers.pool.keeping_workers(),
            holding(self._db, follows=self._follows, earlier=self._chain) as held,
        ):
            try:
                return self._run_or_start_over(held, progress, edited, on_start)
            except UserError:
                held.remove_if_empty()
                raise
            finally:
                self._chain = held.chain

    def _run_or_start_over(
        self,
        held: HeldIndex,
        progress: Progress,
        edited: Collection[str] | None,
        on_start: Callable[[], None],
    ) -> Summary:
        last_plan, self.plan = self.plan, None
        plan = self._edited_plan(held, last_plan, edited)
        if not plan:
            with self._starting_a_worker(held):
                plan = self._new_plan(held)
        held.begin_writing()
        summary = None
        with suppress(DamagedIndexError):
            summary = self._run(held, plan, progress, on_start)
        if not summary:
            with held.anew() as other, _blaming_used(plan):
                summary = self._run(other, plan, progress, on_start)
        self.plan, self._has_run = plan, True
        return summary

    @contextmanager
    def _starting_a_worker(self, held: HeldIndex) -> Iterator[None]:
        """That takes about as long as the walk, and is most of the rest of a small update."""
        with ThreadPoolExecutor(1) as thread:
            if (
                isinstance(self._executor, LocalPool)
                and held.chain
                and held.chain.path == held.path
                and not self._chain
            ):
                index = IndexAt(held.path, is_being_written=True)
                thread.submit(list, self._executor.map(open_ahead, [index]))
            yield

    def _edited_plan(
        self, held: HeldIndex, last: Plan | None, edited: Collection[str] | None
    ) -> Plan | None:
        """Another indexer may have written the index since the last run."""
        generation = self._chain.head.manifest.generation if self._chain else None
        if last and edited is not None and held.head.manifest.generation == generation:
            return last.after_edits(edited)
        return None

    def _new_plan(self, held: HeldIndex) -> Plan:
        choose = partial(choose_judge, self._executor)
        plan = make_plan(self._root, self._db, self._given, held, choose, self._stored_options)
        self._given, self._stored_options = (
            replace(self._given, replace=False),
            plan.settings.options,
        )
        held.copy_options(plan.settings.options if plan.options != Recorded() else "")
        return plan

    def _run(
        self, held: HeldIndex, plan: Plan, progress: Progress, on_start: Callable[[], None]
    ) -> Summary:
        changes = _changes_for(held, plan)
        publisher = Publisher(held, plan, changes, self._helpers)
        skipped, report = list(plan.selection.skipped), None
        index = IndexAt(held.path, is_being_written=True)
        passes = Passes(publisher, index, plan.versions, self._executor, progress)
        is_changed = not publisher.is_complete()
        if is_changed:
            publisher.tell("Starting")
            if not self._follows:
                held.copy_ahead()
            if changes.removed or held.head.manifest.settings != plan.settings:
                publisher.save_changes()
        on_start()
        if is_changed:
            # These helpers end with the block, since sorting trigrams leaves them large.
            with self._helpers.pool.keeping_workers():
                skipped += read_tree(passes, plan, changes.to_read)
            report = Loop(passes, plan).run()
        with passes.progress("Storing", 1) if is_changed else nullcontext():
            if is_changed:
                publisher.finish(keeps_new_findings=self._has_run)
            held.holder.tell(None)
            if self._follows and not held.head.manifest.has_traces:
                held.fold_small_layers()
            else:
                held.fold_whole()
        done = passes.done
        return Summary(
            Index(held.head),
            stored_bytes=held.chain.stored_bytes if held.chain else 0,
            is_changed=is_changed,
            has_new_symbols=bool(done[Step.ANALYSIS] or done[Step.LINKS]),
            analyzed=len(done[Step.TEXT] | done[Step.ANALYSIS]),
            linked=len(done[Step.LINKS]),
            verified=len(done[Step.FINDINGS]),
            skipped=skipped,
            build=report,
        )

    @property
    def has_left_work(self) -> bool:
        return bool(self._chain and self._chain.head.manifest.pending)

    def leave_one_file(self) -> None:
        if self._chain and len(self._chain.links) > 1:
            with holding(self._db, earlier=self._chain) as held:
                held.fold_whole()


@contextmanager
def _blaming_used(plan: Plan) -> Iterator[None]:
    """Damage that is met again in a new index must be that of another."""
    try:
        yield
    except DamagedIndexError as error:
        used = " or ".join(str(each.location) for each in plan.used)
        raise DamagedIndexError(error.reason, used or "the new index") from error


def _changes_for(held: HeldIndex, plan: Plan) -> Changes:
    head, selection = held.head, plan.selection
    if not held.chain or head.manifest.settings.tree != plan.settings.tree:
        return Changes(list(selection.found), removed=head.files.in_order)
    if selection.edited is None:
        return compare(head, selection.found, plan.versions, is_whole=True)
    return compare(head, selection.edited, plan.versions, is_whole=False)


@contextmanager
def _without_collector() -> Iterator[None]:
    """A run makes millions of objects, and few cycles."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            # These two make what is left old. Young, it would all be scanned at once.
            gc.freeze()
            gc.unfreeze()
            gc.enable()
