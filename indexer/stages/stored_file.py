"""A file of an index, as it travels to a worker. Later stages read the index, not the tree."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from msgspec import Struct

from indexer.caching import cached
from indexer.stages.tables import IndexAt
from indexer.store.parts import File
from indexer.store.reader import Index
from indexer.store.text import BLOCK_CHARACTERS, StoredText

Item = TypeVar("Item")
Result = TypeVar("Result")


class StoredFile(Struct, frozen=True, gc=False):
    id: int
    path: str
    language: str
    size: int
    """Estimated bytes of work, for batching."""
    text: StoredText


def work_in(file: File) -> int:
    """The text of a packed file is longer than the file."""
    return max(file.size, (file.blocks - 1) * BLOCK_CHARACTERS)


def stored_file(index: Index, file: File) -> StoredFile:
    return StoredFile(file.id, file.path, file.language, work_in(file), index.texts.stored(file))


class FileNamed(Struct, frozen=True, gc=False):
    id: int
    path: str
    size: int


@dataclass(frozen=True)
class FromIndex(Generic[Item, Result]):
    """A task whose worker reads each file's records itself, which spares the one writer that."""

    index: IndexAt
    item_of: Callable[[Index, File], Item]
    task: Callable[[Item], Result]

    @cached
    def _opened(self) -> Index:
        return self.index.open()

    def __call__(self, file: FileNamed) -> Result:
        return self.task(self.item_of(self._opened, self._opened.file_by_id[file.id]))
