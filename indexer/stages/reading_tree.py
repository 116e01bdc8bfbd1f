"""The pass that reads the files which are new or changed. No later pass reads the tree."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from indexer.errors import UserError
from indexer.processes.child import Failure
from indexer.stages.passes import Passes
from indexer.stages.plan import Plan
from indexer.stages.text import FromTree, Loaded, OnDisk, ReadText, TextStorer, load, plain_text
from indexer.store.batch import Batch
from indexer.store.parts import Step
from indexer.store.text import PackedText
from indexer.tree.sources import Skip, Source

_Outcome = tuple[Source, PackedText] | None
"""None comes last, so that the batch with the last text knows that it is the last."""


def read_tree(passes: Passes, plan: Plan, to_read: Sequence[Source]) -> list[Skip]:
    """Gives the files that turned out not to be readable."""
    reader = _Reader(passes, plan)
    if to_read:
        with passes.progress("Reading", sum(each.size for each in to_read)) as advance:
            passes.in_batches(reader.outcomes(to_read, advance), reader.store)
    passes.publisher.save_changes()
    if not passes.publisher.head.files.by_id:
        raise UserError("no file of the tree could be read, so nothing was written")
    return reader.skipped


class _Reader:
    def __init__(self, passes: Passes, plan: Plan) -> None:
        self._passes, self._plan = passes, plan
        self.skipped: list[Skip] = []

    def outcomes(
        self, to_read: Sequence[Source], advance: Callable[[int], None]
    ) -> Iterator[_Outcome]:
        bitcode = []
        for source, text in self._texts(ReadText(), to_read):
            if text:
                advance(source.size)
                yield source, text
            else:
                bitcode.append(source)
        for source, text in self._texts(ReadText(self._plan.judge()), bitcode) if bitcode else ():
            assert text
            advance(source.size)
            yield source, text
        yield None

    def _texts(
        self, task: ReadText, to_read: Sequence[Source]
    ) -> Iterator[tuple[Source, PackedText | None]]:
        for source, text in self._from_workers(task, to_read):
            if isinstance(text, Failure):
                problem = self._passes.problem_of(Step.TEXT, source.path, text)
                loaded = load(source)
                text = loaded if isinstance(loaded, Skip) else plain_text(loaded, problem)
            if isinstance(text, Skip):
                self.skipped.append(text)
            else:
                yield source, text

    def _from_workers(
        self, task: ReadText, to_read: Sequence[Source]
    ) -> Iterator[tuple[Source, PackedText | Skip | Failure | None]]:
        executor = self._passes.executor
        if executor.is_local:
            outcomes = executor.map(FromTree(task), map(OnDisk, to_read))
            return ((each.source, text) for each, text in outcomes)
        return ((each.source, text) for each, text in executor.map(task, self._loaded(to_read)))

    def _loaded(self, to_read: Sequence[Source]) -> Iterator[Loaded]:
        for loaded in map(load, to_read):
            if isinstance(loaded, Skip):
                self.skipped.append(loaded)
            else:
                yield loaded

    def store(self, batch: Batch, outcomes: Iterator[_Outcome]) -> None:
        storer = TextStorer(batch, partial(self._plan.versions.wanted, Step.TEXT))
        for outcome in outcomes:
            if outcome is None:
                known = batch.earlier.files.by_path
                batch.remove_files([known[e.path] for e in self.skipped if e.path in known])
                self._passes.publisher.has_all_text = True
            elif storer.add(*outcome):
                self._passes.done[Step.TEXT].add(outcome[0].path)
        storer.finish()
