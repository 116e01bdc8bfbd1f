"""A file of an index, as it travels to a worker. Later stages read the index, not the tree."""

from msgspec import Struct

from indexer.store.parts import File
from indexer.store.reader import Index
from indexer.store.text import BLOCK_CHARACTERS, StoredText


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
