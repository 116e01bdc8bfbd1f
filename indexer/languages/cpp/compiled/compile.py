"""Compiling a database's commands in the workers, and gathering one answer for each file."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from pyroaring import BitMap

from indexer.caching import cached
from indexer.languages.cpp.compiled.annotate import Annotator
from indexer.languages.cpp.compiled.answers import Answers
from indexer.languages.cpp.compiled.database import Command
from indexer.languages.cpp.compiled.installed import Installed
from indexer.languages.cpp.compiled.libclang import Libclang
from indexer.languages.cpp.compiled.unit import CompileError, parse
from indexer.processes.child import Failure
from indexer.processes.pool import Executor


@dataclass(frozen=True)
class Job:
    order: int
    """The command's place in the database."""
    command: Command
    answered: BitMap
    """The files for which an earlier command is known to have answered."""
    size: int = 36 * 2**20
    """A nominal size, which gives the job a batch of its own and a deadline of ten minutes."""

    @property
    def path(self) -> str:
        return self.command.file


@dataclass(frozen=True)
class Compile:
    """The task that compiles one command. It answers for the files that no earlier one reached."""

    libclang: Installed
    file_ids: Mapping[str, int]
    """The id of each indexed file, by its real path."""
    _answered_by: dict[int, int] = field(default_factory=dict)
    """For each file, the order of the job in this worker that answered for it.

    This is more recent than `Job.answered`, which is fixed when the job is queued.
    """

    @cached
    def _clang(self) -> Libclang:
        return Libclang(self.libclang.path)

    def __call__(self, job: Job) -> dict[int, Answers] | Failure:
        try:
            command = replace(job.command, flags=(*self.libclang.flags, *job.command.flags))
            with parse(self._clang, command, self.file_ids) as unit:
                annotator = Annotator(unit)
                answers = {
                    file.id: annotator.answers(handle)
                    for handle, file in unit.files.items()
                    if file.id not in job.answered
                    and self._answered_by.get(file.id, job.order) >= job.order
                }
        except CompileError as error:
            return Failure(str(error))
        self._answered_by.update(dict.fromkeys(answers, job.order))
        return answers


@dataclass(frozen=True)
class Compiled:
    answers: dict[int, Answers]
    """For each file, the answers of the first command that compiles and includes it."""
    failures: dict[str, str]
    """The first error of each listed file that no command compiles, by its real path."""


def compile_all(
    commands: Sequence[Command], task: Compile, executor: Executor, advance: Callable[[int], None]
) -> Compiled:
    answers: dict[int, Answers] = {}
    failures: dict[str, str] = {}
    succeeded = set()
    jobs = (Job(order, command, BitMap(answers)) for order, command in enumerate(commands))
    for job, result in executor.map(task, jobs):
        path = os.path.realpath(job.command.file)
        if isinstance(result, Failure):
            failures.setdefault(path, result.reason)
        else:
            succeeded.add(path)
            for file, answer in result.items():
                answers.setdefault(file, answer)
        advance(1)
    return Compiled(answers, {path: why for path, why in failures.items() if path not in succeeded})
