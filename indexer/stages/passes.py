"""Runs one task on many files in the workers, and saves the results in batches."""

from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain
from time import monotonic
from typing import Protocol, TypeVar

from indexer.processes.child import Failure
from indexer.processes.pool import Executor, Result, Work
from indexer.stages.publishing import Publisher
from indexer.stages.stored_file import FileNamed, FromIndex, work_in
from indexer.stages.tables import IndexAt
from indexer.stages.versions import Versions
from indexer.store.batch import Batch
from indexer.store.parts import File, Packed, Problem, Step
from indexer.store.reader import Index

Progress = Callable[[str, int], AbstractContextManager[Callable[[int], None]]]
"""Given a task's name and its amount of work, gives a function to call with each amount done."""

_SECONDS_BETWEEN_NOTES = 0.5
_NOT_DONE = {
    Step.TEXT: "not analyzed",
    Step.OFFERS: "not scanned",
    Step.ANALYSIS: "not analyzed",
    Step.LINKS: "not linked",
    Step.SHAPES: "not searchable by shape",
    Step.FINDINGS: "not verified",
    Step.PATTERNS: "its patterns were not read",
}


class FileWork(Work, Protocol):
    @property
    def id(self) -> int: ...


Item = TypeVar("Item", bound=FileWork)
Outcome = TypeVar("Outcome")


class Passes:
    def __init__(
        self,
        publisher: Publisher,
        index: IndexAt,
        versions: Versions,
        executor: Executor,
        progress: Progress,
    ) -> None:
        self.publisher, self.index, self.executor = publisher, index, executor
        self._versions, self._progress = versions, progress
        self.done: defaultdict[Step, set[str]] = defaultdict(set)
        """The paths for which this run has done each step."""
        files = publisher.head.files.by_id.values()
        self.retried = {(f.path, e.step) for f in files for e in f.problems if e.may_pass}
        """The steps that a worker failed on in the last run. There is one more try for each."""

    @contextmanager
    def progress(self, title: str, total: int) -> Iterator[Callable[[int], None]]:
        """Tells both the terminal and the servers."""
        done, told = 0, monotonic()

        def advance(amount: int) -> None:
            nonlocal done, told
            advance_bar(amount)
            done += amount
            if monotonic() - told > _SECONDS_BETWEEN_NOTES:
                told = monotonic()
                self.publisher.tell(title, done / max(total, done, 1))

        self.publisher.tell(title)
        with self._progress(title, total) as advance_bar:
            yield advance

    def in_batches(
        self, outcomes: Iterable[Outcome], store: Callable[[Batch, Iterator[Outcome]], None]
    ) -> None:
        """Calls `store` for each batch, with as many outcomes as come within its time."""
        waiting = iter(outcomes)
        try:
            for first in waiting:
                with self.publisher.batch() as batch:
                    store(batch, _until(self.publisher.end_of_batch(), chain([first], waiting)))
        finally:
            if isinstance(waiting, Generator):
                waiting.close()  # This stops its workers, which an error would leave running.

    def each_file(
        self,
        title: str,
        files: Sequence[File],
        task: Callable[[Item], Result],
        item_of: Callable[[Index, File], Item],
        take: Callable[[Batch, File, Result | Failure], None],
    ) -> None:
        if not files:
            return
        index = Index(self.publisher.head)

        def store(batch: Batch, outcomes: Iterator[tuple[FileWork, Result | Failure]]) -> None:
            for item, result in outcomes:
                if isinstance(result, Failure) and result.error:
                    raise result.error
                file = index.file_by_id[item.id]
                take(batch, file, result)
                advance(work_in(file))

        with self.progress(title, sum(map(work_in, files))) as advance:
            self.in_batches(self._outcomes(index, files, task, item_of), store)

    def _outcomes(
        self,
        index: Index,
        files: Sequence[File],
        task: Callable[[Item], Result],
        item_of: Callable[[Index, File], Item],
    ) -> Iterator[tuple[FileWork, Result | Failure]]:
        if not self.executor.is_local:
            return self.executor.map(task, (item_of(index, each) for each in files))
        named = (FileNamed(each.id, each.path, work_in(each)) for each in files)
        return self.executor.map(FromIndex(self.index, item_of, task), named)

    def do_step(
        self,
        title: str,
        step: Step,
        files: Sequence[File],
        task: Callable[[Item], list[Packed]],
        item_of: Callable[[Index, File], Item],
        on_failure: Callable[[Problem], list[Packed]] | None = None,
    ) -> None:
        """The task gives what the step has made, and then any steps that it has done besides."""

        def take(batch: Batch, file: File, result: list[Packed] | Failure) -> None:
            if isinstance(result, Failure):
                problem = self.problem_of(step, file.path, result)
                result = on_failure(problem) if on_failure else [Packed(step, problem=problem)]
            for packed in result:
                batch.add(file.id, packed, self._versions.wanted(packed.step, file))
            self.done[step].add(file.path)

        self.each_file(title, files, task, item_of, take)

    def problem_of(self, step: Step, path: str, failure: Failure) -> Problem:
        """A fault in LLXR would only happen again."""
        may_pass = not failure.is_fault and (path, step) not in self.retried
        return Problem(step, f"{_NOT_DONE[step]}: {failure.reason}", may_pass)


def _until(end: float, outcomes: Iterator[Outcome]) -> Iterator[Outcome]:
    for outcome in outcomes:
        yield outcome
        if monotonic() > end:
            return
