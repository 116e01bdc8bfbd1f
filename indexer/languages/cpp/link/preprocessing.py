"""Tells the analysis of a file which macros and fragments it can see."""

from functools import lru_cache

from msgspec import msgpack

from indexer.languages.cpp.link.files import INCLUDE_NAMES, is_source
from indexer.languages.cpp.macros.questions import (
    FRAGMENT,
    MADE,
    MAX_FRAGMENT_CHARACTERS,
    Fragment,
    is_fragment,
)
from indexer.languages.cpp.macros.scan import scan
from indexer.languages.linking.includes import IncludeGraph
from indexer.languages.linking.table import Table
from indexer.model.paths import nearness

__all__ = ["MADE", "Oracle", "is_fragment", "offers_of"]

_UNDEFINES = "#undef "


def offers_of(path: str, text: str) -> dict[str, bytes]:
    """A header offers its macros, and a fragment also its text and the names that it undefines."""
    found = scan(text)
    offers = {
        INCLUDE_NAMES.file(path): b"",
        INCLUDE_NAMES.includes(path): msgpack.encode(sorted(found.includes)),
    }
    if is_fragment(path):
        fragment = Fragment(path, text if len(text) <= MAX_FRAGMENT_CHARACTERS else None)
        offers[FRAGMENT + path] = msgpack.encode(fragment)
        offers |= {_UNDEFINES + name: b"" for name in found.undefined}
        # What a fragment defines under a condition depends on its includer.
        found.macros = {name: each for name, each in found.macros.items() if not each.depth}
    if is_fragment(path) or not is_source(path):
        offers |= {name: each.directive.encode() for name, each in found.macros.items()}
    return offers


class Oracle:
    def __init__(self, table: Table) -> None:
        self.table = table
        self._graph = IncludeGraph(table, INCLUDE_NAMES)
        self._reachable = lru_cache(maxsize=64)(lambda path: self._graph.closure({path}) - {path})

    def answer(self, path: str, question: str) -> bytes:
        if question.startswith(FRAGMENT):
            includer, _, written = question.removeprefix(FRAGMENT).rpartition("\n")
            paths = self._graph.resolve(includer, written)
            return self.table.get(FRAGMENT + paths[0], [("", b"")])[0][1] if paths else b""
        if not (offers := self.table.get(question)):
            return b""
        if question.startswith(MADE):  # What a header makes is better known, so it comes first.
            return msgpack.encode(sorted(offers, key=lambda offer: is_source(offer[0])))
        return self._macro(path, question, offers)

    def _macro(self, path: str, name: str, offers: list[tuple[str, bytes]]) -> bytes:
        """Of the headers that the file includes, the nearest that leaves it defined wins."""
        reachable = self._reachable(path)
        seen = [offer for offer in offers if offer[0] in reachable]
        if fragments := {fragment for fragment, _ in self.table.get(_UNDEFINES + name, ())}:
            seen = [offer for offer in seen if fragments.isdisjoint(self._reachable(offer[0]))]
        return max(seen, key=lambda offer: nearness(path, offer[0]), default=("", b""))[1]
