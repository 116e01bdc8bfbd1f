"""One file's text and records, each decoded when it is first needed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from app.queries.workspace.local_ids import LocalIds
from indexer.caching import cached
from indexer.languages.embedding import with_embedded
from indexer.languages.plain import colour
from indexer.languages.syntax import Embedded, EmbeddedSymbol, Syntax
from indexer.model.lines import Lines
from indexer.model.records import (
    NOWHERE,
    Analyzed,
    Column,
    Kind,
    Linkage,
    Repeat,
    Resolution,
    Role,
    Scope,
    Spans,
    Target,
)
from indexer.model.repeats import Repeats
from indexer.registry import language_named
from indexer.store.columns import Links, Targets
from indexer.store.parts import File, Step
from indexer.store.reader import Index
from indexer.store.site_pages import Site

Mask = NDArray[np.bool_]


class Document:
    def __init__(self, index: Index, file: File, used: Sequence[Index] = ()) -> None:
        """Its links may lead into the `used` indexes."""
        self.index, self.used = index, used
        self.file = file
        self.path = f"{index.project}/{file.path}"
        self.language = language_named(file.language)
        self.repeats = index.texts.repeats(file)
        self.embedded_symbols: dict[int, EmbeddedSymbol] = {}
        """The embedded symbol of each target that has one. Only `with_embedded` has any."""
        self._leading_sites: dict[int, list[Site]] = {}

    @cached
    def text(self) -> str:
        return self.index.texts.text(self.file)

    @cached
    def lines(self) -> Lines:
        return Lines(self.text)

    @property
    def is_analyzed(self) -> bool:
        """Otherwise Pygments colours it."""
        return bool(self.language.analyze) and not self._awaits(Step.ANALYSIS)

    @property
    def awaits_links(self) -> bool:
        return bool(self.language.analyze) and self._awaits(Step.LINKS)

    @property
    def awaits_verdict(self) -> bool:
        return self.language.is_verified and self._awaits(Step.FINDINGS)

    def _awaits(self, step: Step) -> bool:
        return step.stage in self.index.pending and not self.index.is_done(step, self.file)

    @cached
    def spans(self) -> Spans:
        """Its repeats have none."""
        if self.is_analyzed:
            stored = self.index.analyses.spans(self.file)
            if len(stored) or not self.language.holds:
                return stored
        return colour(self.text, self.file.language)

    @cached
    def stored_targets(self) -> Targets:
        return self.index.analyses.targets(self.file)

    @cached
    def targets(self) -> Sequence[Target]:
        return self.stored_targets

    @cached
    def links(self) -> Links:
        return self.index.analyses.links(self.file)

    @cached
    def scopes(self) -> list[Scope]:
        return self.index.analyses.scopes(self.file)

    @cached
    def analyzed(self) -> Analyzed:
        return Analyzed(self.text, self.spans, self.targets, self.scopes)

    @cached
    def syntax(self) -> Syntax:
        return self.language.syntax(self.analyzed)

    @cached
    def _embedding(self) -> "Document | None":
        embedded = self.syntax.embedded()
        return _WithEmbedded(self, embedded) if embedded else None

    @property
    def with_embedded(self) -> "Document":
        """The same file, with spans and targets for what its comments hold, such as CHECK lines.

        Those are worked out on demand, so search, which reads many files, does without them.
        """
        return self._embedding or self

    def view_for(self, offset: int) -> "Document":
        """The cheapest form of the file that knows all about the offset."""
        if (view := self.view_of_repeat(offset)) is not self:
            return view
        span = self.spans.at(offset)
        in_comment = span is not None and self.spans.role[span] == Role.COMMENT
        return self.with_embedded if in_comment else self

    def view_of_repeat(self, offset: int) -> "Document":
        """In a repeat, gives a form of the file that has records for that alone."""
        found = self.repeats.within(offset, offset + 1) if self.repeats else []
        return _Repeated(self, found[0]) if found else self

    def line_text(self, line: int) -> str:
        start, end = self.lines.extent(line)
        return self.text[start:end]

    def target_at(self, offset: int) -> int | None:
        span = self.spans.at(offset)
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

    @cached
    def definition_lines(self) -> Column:
        """For each target, the first line that defines it here, or 0."""
        spans = np.flatnonzero(self.spans.role == Role.DEFINITION)[::-1]
        lines = np.zeros(len(self.targets) + 1, dtype=np.int32)
        lines[self.spans.target[spans]] = self.lines.lines_of(self.spans.start[spans])
        return lines

    @cached
    def is_used(self) -> Mask:
        """For each target, whether the file has a use of it."""
        used = np.zeros(len(self.targets) + 1, dtype=np.bool_)
        used[self.spans.target[self.spans.is_use]] = True
        return used

    def load_sites(self, targets: Iterable[int]) -> None:
        """Fetches in one query what `leading_sites` would fetch target by target."""
        links = (self.links.get(target) for target in targets)
        keys = {link.symbols[0] for link in links if link and link.symbols}
        found: dict[int, list[Site]] = {key: [] for key in keys - self._leading_sites.keys()}
        if found:
            for index in (self.index, *self.used):
                wanted = [key for key, own in found.items() if not defines(own)]
                sites = index.sites.leading(wanted, 2)
                found |= {site.symbol: [] for site in sites}
                for site in sites:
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
        if sites:
            return sites[0].kind
        return Kind.UNKNOWN if about.kind is Kind.IMPLICIT else about.kind

    def is_void(self, target: int) -> bool:
        """Tells whether it has turned out to be no use at all, like the `+` of two numbers."""
        if self.targets[target].kind is not Kind.IMPLICIT:
            return False
        link = self.links.get(target)
        return not (link and link.symbols)

    def resolution_of(self, target: int) -> Resolution:
        if self.targets[target].linkage is Linkage.LOCAL:
            return Resolution.EXACT if self.definition_lines[target] else Resolution.NONE
        link = self.links.get(target)
        return link.resolution if link else Resolution.NONE

    @cached
    def _scope_bounds(self) -> tuple[list[int], list[int]]:
        furthest_ends = accumulate((scope.end for scope in self.scopes), max)
        return [scope.start for scope in self.scopes], list(furthest_ends)

    def scope_at(self, offset: int) -> Scope | None:
        """The innermost function around the offset, or in a repeat, around its original."""
        starts, furthest_ends = self._scope_bounds
        offset = self.repeats.original_of(offset)
        number = bisect_right(starts, offset) - 1
        while number >= 0 and furthest_ends[number] > offset:
            if self.scopes[number].end > offset:
                return self.scopes[number]
            number -= 1
        return None

    def scope_numbered(self, number: int) -> Scope:
        """Takes the number that a local target has for its scope."""
        return self.scopes[number]

    def scopes_within(self, start: int, end: int) -> list[Scope]:
        """Gives those that reach into the range, in repeats too."""
        starts, furthest_ends = self._scope_bounds
        return [
            Scope(each.start + shift, each.end + shift, each.name, each.target)
            for first, last, shift in self.repeats.pieces(start, end)
            for each in self.scopes[bisect_right(furthest_ends, first) : bisect_left(starts, last)]
            if each.end > first
        ]

    def section_title(self, offset: int) -> str | None:
        """In a log, it is the pass that printed what is at the offset."""
        section = self.syntax.section_at(offset) if self.language.syntax.HAS_SECTIONS else None
        return section.title if section else None

    def scope_name(self, scope: Scope | None) -> str | None:
        if scope is None:
            return None
        linked = scope.target != NOWHERE and self.targets[scope.target].linkage is Linkage.LINKED
        sites = self.leading_sites(scope.target) if linked else []
        return sites[0].qualifier + sites[0].name if sites else scope.name

    @cached
    def _local_ids(self) -> LocalIds:
        return LocalIds(self.stored_targets, self.scopes)

    def local_id(self, target: int) -> str:
        embedded = self.embedded_symbols.get(target)
        return embedded.id if embedded else self._local_ids.of(target)

    def local_with_id(self, id: str) -> tuple["Document", int] | None:
        """Gives the form of the file that has the local symbol, and the symbol's target."""
        if (target := self._local_ids.target_with(id)) is not None:
            return self, target
        whole = self.with_embedded
        return next(
            ((whole, n) for n, each in whole.embedded_symbols.items() if each.id == id), None
        )


class _WithEmbedded(Document):
    """It shares the host's parts, and does not refer to the host itself."""

    def __init__(self, host: Document, embedded: Embedded) -> None:
        super().__init__(host.index, host.file, host.used)
        self.text, self.lines, self.scopes = host.text, host.lines, host.scopes
        self.stored_targets, self.syntax, self._embedding = host.stored_targets, host.syntax, None
        self.spans = with_embedded(host.spans, embedded.spans)
        self.targets = [*host.targets, *(symbol.target for symbol in embedded.symbols)]
        self.embedded_symbols = dict(enumerate(embedded.symbols, len(host.targets)))


class _Repeated(Document):
    """The records of a repeat's original, moved to the repeat. Its symbols are the original's."""

    def __init__(self, host: Document, repeat: Repeat) -> None:
        super().__init__(host.index, host.file, host.used)
        start, end, original = repeat
        self.text, self.lines, self.links = host.text, host.lines, host.links
        self.stored_targets, self._local_ids = host.stored_targets, host._local_ids
        self.repeats, self._embedding = Repeats(), None
        self.spans = host.spans.part(original, original + end - start, start - original)
        self.scopes = host.scopes_within(start, end)
        self.syntax = host.syntax.for_records(self.analyzed)
        self._all_scopes, self._shift = host.scopes, start - original

    def scope_numbered(self, number: int) -> Scope:
        own = self._all_scopes[number]
        return Scope(own.start + self._shift, own.end + self._shift, own.name, own.target)


def defines(sites: Iterable[Site]) -> bool:
    """A symbol is a project's own if that defines it. Otherwise it may be a used project's."""
    return any(site.role is Role.DEFINITION for site in sites)


def version_of(file: File) -> str:
    """It changes with the file's content, and so with the meaning of a position in it."""
    return file.digest[:6].hex()
