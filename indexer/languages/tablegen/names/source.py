"""What the rules may ask about the file whose records they name."""

from collections.abc import Callable, Iterator
from posixpath import dirname
from typing import Any, TypeVar, cast

from msgspec import msgpack

from indexer.caching import cached
from indexer.languages.cpp.records import Declaration
from indexer.languages.tablegen.evaluate.evaluation import Evaluator
from indexer.languages.tablegen.evaluate.values import Record, cost_of
from indexer.languages.tablegen.tree import DERIVED, SETS
from indexer.model.records import Kind

SUBTARGET_MACRO = "GET_SUBTARGETINFO_MACRO"
GENERIC = "TargetOpcode"

_T = TypeVar("_T")
_decode = msgpack.Decoder(list[Declaration]).decode


def is_landmark(name: str) -> bool:
    """These names in C++ tell in which scope generated text is included."""
    return name.endswith(("_INVALID", "AsmParser", SUBTARGET_MACRO)) and name.isidentifier()


class Source:
    def __init__(self, reader: Evaluator, records: list[Record]) -> None:
        self.reader, self.catalog, self.records = reader, reader.catalog, records
        self.path = self.catalog.path
        self._known: dict[object, Any] = {}

    def once(self, question: "Callable[[Source], _T]") -> _T:
        """Keeps what a rule works out from the whole file."""
        if question not in self._known:
            self._known[question] = question(self)
        return cast("_T", self._known[question])

    def field(self, record: Record, field: str) -> object:
        """A rule goes through what it reads, so a long value costs steps each time."""
        value = self.reader.field(record, field)
        if steps := cost_of([value, *value] if isinstance(value, list) else [value]):
            self.reader.spend(steps)
        return value

    def text(self, record: Record, field: str) -> str:
        """It is empty if the field is missing, unset or unknown."""
        value = self.field(record, field)
        return value if isinstance(value, str) else ""

    def holds(self, record: Record, field: str) -> bool:
        value = self.field(record, field)
        return isinstance(value, int) and value != 0

    def texts(self, record: Record, field: str) -> list[str]:
        value = self.field(record, field)
        return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []

    def members(self, record: Record, field: str) -> list[Record]:
        value = self.field(record, field)
        values = value if isinstance(value, list) else [value]
        return [each for each in values if isinstance(each, Record)]

    def derived(self, base: str) -> list[Record]:
        return [record for record in self.records if self.reader.derives(record, base)]

    def root(self, base: str) -> Record | None:
        """Returns the record of that class for which this file is read."""
        records = (self.reader.named(name) for _, name in self.catalog.roots(base))
        return next((each for each in records if isinstance(each, Record)), None)

    @cached
    def targets(self) -> list[tuple[str, str]]:
        """The path and name of each `Target` that this file is read for."""
        return self.catalog.roots("Target")

    @cached
    def instruction_namespaces(self) -> list[str]:
        """Those of all the targets in the tree."""
        found = self.catalog.exported(DERIVED + "Target")
        targets = ((path, name) for path, names in found for name in msgpack.decode(names))
        return list(dict.fromkeys(self.namespace_of(*target) for target in targets))

    def namespace_of(self, path: str, target: str) -> str:
        """A target's instructions have its own name for a namespace, or else their folder's."""
        names = self._namespaces.get(dirname(path), [])
        return target if target in names else max(names, key=names.count, default=target)

    @cached
    def _namespaces(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path, names in self.catalog.exported(SETS + "Namespace"):
            found.setdefault(dirname(path), []).extend(set(msgpack.decode(names)) - {GENERIC})
        return {folder: sorted(names) for folder, names in found.items()}

    def has_in_folder(self, base: str) -> bool:
        """Tells whether a file in this folder has a plain `def` of the class."""
        found = self.catalog.exported(DERIVED + base)
        return any(dirname(path) == dirname(self.path) for path, _ in found)

    def landmarks(self, name: str, folder: str, kind: Kind) -> Iterator[tuple[str, Declaration]]:
        """Yields its declarations in the folder, and then those further down."""
        assert is_landmark(name)
        found = self.catalog.exported(name)
        for path, export in sorted(found, key=lambda each: each[0].count("/")):
            if not folder or path.startswith(folder + "/"):
                yield from ((path, each) for each in _decode(export) if each.kind is kind)
