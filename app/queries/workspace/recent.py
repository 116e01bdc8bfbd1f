"""The documents that were read last."""

from collections import OrderedDict
from collections.abc import Callable
from threading import Lock

from app.queries.workspace.document import Document
from indexer.store.parts import File


def weight(file: File) -> int:
    """A file's size may be that of a compressed one."""
    return max(file.size, 20 * file.lines) + 1024


class Recent:
    """It keeps documents up to a total weight, and the last one whatever that weighs."""

    def __init__(self, most: int) -> None:
        self._room = most
        self._documents: OrderedDict[File, Document] = OrderedDict()
        self._lock = Lock()

    def get(self, file: File, open: Callable[[File], Document]) -> Document:
        with self._lock:
            if (document := self._documents.pop(file, None)) is None:
                document = open(file)
                self._room -= weight(file)
                while self._room < 0 and self._documents:
                    self._room += weight(self._documents.popitem(last=False)[0])
            self._documents[file] = document
            return document
