"""Symbols: where each is defined and declared, and which files use it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

import numpy as np

from app.queries.symbols.generation import generated_by
from app.queries.workspace.document import Document, defines
from app.queries.workspace.positions import Position
from app.queries.workspace.project import Project
from app.values.places import SymbolId
from app.values.symbols import SITES_IN_SYMBOL, SymbolInfo, SymbolRef
from indexer.caching import cached
from indexer.model.paths import nearness
from indexer.model.records import Kind, Linkage, Resolution, Role
from indexer.registry import language_named, language_of_symbols
from indexer.store.parts import Builtin, File
from indexer.store.site_pages import Site
from indexer.store.uses import Mention, namesake_key

_SHOWN_WHOLE = (Kind.ATTRIBUTE_GROUP, Kind.METADATA)
TYPES = (Kind.CLASS, Kind.ENUM, Kind.TYPE)
CALLABLE = (Kind.FUNCTION, Kind.METHOD)
_ACCESSES = (Role.READ, Role.WRITE)
MAX_SIGNATURE = 400
MAX_LOCAL_LINE = 5000
"""An attribute group, with its target's features, takes a few thousand characters."""
MAX_DOC = 4000


@dataclass(frozen=True)
class Usage:
    """How often each file uses a symbol."""

    certain: Counter[File]
    possible: Counter[File]


@dataclass(eq=False)
class Symbol(ABC):
    project: Project
    id: str
    name: str
    qualified_name: str
    kind: Kind
    language: str

    @abstractmethod
    def positions(self, role: Role) -> list[Position]:
        """Its definitions or its declarations, best first."""

    @abstractmethod
    def count_uses(self, role: Role | None = None) -> Usage: ...

    @abstractmethod
    def targets_in(self, document: Document) -> dict[int, Resolution]:
        """The targets that mean it, or, with CANDIDATES, that might."""

    def role_of(self, stored: Role) -> Role:
        """A type is never read or written. A role is stored before its name is known to be one."""
        return Role.REFERENCE if self.kind in TYPES and stored in _ACCESSES else stored

    def stored_roles(self, role: Role) -> list[Role]:
        return [each for each in Role if self.role_of(each) is role]

    def document_of(self, file: File) -> Document:
        """The form of the file in which its uses can be seen."""
        return self.project.document(file)

    @property
    def signature(self) -> str | None:
        return None

    @property
    def doc(self) -> str | None:
        return None

    @cached
    def demangled(self) -> str | None:
        return None

    @cached
    def definitions(self) -> list[Position]:
        return self.positions(Role.DEFINITION)

    @cached
    def declarations(self) -> list[Position]:
        return self.positions(Role.DECLARATION)

    @property
    def home(self) -> Position:
        """Its best definition, or else its best declaration."""
        return (self.definitions or self.declarations)[0]

    @cached
    def usage(self) -> Usage:
        return self.count_uses()

    @property
    def unreferenced(self) -> bool:
        if self.unrecorded_uses or not self.project.knows_all_uses:
            return False
        return not (self.usage.certain or self.usage.possible)

    @property
    def unrecorded_uses(self) -> str | None:
        """The uses that no index has, in words, if the symbol can have any."""
        if self.kind not in CALLABLE:
            return None
        is_named_as_class = self.qualified_name.split("::")[-2:] == [self.name] * 2
        is_constructor = self.kind is Kind.METHOD and is_named_as_class
        return language_named(self.language).syntax.unrecorded_uses(self.name, is_constructor)

    def as_ref(self) -> SymbolRef:
        home = self.home.location if self.definitions or self.declarations else None
        return SymbolRef(SymbolId(self.id), self.name, self.qualified_name, self.kind, home)

    def as_info(self) -> SymbolInfo:
        return SymbolInfo(
            **vars(self.as_ref()),
            language=self.language,
            signature=self.signature,
            demangled=self.demangled,
            unreferenced=self.unreferenced,
            definitions=[each.location for each in self.definitions[:SITES_IN_SYMBOL]],
            declarations=[each.location for each in self.declarations[:SITES_IN_SYMBOL]],
            definition_count=len(self.definitions),
            declaration_count=len(self.declarations),
            reference_count=self.usage.certain.total(),
            possible_count=self.usage.possible.total(),
        )


class LocalSymbol(Symbol):
    """A symbol that only its own file knows, so that it is not in the symbol table."""

    def __init__(self, project: Project, document: Document, target: int) -> None:
        about = document.targets[target]
        id = f"{project.file_id(document.file)}-{document.local_id(target)}"
        names = about.name, about.sigil + about.name
        super().__init__(
            project, id, *names, about.kind, language_of_symbols(document.file.language)
        )
        self.document = document
        self.target = target

    @cached
    def _spans(self) -> np.ndarray:
        return np.flatnonzero(self.document.spans.target == self.target)

    def positions(self, role: Role) -> list[Position]:
        document, spans = self.document, self.document.spans
        starts = spans.start[self._spans[spans.role[self._spans] == role]].tolist()
        return [Position.of_offset(self.project, document, start) for start in starts]

    def count_uses(self, role: Role | None = None) -> Usage:
        spans = self.document.spans
        in_role = np.isin(spans.role, self.stored_roles(role)) if role else spans.is_use
        uses = int(in_role[self._spans].sum())
        return Usage(+Counter({self.document.file: uses}), Counter())

    def targets_in(self, document: Document) -> dict[int, Resolution]:
        return {self.target: Resolution.EXACT} if document.file is self.document.file else {}

    def document_of(self, file: File) -> Document:
        return self.document

    @property
    def signature(self) -> str | None:
        if embedded := self.document.embedded_symbols.get(self.target):
            return embedded.signature
        for place in self.definitions or self.declarations:
            limit = MAX_LOCAL_LINE if self.kind in _SHOWN_WHOLE else MAX_SIGNATURE
            return _one_line(self.document.line_text(place.line).lstrip()[: 2 * limit], limit)
        return None


class BuiltinSymbol(Symbol):
    """A keyword or a type that the language provides."""

    def __init__(self, project: Project, builtin: Builtin) -> None:
        names = builtin.name, builtin.sigil + builtin.name
        id = project.id_of(builtin.symbol)
        super().__init__(project, id, *names, builtin.kind, language_of_symbols(builtin.language))
        self.key = builtin.symbol

    def positions(self, role: Role) -> list[Position]:
        return []

    def count_uses(self, role: Role | None = None) -> Usage:
        mentions = self.project.index.uses.mentions(self.key, role)
        return Usage(Counter({mention.file: mention.certain for mention in mentions}), Counter())

    def targets_in(self, document: Document) -> dict[int, Resolution]:
        return dict.fromkeys(document.links.holding(self.key), Resolution.EXACT)


class SharedSymbol(Symbol):
    """A symbol that is in the symbol table."""

    def __init__(self, project: Project, sites: list[Site]) -> None:
        ignored = project.paths.ignored_ids
        self.sites = sorted(sites, key=lambda site: _site_order(site, site.file.id in ignored))
        best = self.sites[0]
        self.key = best.symbol
        names = best.name, best.qualifier + best.name
        super().__init__(project, project.id_of(self.key), *names, best.kind, language_of(best))

    @property
    def namesake(self) -> str:
        """What an open link has to be named to be a possible use."""
        return self.name

    def positions(self, role: Role) -> list[Position]:
        return self._at(site for site in self.sites if site.role is role)

    def at(self, site: Site) -> Position:
        return Position(self.project, site.file, site.line, site.column)

    def _at(self, sites: Iterable[Site]) -> list[Position]:
        return [self.at(site) for site in sites]

    @cached
    def demangled(self) -> str | None:
        return self.project.index.names.readable([self.name]).get(self.name)

    @cached
    def projects(self) -> list[Project]:
        """Its own, and those that use that and have no symbol of their own with its key."""
        users = (e for e in self.project.users if not defines(e.index.sites.of_symbol(self.key)))
        return [self.project, *users]

    def _mentions(self, key: int, role: Role | None) -> list[Mention]:
        return [each for project in self.projects for each in self._mentions_in(project, key, role)]

    def _mentions_in(self, project: Project, key: int, role: Role | None) -> Iterator[Mention]:
        """A file may come more than once."""
        for stored in self.stored_roles(role) if role else [None]:
            yield from project.index.uses.mentions(key, stored)

    def _open_links_mean(self) -> Resolution:
        """What an open link with its name amounts to."""
        linked = self.sites[0].linkage is Linkage.LINKED
        return Resolution.CANDIDATES if linked else Resolution.NONE

    def count_uses(self, role: Role | None = None) -> Usage:
        certain, possible = Counter[File](), Counter[File]()
        for mention in self._mentions(self.key, role):
            certain[mention.file] += mention.certain
            possible[mention.file] += mention.possible
        meaning = self._open_links_mean()
        if meaning is not Resolution.NONE:
            counts = possible if meaning is Resolution.CANDIDATES else certain
            for mention in self._mentions_in(self.project, namesake_key(self.namesake), role):
                counts[mention.file] += mention.possible
        return Usage(+certain, +possible)

    def targets_in(self, document: Document) -> dict[int, Resolution]:
        links, is_own = document.links, document.index is self.project.index
        meaning = self._open_links_mean() if is_own else Resolution.NONE
        own = ((number, links[number]) for number in links.holding(self.key))
        found = {number: link.resolution for number, link in own if not link.open}
        for number in (
            document.stored_targets.named(self.name) if meaning is not Resolution.NONE else ()
        ):
            link = links.get(number)
            if link and link.open and document.targets[number].sigil + self.name == self.namesake:
                found[number] = meaning
        return found

    @property
    def unreferenced(self) -> bool:
        if self.kind is Kind.RECORD or is_translation(self.sites[0]):  # Generated code may use it.
            return False
        return super().unreferenced and not self.project.index.uses.in_use([self.key])

    @property
    def signature(self) -> str | None:
        if self.kind is Kind.FILE:
            return None
        start, end = self.sites[0].heading
        end = min(end, start + 4 * MAX_SIGNATURE)
        return _one_line(self.project.index.texts.excerpt(self.sites[0].file, start, end))

    @property
    def doc(self) -> str | None:
        # A function is documented where it is declared. A class's other declarations say nothing.
        is_callable = self.kind in (Kind.FUNCTION, Kind.METHOD)
        sites = sorted(self.sites, key=lambda site: -site.role) if is_callable else self.sites[:1]
        site = next((site for site in sites if site.doc[1] > site.doc[0]), None)
        if site is None:
            return None
        start, end = site.doc
        return self.project.index.texts.excerpt(site.file, start, min(end, start + MAX_DOC))


class RecordSymbol(SharedSymbol):
    """A record, or a statement that makes some. The uses of all that it generates are its own."""

    @cached
    def generated(self) -> list[Site]:
        found = (each for site in self.sites for each in generated_by(self.project.index, site))
        return list({each.symbol: each for each in found if each.symbol != self.key}.values())

    @cached
    def used_keys(self) -> set[int]:
        """Those of the generated symbols that have a certain use."""
        keys = [site.symbol for site in self.generated]
        counts = self.project.index.uses.counts(keys) if keys else {}
        return {key for key, count in counts.items() if count}

    def count_uses(self, role: Role | None = None) -> Usage:
        usage = super().count_uses(role)
        for key in self.used_keys:
            mentions = self._mentions(key, role)
            usage.certain.update({each.file: each.certain for each in mentions if each.certain})
        return usage

    def targets_in(self, document: Document) -> dict[int, Resolution]:
        links = document.links
        held = ((number, links[number]) for key in self.used_keys for number in links.holding(key))
        return super().targets_in(document) | {
            number: link.resolution
            for number, link in held
            if not link.open and link.resolution is not Resolution.CANDIDATES
        }


class ExternalSymbol(SharedSymbol):
    """One module's definition or declaration of a name that a linker would join across modules."""

    @property
    def namesake(self) -> str:
        return self.qualified_name

    @property
    def is_import(self) -> bool:
        return self.sites[0].role is not Role.DEFINITION

    @cached
    def exports(self) -> list[Site]:
        return external_sites(self.project, self.name, Role.DEFINITION, self.sites[0].file)

    def positions(self, role: Role) -> list[Position]:
        if role is Role.DECLARATION:
            return self._at(external_sites(self.project, self.name, role, self.sites[0].file))
        return self._at(self.exports) if self.is_import else super().positions(role)

    def _open_links_mean(self) -> Resolution:
        return Resolution.CANDIDATES if self._has_rivals else Resolution.EXACT

    @cached
    def _has_rivals(self) -> bool:
        return (
            not self.is_import and len(self.project.index.sites.leading_exports([self.name], 2)) > 1
        )


def external_sites(project: Project, name: str, role: Role, origin: File) -> list[Site]:
    sites = project.index.sites.named(name, role)
    nearest = nearest_first((site for site in sites if site.linkage is Linkage.EXTERNAL), origin)
    ignored = project.paths.ignored_ids
    return sorted(nearest, key=lambda site: site.file is not origin and site.file.id in ignored)


def nearest_first(sites: Iterable[Site], origin: File) -> list[Site]:
    """Sorts by the number of folders shared with the origin, and then the shallowest first."""

    @cache
    def folders(folder: str) -> tuple[int, int]:
        return -nearness(origin.path, folder), folder.count("/")

    def distance(site: Site) -> tuple[bool, tuple[int, int], str, int]:
        path = site.file.path
        return site.file is not origin, folders(path[: path.rfind("/") + 1]), path, site.line

    return sorted(sites, key=distance)


def symbol_from(project: Project, sites: list[Site]) -> SharedSymbol:
    if sites[0].kind is Kind.RECORD:
        return RecordSymbol(project, sites)
    external = sites[0].linkage is Linkage.EXTERNAL
    return (ExternalSymbol if external else SharedSymbol)(project, sites)


def symbol_with_key(project: Project, key: int) -> Symbol | None:
    sites = project.index.sites.of_symbol(key)
    for used in () if defines(sites) else project.used:
        if theirs := used.index.sites.of_symbol(key):
            return symbol_from(used, theirs)
    if sites:
        return symbol_from(project, sites)
    builtin = project.builtins.get(key)
    return BuiltinSymbol(project, builtin) if builtin else None


def is_translation(site: Site) -> bool:
    """Tells whether the symbol is a record's name in another language."""
    is_named_after = site.is_generated and site.kind not in (Kind.RECORD, Kind.NAMESPACE)
    return is_named_after and bool(language_named(site.file.language).generates)


def language_of(site: Site) -> str:
    is_own = not site.is_generated or site.kind is Kind.RECORD
    return (not is_own and language_named(site.file.language).generates) or language_of_symbols(
        site.file.language
    )


def _site_order(site: Site, is_ignored: bool) -> tuple[Role, bool, int, str, int, int]:
    """A record comes before the text that is generated from it, but a namespace has no record."""
    rank = -1 if is_translation(site) else site.is_generated
    return site.role, is_ignored, rank, site.file.path, site.line, site.column


def _one_line(text: str, limit: int = MAX_SIGNATURE) -> str:
    line = " ".join(text.replace("\\\n", " ").split())
    return line if len(line) <= limit else line[:limit] + "…"
