"""The index of one text, in memory.

A server keeps a `ChildIndexer`. It sends each `_Text` to its child, where `_IndexText` runs the
stages, and gets the index back as bytes. So a crash, a hang or a hunger for memory ends only the
child, and the queries still run in the server, beside the indexes that they lead into.
"""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from copy import copy
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from indexer.errors import UserError
from indexer.options.given import Options
from indexer.processes.child import Failure
from indexer.processes.pool import InProcess
from indexer.processes.shared import SharedChild
from indexer.stages.pipeline import new_properties, workers_for
from indexer.stages.tasks import AnalyzeFile
from indexer.stages.update import Update, Workers
from indexer.store.memory import draft_in_memory, index_from
from indexer.store.reader import Index
from indexer.store.writer import Writer
from indexer.tree import sources
from indexer.tree.sources import Source
from indexer.verifier.choosing import choose_llvm
from indexer.verifier.stated import stated_version

MEMORY_BYTES = 4 * 2**30
SECONDS = 60
SECONDS_PER_MEGABYTE = 15

_chosen_llvm = cache(choose_llvm)


class TextIndexer:
    """Indexes single files, which need not exist, in memory.

    With an `InProcess` executor, its LLVM keeps running between calls, so that each is quick.
    """

    def __init__(self, options: Options) -> None:
        self._project = options.name or "text"
        self._workers = workers_for(options)

    def index(self, name: str, content: bytes) -> Index:
        """The file's path is the last part of the name."""
        return index_from(_image_of(self._project, name, content, self._workers))


def _image_of(project: str, name: str, content: bytes, workers: Workers) -> bytes:
    path = sources.printable_name(os.path.basename(name)) or "text"
    draft = draft_in_memory()
    writer = Writer(draft)
    update = Update(writer, workers, lambda _: content)
    update.analyze([Source(path, "", len(content), 0, 0)])
    update.link()
    writer.finish(new_properties(project))
    writer.write_overviews(checks=[])
    return draft.serialize()


@dataclass(frozen=True)
class _Text:
    project: str
    path: str
    content: bytes
    analyze: AnalyzeFile


class _IndexText:
    """The child's task. What it keeps lasts from one text to the next."""

    def __init__(self) -> None:
        self._workers: dict[str, Workers] = {}
        """Each has its own LLVM running."""

    def __call__(self, text: _Text) -> bytes:
        new = Workers(InProcess(), text.analyze, _no_progress)
        workers = self._workers.setdefault(repr(text.analyze), new)
        return _image_of(text.project, text.path, text.content, workers)


def _no_progress(stage: str, total: int) -> AbstractContextManager[Callable[[int], None]]:
    return nullcontext(lambda done: None)


class ChildIndexer:
    """Indexes single files in a child process, one at a time. Any thread may call it."""

    def __init__(self, project: str, llvm: str | None = None, *, verify: bool = True) -> None:
        """`llvm` is what --llvm takes. Raises UserError if that cannot be used."""
        self._project, self._llvm = project, llvm
        self._analyze = AnalyzeFile(_chosen_llvm(llvm, None), verify)
        self._child = SharedChild(_IndexText(), MEMORY_BYTES)

    @property
    def judge(self) -> str:
        return self._analyze.llvm.version

    def for_version(self, stated: int | None) -> "ChildIndexer":
        """Gives one with the same child, for the texts of a tree that states this major version."""
        other = copy(self)
        other._analyze = AnalyzeFile(_chosen_llvm(self._llvm, stated), self._analyze.verify, stated)
        return other

    def for_folder(self, folder: Path) -> "ChildIndexer":
        """Gives one that judges as `llxr check` would a file in that folder."""
        stated = stated_version(folder, looks_inside=False)
        return self.for_version(stated.major if stated else None)

    def index(self, name: str, content: bytes) -> Index:
        """Raises UserError if the child fails, and StoppedError if the deadline ends."""
        seconds = SECONDS + SECONDS_PER_MEGABYTE * len(content) / 2**20
        image = self._child.call(_Text(self._project, name, content, self._analyze), seconds)
        if isinstance(image, Failure):
            raise UserError(f"{name} was not analyzed: {image.reason}")
        return index_from(image)
