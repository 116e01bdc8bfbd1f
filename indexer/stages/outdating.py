"""Marks the files whose answers a change in other files may have outdated.

It is done in the batch that makes the change, so a run that is killed forgets none of them.
"""

from collections.abc import Collection, Sequence

import numpy as np

from indexer.registry import LANGUAGES, language_named
from indexer.stages.tables import LazyTable, shelves_of_offers
from indexer.store.batch import Batch
from indexer.store.link_state import Told
from indexer.store.parts import Step
from indexer.store.reader import Index

_PREPROCESSINGS = {each.preprocessing for each in LANGUAGES if each.preprocessing}
_GENERATED_INTO = {language_named(each.generates).linking for each in LANGUAGES if each.generates}


def outdate_dependents(batch: Batch, used: Sequence[Index]) -> None:
    now, earlier = Index(batch.snapshot()), batch.earlier
    state = now.link_state
    if state.has_lookers:
        unlink(batch, state.changed_since(earlier, Told.EXPORTS))
        generated = state.files_that_looked_up(state.changed_since(earlier, Told.GENERATED))
        readers = [id for id in generated if _reads_generated(now.file_by_id[id].language)]
        batch.set_version(Step.LINKS, readers, 0)
    if earlier.ledger.versions(Step.SURROUNDINGS).any():
        changed = state.changed_since(earlier, Told.OFFERS)
        _doubt(batch, now, used, changed | state.changed_since(earlier, Told.FRAGMENT_OFFERS))


def _reads_generated(language: str) -> bool:
    return language_named(language).linking in _GENERATED_INTO


def unlink(batch: Batch, changed_exports: Collection[str]) -> None:
    now = Index(batch.snapshot())
    batch.set_version(Step.LINKS, now.link_state.files_that_looked_up(changed_exports), 0)
    batch.set_version(Step.PATTERNS, now.shapes.files_whose_patterns_need(changed_exports), 0)


def doubt_all(batch: Batch) -> None:
    files = np.flatnonzero(batch.ledger.versions(Step.SURROUNDINGS)).tolist()
    batch.set_version(Step.SURROUNDINGS, files, 0)


def _doubt(batch: Batch, now: Index, used: Sequence[Index], changed_offers: set[str]) -> None:
    if not changed_offers:
        return
    table = LazyTable(shelves_of_offers(for_fragments=False), [now, *used])
    for how in _PREPROCESSINGS:
        paths, questions = how.affected_by(table, changed_offers)
        files = now.link_state.files_that_may_ask(questions)
        files.update(file.id for path in paths if (file := now.file_by_path.get(path)))
        batch.set_version(Step.SURROUNDINGS, sorted(files), 0)
