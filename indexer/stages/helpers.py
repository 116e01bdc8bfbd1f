"""Processes that do the store's chores, beside the workers, which must keep their tables."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from indexer.processes.child import Failure
from indexer.processes.pool import LocalPool
from indexer.store.chores import Chore, Result, do_chore, do_here

WORTH_A_PROCESS_BYTES = 2 * 2**20


@dataclass(frozen=True)
class Helpers:
    pool: LocalPool

    def __call__(self, chores: Iterable[Chore[Result]], /) -> Iterator[Result]:
        """Little work is done here, and so is what a helper has failed on."""
        waiting, first, size = iter(chores), [], 0
        for chore in waiting:
            first.append(chore)
            size += chore.size
            if size > WORTH_A_PROCESS_BYTES:
                outcomes = self.pool.map(do_chore, chain(first, waiting))
                return (do_chore(e) if isinstance(got, Failure) else got for e, got in outcomes)
        return do_here(first)
