"""Indexes single texts for a server.

The reading is done in a child, so a crash, a hang or a hunger for memory ends only that. The index
is put together in memory here, beside the indexes that it leads into.
"""

import os
from collections.abc import Sequence
from copy import copy
from functools import cache
from pathlib import Path

from indexer.errors import UserError
from indexer.processes.child import Failure
from indexer.processes.shared import SharedChild
from indexer.stages.judge import Judge
from indexer.stages.one_text import LooseText, Reading, index_alone, index_over, read_alone
from indexer.stages.tables import linkable
from indexer.store.reader import Index
from indexer.tree.sources import printable_name
from indexer.verifier.choosing import choose_llvm
from indexer.verifier.stated import stated_version

MEMORY_BYTES = 4 * 2**30
SECONDS = 60
SECONDS_PER_MEGABYTE = 15

_chosen_llvm = cache(choose_llvm)


class TextIndexer:
    """Any thread may call it. Its methods raise UserError if the child fails."""

    def __init__(
        self,
        project: str = "text",
        llvm: str | None = None,
        *,
        verify: bool = True,
        in_child: bool = True,
    ) -> None:
        """`llvm` is what --llvm takes. A server must not do without the child."""
        self._project, self._llvm = project, llvm
        self._judge = Judge(_chosen_llvm(llvm, None)) if verify else None
        self._child = SharedChild(read_alone, MEMORY_BYTES) if in_child else None

    @property
    def judge(self) -> str:
        return self._judge.llvm.version if self._judge else ""

    def for_version(self, stated: int | None) -> "TextIndexer":
        """Gives one with the same child, for the texts of a tree that states this major version."""
        other = copy(self)
        other._judge = self._judge and Judge(_chosen_llvm(self._llvm, stated), stated)
        return other

    def for_folder(self, folder: Path) -> "TextIndexer":
        """Gives one that judges as `llxr check` would a file in that folder."""
        stated = stated_version(folder, looks_inside=False)
        return self.for_version(stated.major if stated else None)

    def index(self, name: str, content: bytes, used: Sequence[Index] = ()) -> Index:
        """Gives an index of the text alone, whose path is the last part of the name."""
        path = printable_name(os.path.basename(name)) or "text"
        loose = LooseText(path, content, linkable(used), self._judge)
        return index_alone(self._read(loose), self._project)

    def index_within(
        self, index: Index, path: str, content: bytes, used: Sequence[Index] = ()
    ) -> Index:
        """Gives the index with the text in the place of its file of that path, or as a new file."""
        return index_over(self.read(path, content, [index, *used]), index)

    def read(self, path: str, content: bytes, indexes: Sequence[Index] = ()) -> Reading:
        """Gives what `index_over` takes, which can be laid over many generations."""
        loose = LooseText(path, content, linkable(indexes), self._judge, has_patterns=False)
        return self._read(loose)

    def _read(self, loose: LooseText) -> Reading:
        if not self._child:
            return read_alone(loose)
        seconds = SECONDS + SECONDS_PER_MEGABYTE * len(loose.content) / 2**20
        reading = self._child.call(loose, seconds)
        if isinstance(reading, Failure):
            raise UserError(f"{os.path.basename(loose.path)} was not analyzed: {reading.reason}")
        return reading
