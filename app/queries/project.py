"""An open index, with the documents that were read last."""

from collections import OrderedDict, defaultdict
from functools import cached_property
from threading import Lock

from app.queries.document import Document
from indexer.findings import Check, Finding
from indexer.model import symbol_key
from indexer.store.reader import Builtin, File, Index

CACHED_SOURCE_BYTES = 8 * 2**20
"""A decoded document takes about ten times the size of its text."""


class Project:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.name = index.project
        self._salt = symbol_key(self.name)
        self._documents: OrderedDict[int, Document] = OrderedDict()
        self._cached_bytes = 0
        self._lock = Lock()

    def path_of(self, file: File) -> str:
        return f"{self.name}/{file.path}"

    def document(self, file: File) -> Document:
        with self._lock:
            document = self._documents.pop(file.id, None)
            if document is None:
                document = Document(self.index, file)
                while self._cached_bytes > CACHED_SOURCE_BYTES:
                    self._cached_bytes -= _weight(self._documents.popitem(last=False)[1])
                self._cached_bytes += _weight(document)
            self._documents[file.id] = document
            return document

    def id_of(self, key: int) -> str:
        return f"{key ^ self._salt:016x}"

    def key_of(self, id: str) -> int:
        return int(id, 16) ^ self._salt

    def file_id(self, file: File) -> str:
        """What the ids of the file's local symbols begin with."""
        return self.id_of(symbol_key(file.path))

    @cached_property
    def files_by_id(self) -> dict[str, File]:
        return {self.file_id(file): file for file in self.index.files}

    @cached_property
    def findings(self) -> dict[File, list[Finding]]:
        return self.index.findings()

    @cached_property
    def findings_by_message(self) -> dict[str, list[tuple[File, Finding]]]:
        grouped = defaultdict(list)
        for file, findings in self.findings.items():
            for finding in findings:
                grouped[finding.message].append((file, finding))
        return grouped

    @cached_property
    def checks(self) -> list[Check]:
        return self.index.checks()

    @cached_property
    def checks_by_message(self) -> dict[str, list[Check]]:
        grouped = defaultdict(list)
        for check in self.checks:
            for message in check.messages:
                grouped[message].append(check)
        return grouped

    @cached_property
    def builtins(self) -> dict[int, Builtin]:
        return {builtin.symbol: builtin for builtin in self.index.builtins()}


def _weight(document: Document) -> int:
    return document.file.size + 1024
