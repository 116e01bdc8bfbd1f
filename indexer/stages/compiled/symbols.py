"""Finding the symbol that the build-free stage made for a declaration of the compiler's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from indexer.languages.cpp.compiled.answers import Declaration
from indexer.languages.linking.links import OUTSIDE_TREE
from indexer.model.records import NOWHERE, Kind, Link, Linkage, Resolution, Role, symbol_key
from indexer.store.reader import Index

LOCAL_KINDS = {Kind.PARAMETER, Kind.LOCAL, Kind.LABEL}


@dataclass(frozen=True)
class Local:
    file: int
    target: int


Symbol = Link | Local


class Symbols:
    def __init__(self, index: Index, used: Sequence[Index]) -> None:
        self._index, self._used = index, used
        self._sites: dict[int, dict[tuple[int, str], Symbol]] = {}
        self._generated: dict[int, bool] = {}
        self._borrowed: dict[int, bool] = {}
        self.added: defaultdict[int, dict[Link, Declaration]] = defaultdict(dict)
        """The symbols that only the compiler saw, by the file of their first position."""

    def of(self, declaration: Declaration) -> Symbol | None:
        """The symbol that is declared at one of the declaration's positions.

        If the index has none there, one is added, except for a local or a file, which gives None.
        """
        if not declaration.positions:
            return OUTSIDE_TREE
        for file, start in declaration.positions:
            # An `#include` may call a file by a symbolic link's name, so match by position.
            name = "" if declaration.kind is Kind.FILE else declaration.name
            if symbol := self._sites_in(file).get((start, name)):
                return symbol
        is_shared = declaration.kind is not Kind.FILE and declaration.kind not in LOCAL_KINDS
        return self._add(declaration) if is_shared else None

    def is_generated(self, link: Link | None) -> bool:
        """Tells whether the link is sure of a name that a TableGen record makes."""
        if not link or len(link.symbols) != 1 or link.resolution is Resolution.CANDIDATES:
            return False
        if (key := link.symbols[0]) not in self._generated:
            self._generated[key] = any(
                site.is_generated for site in self._index.sites.of_symbol(key)
            )
        return self._generated[key]

    def is_borrowed(self, link: Link | None) -> bool:
        """Tells whether the link leads into a project that this one uses."""
        if not link or not link.symbols:
            return False
        if (key := link.symbols[0]) not in self._borrowed:
            self._borrowed[key] = any(each.sites.of_symbol(key) for each in self._used)
        return self._borrowed[key]

    def _add(self, declaration: Declaration) -> Link:
        file, start = declaration.positions[0]
        path = self._index.file_by_id[file].path
        key = symbol_key("compiled", path, str(start), declaration.qualifier, declaration.name)
        link = Link(Resolution.EXACT, (key,))
        self.added[file].setdefault(link, declaration)
        return link

    def _sites_in(self, id: int) -> dict[tuple[int, str], Symbol]:
        """The symbols that a file declares or defines, by the start of the name and the name."""
        if id not in self._sites:
            file = self._index.file_by_id[id]
            spans, targets = (
                self._index.analyses.spans(file),
                self._index.analyses.targets(file).as_list(),
            )
            links = self._index.analyses.links(file).as_dict()
            at = np.flatnonzero((spans.role <= Role.DECLARATION) & (spans.target != NOWHERE))
            sites = self._sites[id] = {}
            for start, n in zip(spans.start[at].tolist(), spans.target[at].tolist(), strict=True):
                target = targets[n]
                if target.linkage is Linkage.LOCAL:
                    sites[start, target.name] = Local(id, n)
                elif n in links:
                    sites[start, "" if target.kind is Kind.FILE else target.name] = links[n]
        return self._sites[id]
