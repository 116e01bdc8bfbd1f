"""Saves a run's work a batch at a time, and says what is still missing.

Every batch is a point from which a later run can go on. Servers show it at once, unless there is a
complete index to show: that stays until the run's last batch.
"""

import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from msgspec import structs

from indexer.model.stages import Activity, Stage
from indexer.registry import language_named
from indexer.stages.changes import Changes
from indexer.stages.outdating import outdate_dependents
from indexer.stages.plan import Plan
from indexer.stages.summaries import summarize
from indexer.stages.text import restamped
from indexer.store.batch import Batch
from indexer.store.chores import DoChores
from indexer.store.holding import HeldIndex
from indexer.store.ledger import Ledger, Numbers
from indexer.store.name_list import update_names
from indexer.store.parts import File, Part, Step
from indexer.store.reader import Index
from indexer.store.snapshot import Snapshot
from indexer.store.summaries import CHECKOUT
from indexer.store.tidying import tidy
from indexer.tree.sources import name_on_disk

MIN_BATCH_SECONDS = 2
MAX_BATCH_SECONDS = 30
"""Between these, a batch lasts as long as the run has. Each costs the servers some work."""
MAX_KEPT_QUESTIONS = 2000
"""Up to so many files keep theirs. In a large tree, those are the ones that edits have touched."""

_log = logging.getLogger("llxr")


class Publisher:
    def __init__(self, held: HeldIndex, plan: Plan, changes: Changes, do_chores: DoChores) -> None:
        self._held, self._plan, self._do_chores = held, plan, do_chores
        head = Index(held.head)
        is_described = (head.settings, head.summaries.checkout) == (
            plan.settings,
            plan.selection.checkout,
        )
        self._changes = None if is_described and not changes else changes
        """The first batch applies them, with the plan's settings and checkout."""
        complete = held.chain.last_complete if held.chain else None
        is_same_tree = complete and complete.snapshot.manifest.settings.tree == plan.settings.tree
        self.last_complete = complete.snapshot if complete and is_same_tree else None
        self._began = time.monotonic()
        self._bytes_to_read = sum(source.size for source in changes.to_read)
        self.has_all_text = not changes.to_read
        self.has_borrowed = not (plan.used or held.head.manifest.settings.uses)
        self._wanted: dict[Step, Numbers] = {}
        self._activity = Activity()

    @property
    def head(self) -> Snapshot:
        return self._held.head

    def wanted(self, step: Step) -> Numbers:
        """Gives the version that each file should have. All the text must have been read."""
        return self._wanted_in(self.head)[step]

    def _wanted_in(self, snapshot: Snapshot) -> dict[Step, Numbers]:
        """Once the text is read no file comes or goes, so this is worked out once."""
        if not self._wanted:
            files, width = snapshot.files.by_id.values(), snapshot.ledger.width
            self._wanted = self._plan.versions.wanted_by_id(files, width)
        return self._wanted

    def missing(self, step: Step) -> list[File]:
        """Gives the files that wait for the step, in order of path."""
        wanted, files = self.wanted(step), self.head.files.by_id
        ids = np.flatnonzero((wanted != self.head.ledger.versions(step)) & (wanted != 0)).tolist()
        return sorted((files[id] for id in ids), key=lambda file: file.path)

    def tell(self, task: str, share: float = 0) -> None:
        self._activity = Activity(self._activity.pending, task, round(share, 3))
        self._held.holder.tell(self._activity)

    def end_of_batch(self) -> float:
        """Gives the time by which a batch that begins now should end."""
        now = time.monotonic()
        return now + min(max(now - self._began, MIN_BATCH_SECONDS), MAX_BATCH_SECONDS)

    @contextmanager
    def batch(self) -> Iterator[Batch]:
        with self._held.batch(self._bytes_to_read, self._do_chores) as batch:
            self._begin(batch)
            yield batch
            outdate_dependents(batch, self._plan.used)
            if not self.last_complete:
                update_names(batch, batch.earlier)
            batch.manifest.pending = self._pending_after(batch)
        if not self.last_complete:  # An update shows nothing before its last batch.
            self._activity = structs.replace(self._activity, pending=batch.manifest.pending)
            self._held.holder.tell(self._activity)

    def save_changes(self) -> None:
        """Writes a batch for the changes alone, unless an earlier batch has had them."""
        if self._changes is not None:
            with self.batch():
                pass

    def _begin(self, batch: Batch) -> None:
        plan, changes, self._changes = self._plan, self._changes, None
        if changes is None:
            return
        for name in batch.manifest.settings.uses.keys() - plan.settings.uses.keys():
            _log.warning("without --uses, the links into %s are dropped", name)
        left_out = [file for file in changes.removed if self._is_on_disk(file)]
        if left_out or (changes.removed and batch.manifest.settings.tree != plan.settings.tree):
            batch.manifest.has_traces = True
        batch.manifest.settings = plan.settings
        batch.remove_files(changes.removed)
        for file, source in changes.touched:
            batch.put_file(restamped(file, source))
        if self.last_complete:  # What is left out must not wait to be hidden.
            served = self.last_complete.files.by_path
            withdrawn = (served[file.path].id for file in left_out if file.path in served)
            batch.manifest.withdrawn = tuple({*batch.manifest.withdrawn, *withdrawn})
        if plan.selection.checkout != Index(batch.earlier).summaries.checkout:
            batch.set_summary(CHECKOUT, plan.selection.checkout)

    def _is_on_disk(self, file: File) -> bool:
        return os.path.isfile(self._plan.root / name_on_disk(file.path))

    def _pending_after(self, batch: Batch) -> tuple[Stage, ...]:
        """The findings always wait for the last batch, which sums them up."""
        if not self.has_all_text:
            return tuple(Stage)
        batch.manifest.walked_ns = self._plan.walked_ns
        wanted = self._wanted_in(batch.snapshot())
        stages = {step.stage for step in Step if _differs(batch.ledger, step, wanted)}
        if not self.has_borrowed:
            stages.add(Stage.SYMBOLS)
        return tuple(each for each in Stage if each in stages or each is Stage.FINDINGS)

    @property
    def has_missing_steps(self) -> bool:
        return any(_differs(self.head.ledger, step, self._wanted_in(self.head)) for step in Step)

    def is_complete(self) -> bool:
        """Tells whether the index is already what the plan asks for."""
        head, plan = self.head, self._plan
        if self._changes is not None or head.manifest.pending:
            return False
        if any(each.may_pass for file in head.files.by_id.values() for each in file.problems):
            return False
        wanted = plan.versions.wanted_by_id(head.files.by_id.values(), head.ledger.width)
        if any(_differs(head.ledger, step, wanted) for step in Step):
            return False
        stored, planned = Index(head).summaries.verification, plan.verification
        return (stored.judge, stored.stated) == (planned.judge, planned.stated)

    def finish(self, *, keeps_new_findings: bool) -> None:
        """Writes the batch that makes the index complete."""
        last = self.last_complete
        with self._held.batch(0, self._do_chores) as batch:
            _drop_questions(batch)
            update_names(batch, last or batch.earlier)
            summarize(
                batch,
                self._plan.verification,
                Index(last) if last else None,
                self._plan.used,
                keeps_new=keeps_new_findings,
            )
            tidy(batch, wholly=batch.manifest.has_traces)
            batch.manifest.pending = batch.manifest.withdrawn = ()


def _drop_questions(batch: Batch) -> None:
    """They spare a file its analysis when it is linked again, but are a tenth of a large index."""
    files = batch.earlier.files_having(Part.QUESTIONS)
    if len(files) > MAX_KEPT_QUESTIONS:
        unread = [e.id for e in files if not language_named(e.language).keeps_questions]
        if len(unread) > MAX_KEPT_QUESTIONS:
            batch.ledger.records(Part.QUESTIONS)[unread] = 0


def _differs(ledger: Ledger, step: Step, wanted: dict[Step, Numbers]) -> bool:
    return bool((ledger.versions(step) != wanted[step]).any())
