"""Tells the analysis of a file which macros and fragments it can see."""

from collections.abc import Collection
from functools import lru_cache
from posixpath import basename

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
from indexer.languages.linking.table import Exports, Table
from indexer.model.paths import nearness

__all__ = ["Oracle", "affected_by", "is_fragment", "offers_of"]

_UNDEFINES = "#undef "
_INCLUDER_OF = "#includer "
"""It prefixes the last part of each path that a file includes."""


def offers_of(path: str, text: str) -> dict[str, bytes]:
    """A header offers its macros, and a fragment also its text and the names that it undefines."""
    found = scan(text)
    offers = {
        INCLUDE_NAMES.file(path): b"",
        INCLUDE_NAMES.includes(path): msgpack.encode(sorted(found.includes)),
    }
    offers |= {_INCLUDER_OF + basename(each): b"" for each in sorted(found.includes)}
    if is_fragment(path):
        fragment = Fragment(path, text if len(text) <= MAX_FRAGMENT_CHARACTERS else None)
        offers[FRAGMENT + path] = msgpack.encode(fragment)
        offers |= {_UNDEFINES + name: b"" for name in sorted(found.undefined)}
        # What a fragment defines under a condition depends on its includer.
        found.macros = {name: each for name, each in found.macros.items() if not each.depth}
    if is_fragment(path) or not is_source(path):
        offers |= {name: each.directive.encode() for name, each in found.macros.items()}
    return offers


def affected_by(table: Table, changed: Collection[str]) -> tuple[set[str], set[str]]:
    """Takes the names whose offers have changed, and tells whose answers may differ now.

    It gives the paths of the files that reach a changed include, and the questions for any other.
    """
    headers, questions = set(), set()
    for name in changed:
        if name.startswith((_UNDEFINES, MADE)) or not name.startswith("#"):
            questions.add(name.removeprefix(_UNDEFINES))
        elif name.startswith((INCLUDE_NAMES.includes_prefix, FRAGMENT)):
            headers.add(basename(name.partition(" ")[2]))
        elif not name.startswith(_INCLUDER_OF):
            headers.add(name.removeprefix(INCLUDE_NAMES.file_prefix))
    includers, waiting = set[str](), list(headers)
    while waiting:
        for path, _ in table.get(_INCLUDER_OF + waiting.pop(), ()):
            includers.add(path)
            if basename(path) not in headers:
                headers.add(basename(path))
                waiting.append(basename(path))
    return includers, questions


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
        if not (offers := self.table.get(question, ())):
            return b""
        if question.startswith(MADE):  # What a header makes is better known, so it comes first.
            return msgpack.encode(sorted(offers, key=lambda offer: is_source(offer[0])))
        return self._macro(path, question, offers)

    def _macro(self, path: str, name: str, offers: Exports) -> bytes:
        """Of the headers that the file includes, the nearest that leaves it defined wins."""
        reachable = self._reachable(path)
        seen = [offer for offer in offers if offer[0] in reachable]
        if fragments := {fragment for fragment, _ in self.table.get(_UNDEFINES + name, ())}:
            seen = [offer for offer in seen if fragments.isdisjoint(self._reachable(offer[0]))]
        return max(seen, key=lambda offer: nearness(path, offer[0]), default=("", b""))[1]
