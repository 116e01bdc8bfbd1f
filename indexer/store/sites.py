"""Where shared symbols are defined and declared.

There is no table of symbols, only their sites, so that all that is stored belongs to one file.
Every list of sites is in order of path, whichever batch has written them.
"""

from collections.abc import Callable, Collection, Iterator
from functools import lru_cache, partial
from itertools import islice

import numpy as np

from indexer.errors import DamagedIndexError
from indexer.model.records import Role
from indexer.store.buckets import Rows, name_key, name_keys
from indexer.store.parts import File, Part
from indexer.store.site_pages import PAGE_SITES, TRAIT_BITS, Site, SitePage, Trait, owner_in
from indexer.store.snapshot import Snapshot

KEPT_PAGES = 4096

_Entry = list[int]
"""A file's id, and a site's number with its traits."""


def _read_page(snapshot: Snapshot, file: int, page: int) -> SitePage:
    if not (blob := snapshot.blob(Part.SITES, file, page)):
        raise DamagedIndexError("a file has lost its sites")
    return SitePage(snapshot.files.by_id[file], page, blob)


class _Finder:
    """Turns the entries of a lookup into sites."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._files = snapshot, snapshot.files.by_id
        self.page: Callable[[int, int], SitePage] = lru_cache(KEPT_PAGES)(
            partial(_read_page, snapshot)
        )

    def site(self, file: int, number: int) -> Site:
        return self.page(file, number // PAGE_SITES).site(number % PAGE_SITES)

    def sites(self, entries: list[_Entry]) -> Iterator[Site]:
        if len(entries) > 1:
            entries.sort(key=lambda entry: (self._files[entry[0]].path, entry[1]))
        return (self.site(file, value >> TRAIT_BITS) for file, value in entries)

    def named(self, name: str, role: Role) -> list[Site]:
        rows = self._snapshot.lookup(Part.SITES_BY_NAME).find(name_key(name))
        wanted = Trait.DECLARATION if role is Role.DECLARATION else 0
        return list(self.sites(rows[_having(rows, Trait.DECLARATION, wanted)].tolist()))


def _having(rows: Rows, traits: Trait, wanted: int) -> np.ndarray:
    has: np.ndarray = rows[:, 1] & np.uint32(traits) == wanted
    return has


class Sites:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot, self._finder = snapshot, _Finder(snapshot)
        self.named: Callable[[str, Role], list[Site]] = lru_cache(16)(self._finder.named)
        """A list of namesakes asks for the same again and again. Callers change no list."""

    def of_symbol(self, symbol: int) -> list[Site]:
        rows = self._snapshot.lookup(Part.SITES_BY_SYMBOL).find(symbol << 1)
        return [site for site in self._finder.sites(rows.tolist()) if site.symbol == symbol]

    def pages_of(self, file: File) -> list[SitePage]:
        blobs = self._snapshot.blobs(Part.SITES, file.id)
        return [SitePage(file, page, blob) for page, blob in enumerate(blobs)]

    def in_file(self, file: File) -> list[Site]:
        return [site for page in self.pages_of(file) for site in page.sites()]

    def made_by(self, site: Site, limit: int) -> list[Site]:
        """Gives the sites that this one generates: each record, and then that record's names."""
        numbers = range(site.number + 1, site.number + 1 + min(site.makes, limit))
        return [self._finder.site(site.file.id, number) for number in numbers]

    def maker_of(self, site: Site) -> Site | None:
        return None if site.made_by is None else self._finder.site(site.file.id, site.made_by)

    def leading(self, symbols: Collection[int], count: int) -> list[Site]:
        """Gives up to `count` sites for each symbol, all definitions before all declarations."""
        lookup, ranks = self._snapshot.lookup(Part.SITES_BY_SYMBOL), self._snapshot.files.ranks
        found: list[Site] = []
        for symbol in symbols:
            if len(rows := lookup.find(symbol << 1)) > 1:
                rows = rows[np.lexsort((rows[:, 1], ranks[rows[:, 0]], rows[:, 1] & 1))]
            entries = map(np.ndarray.tolist, rows)
            sites = (self._finder.site(file, value >> TRAIT_BITS) for file, value in entries)
            found += islice((site for site in sites if site.symbol == symbol), count)
        return sorted(found, key=lambda site: site.role)

    def leading_exports(self, names: Collection[str], count: int) -> list[Site]:
        """Gives up to `count` EXTERNAL definitions for each name."""
        found: list[Site] = []
        lookup, ranks = self._snapshot.lookup(Part.SITES_BY_NAME), self._snapshot.files.ranks
        for name in names:
            rows = lookup.find(name_key(name))
            if len(rows):
                rows = rows[_having(rows, Trait.DECLARATION | Trait.EXTERNAL, Trait.EXTERNAL)]
                rows = rows[ranks[rows[:, 0]].argsort(kind="stable")[:count]]
                found += self._finder.sites(rows.tolist())
        return found

    def generated(self, names: Collection[str]) -> Iterator[Site]:
        """Yields the definitions of these names that do not spell them."""
        _, rows = self._snapshot.lookup(Part.SITES_BY_NAME).find_all(name_keys(names))
        is_wanted = _having(rows, Trait.DECLARATION | Trait.GENERATED, Trait.GENERATED)
        return self._finder.sites(rows[is_wanted].tolist())

    def _within(self, qualifier: str) -> Iterator[tuple[SitePage, int]]:
        """Yields each site whose qualifier ends so, as a page and a place in that."""
        rows = self._snapshot.lookup(Part.SITES_BY_OWNER).find(name_key(owner_in(qualifier)))
        for file, number in sorted(set(map(tuple, rows.tolist()))):
            page = self._finder.page(file, number)
            fitting = {e for e in set(page.qualifiers) if f"::{e}".endswith(f"::{qualifier}")}
            yield from ((page, at) for at, own in enumerate(page.qualifiers) if own in fitting)

    def within(self, qualifier: str) -> Iterator[Site]:
        return (page.site(at) for page, at in self._within(qualifier))

    def members(self, qualifier: str, prefix: str, limit: int) -> list[str]:
        """Gives the names with that prefix whose qualifiers end so, in order."""
        names = {page.names[at] for page, at in self._within(qualifier)}
        return sorted(name for name in names if name.startswith(prefix))[:limit]
