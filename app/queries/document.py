"""One file's text and records, each decoded when it is first needed."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import TypeVar, cast
from zlib import adler32, crc32

import numpy as np
from numpy.typing import NDArray

from app.queries.lazy import lazy
from indexer.languages.detection import ANALYZED
from indexer.languages.plain import colour
from indexer.lines import Lines
from indexer.model import NOWHERE, Column, Kind, Linkage, Resolution, Role, Scope, Spans
from indexer.store.columns import Links, Targets
from indexer.store.reader import File, Index, Site

Mask = NDArray[np.bool_]
T = TypeVar("T")

FEW_LOCALS = 20


class Document:
    def __init__(self, index: Index, file: File) -> None:
        self.index = index
        self.file = file
        self.path = f"{index.project}/{file.path}"
        self._leading_sites: dict[int, list[Site]] = {}
        self._local_ids: dict[int, str] = {}
        self._ids_missed = 0
        self._derived: dict[object, object] = {}

    def derived(self, make: Callable[["Document"], T]) -> T:
        """What `make` gives for this document, kept for as long as the document is."""
        derived = self._derived
        if make not in derived:
            derived[make] = make(self)
        return cast(T, derived[make])

    def forget_derived(self) -> None:
        """Those refer back to it, so only the garbage collector could free it otherwise."""
        self._derived = {}

    @lazy
    def text(self) -> str:
        return self.index.text(self.file)

    @lazy
    def lines(self) -> Lines:
        return Lines(self.text)

    @lazy
    def spans(self) -> Spans:
        if self.file.language in ANALYZED:
            return self.index.spans(self.file)
        return colour(self.text, self.file.language)

    @lazy
    def targets(self) -> Targets:
        return self.index.targets(self.file)

    @lazy
    def links(self) -> Links:
        return self.index.links(self.file)

    @lazy
    def scopes(self) -> list[Scope]:
        return self.index.scopes(self.file)

    def line_text(self, line: int) -> str:
        start, end = self.lines.extent(line)
        return self.text[start:end]

    def span_at(self, offset: int) -> int | None:
        span = int(self.spans.end.searchsorted(np.int32(offset), side="right"))
        return span if span < len(self.spans) and self.spans.start[span] <= offset else None

    def spans_within(self, start: int, end: int) -> slice:
        """Those that overlap the range."""
        first = self.spans.end.searchsorted(np.int32(start), side="right")
        return slice(int(first), int(self.spans.start.searchsorted(np.int32(end))))

    def target_at(self, line: int, column: int) -> int | None:
        offset = self.lines.offset(line, column)
        span = None if offset is None else self.span_at(offset)
        if span is None or self.spans.target[span] == NOWHERE:
            return None
        return int(self.spans.target[span])

    def pointing_to(self, targets: Iterable[int]) -> Mask:
        """Which spans point to one of these targets."""
        numbers = list(targets)
        if len(numbers) == 1:
            return np.equal(self.spans.target, numbers[0])
        wanted = np.zeros(len(self.targets) + 1, dtype=np.bool_)  # NOWHERE wraps to the extra one
        wanted[numbers] = True
        return wanted.take(self.spans.target, mode="wrap")

    @lazy
    def definition_lines(self) -> Column:
        """For each target, the first line that defines it here, or 0."""
        spans = np.flatnonzero(self.spans.role == Role.DEFINITION)[::-1]
        lines = np.zeros(len(self.targets) + 1, dtype=np.int32)
        lines[self.spans.target[spans]] = self.lines.lines_of(self.spans.start[spans])
        return lines

    def load_sites(self, targets: Iterable[int]) -> None:
        """Fetches in one query what `leading_sites` would fetch target by target."""
        links = (self.links.get(target) for target in targets)
        keys = {link.symbols[0] for link in links if link and link.symbols}
        found: dict[int, list[Site]] = {key: [] for key in keys - self._leading_sites.keys()}
        if found:
            for site in self.index.leading_sites(found, 2):
                found[site.symbol].append(site)
            self._leading_sites.update(found)

    def leading_sites(self, target: int) -> list[Site]:
        """Two sites of the target's best symbol, definitions first: they tell one from several."""
        link = self.links.get(target)
        if not link or not link.symbols:
            return []
        if link.symbols[0] not in self._leading_sites:
            self.load_sites([target])
        return self._leading_sites[link.symbols[0]]

    def kind_of(self, target: int) -> Kind:
        about = self.targets[target]
        sites = self.leading_sites(target) if about.linkage is Linkage.LINKED else []
        return sites[0].kind if sites else about.kind

    def resolution_of(self, target: int) -> Resolution:
        if self.targets[target].linkage is Linkage.LOCAL:
            return Resolution.EXACT if self.definition_lines[target] else Resolution.NONE
        link = self.links.get(target)
        return link.resolution if link else Resolution.NONE

    @lazy
    def _scope_bounds(self) -> tuple[list[int], list[int]]:
        furthest_ends = accumulate((scope.end for scope in self.scopes), max)
        return [scope.start for scope in self.scopes], list(furthest_ends)

    def scope_at(self, offset: int) -> Scope | None:
        """The innermost function around the offset."""
        starts, furthest_ends = self._scope_bounds
        number = bisect_right(starts, offset) - 1
        while number >= 0 and furthest_ends[number] > offset:
            if self.scopes[number].end > offset:
                return self.scopes[number]
            number -= 1
        return None

    def scope_name(self, scope: Scope | None) -> str | None:
        if scope is None:
            return None
        linked = scope.target != NOWHERE and self.targets[scope.target].linkage is Linkage.LINKED
        sites = self.leading_sites(scope.target) if linked else []
        return sites[0].qualifier + sites[0].name if sites else scope.name

    def local_id(self, target: int) -> str:
        """From its scope, its name and its place among namesakes."""
        if target not in self._local_ids:
            # A page of results asks for a few, and the file's own page for most.
            self._ids_missed += 1
            few = self._ids_missed <= FEW_LOCALS
            namesakes = self.targets.named(self.targets[target].name) if few else None
            self._local_ids |= self._ids_of(namesakes or range(len(self.targets)))
        return self._local_ids[target]

    def local_with_id(self, id: str) -> int | None:
        ids = self._ids_of(range(len(self.targets)))
        return next((target for target, each in ids.items() if each == id), None)

    def _ids_of(self, targets: Iterable[int]) -> dict[int, str]:
        """For those that are LOCAL. With each target, all of its name must be given, in order."""
        scopes = [scope.name for scope in self.scopes] + [""]
        namesakes: Counter[bytes] = Counter()
        ids = {}
        for number in targets:
            if (target := self.targets[number]).linkage is Linkage.LOCAL:
                name = f"{scopes[target.scope]} {target.sigil}{target.name}".encode()
                namesakes[name] = place = namesakes.get(name, 0) + 1
                ids[number] = f"{crc32(name):08x}{adler32(name) & 0xFFFF:04x}{place}"
        return ids
