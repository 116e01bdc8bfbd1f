"""The ids of a file's local symbols, which survive edits elsewhere in the file."""

from collections import Counter
from collections.abc import Iterable
from zlib import adler32, crc32

from indexer.model.records import NOWHERE, Linkage, Scope
from indexer.store.columns import Targets

FEW = 20
"""A page of results asks for a few ids, and a file's page for most. Past this, all are made."""
MANY = 200_000
"""In a file with more targets, a page shows too few of them to make all."""


class LocalIds:
    """An id comes from the symbol's scope, its name and its place among namesakes."""

    def __init__(self, targets: Targets, scopes: list[Scope]) -> None:
        self._targets = targets
        self._scopes = scopes
        self._scope_names = [scope.name for scope in scopes] + [""]
        self._known: dict[int, str] = {}
        self._misses = 0

    def of(self, target: int) -> str:
        if target not in self._known:
            self._misses += 1
            name = self._targets[target].name
            if len(self._targets) > MANY:
                self._known |= self._ids(self._in_same_function(target))
            else:
                namesakes = self._targets.named(name) if self._misses <= FEW else None
                self._known |= self._ids(namesakes or range(len(self._targets)))
        return self._known[target]

    def _in_same_function(self, target: int) -> list[int]:
        """A log has many scopes of one name. Outside them all, it gives the namesakes."""
        own = self._targets[target]
        if own.scope == NOWHERE:
            return self._targets.named(own.name)
        name = self._scopes[own.scope].name
        return self._targets.in_scopes(
            [n for n, each in enumerate(self._scopes) if each.name == name]
        )

    def target_with(self, id: str) -> int | None:
        ids = self._ids(range(len(self._targets)))
        return next((target for target, each in ids.items() if each == id), None)

    def _ids(self, targets: Iterable[int]) -> dict[int, str]:
        """The targets must be in order, and must include all the namesakes of each."""
        scopes = self._scope_names
        namesakes: Counter[bytes] = Counter()
        ids = {}
        for number in targets:
            if (target := self._targets[number]).linkage is Linkage.LOCAL:
                name = f"{scopes[target.scope]} {target.sigil}{target.name}".encode()
                namesakes[name] = place = namesakes.get(name, 0) + 1
                ids[number] = f"{crc32(name):08x}{adler32(name) & 0xFFFF:04x}{place}"
        return ids
