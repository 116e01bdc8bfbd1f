"""Finding symbols by name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from app.queries.catalog import Catalog
from app.queries.paging import Page, Window
from app.queries.project import Project
from app.queries.search.names import NamePattern
from app.queries.symbols import BuiltinSymbol, LocalSymbol, Symbol, symbol_from
from indexer.model import Kind, Reach, Role
from indexer.store.reader import Site

Found = Callable[[], Symbol]
"""A symbol that is built only if it falls on the page."""

LOCAL_KINDS = frozenset(
    {Kind.PARAMETER, Kind.LOCAL, Kind.LABEL, Kind.METADATA, Kind.ATTRIBUTE_GROUP, Kind.SUMMARY}
)


@dataclass(frozen=True)
class SymbolFilter:
    kind: Kind | None = None
    language: str | None = None
    project: str | None = None

    def admits(self, kind: Kind, language: str) -> bool:
        return self.kind in (None, kind) and self.language in (None, language)


def find_symbols(catalog: Catalog, name: str, only: SymbolFilter, window: Window) -> Page[Symbol]:
    """Best first: shared symbols, then locals. `total` counts only up to the next page."""
    projects = [catalog.project(only.project)] if only.project else list(catalog.projects.values())
    pattern = NamePattern(name)
    names = [(project, name) for project in projects for name in pattern.names_in(project)]
    found = (
        symbol
        for source in (_shared, _locals)
        for project, name in names
        for symbol in source(project, name, pattern, only)
    )
    page = window.take(found)
    return Page([build() for build in page.items], page.total, page.next)


def _shared(
    project: Project, name: str, pattern: NamePattern, only: SymbolFilter
) -> Iterator[Found]:
    for builtin in project.builtins.values():
        if (
            builtin.name == name
            and pattern.fits(builtin.sigil, name)
            and only.admits(builtin.kind, builtin.language)
        ):
            yield partial(BuiltinSymbol, project, builtin)
    symbols = [
        sites
        for sites in _sites_by_symbol(project, name)
        if pattern.fits(sites[0].qualifier, name)
        and only.admits(sites[0].kind, sites[0].file.language)
    ]
    uses = project.index.use_counts([sites[0].symbol for sites in symbols])

    def rank(sites: list[Site]) -> tuple[object, ...]:
        best = sites[0]
        return best.role, -uses[best.symbol], best.kind, best.file.path, best.line, best.column

    for sites in sorted(symbols, key=rank):
        yield partial(symbol_from, project, sites)


def _sites_by_symbol(project: Project, name: str) -> list[list[Site]]:
    """Of the modules that only declare the name, the first stands for all, if none defines it."""
    symbols: dict[int, list[Site]] = {}
    external_seen = False
    for role in (Role.DEFINITION, Role.DECLARATION):
        for site in sorted(project.index.sites_named(name, role), key=lambda s: s.file.path):
            if site.reach is Reach.EXTERNAL:
                if role is Role.DECLARATION and external_seen:
                    continue
                external_seen = True
            symbols.setdefault(site.symbol, []).append(site)
    return list(symbols.values())


def _locals(
    project: Project, name: str, pattern: NamePattern, only: SymbolFilter
) -> Iterator[Found]:
    if pattern.qualifier or (only.kind and only.kind not in LOCAL_KINDS):
        return
    files = (project.index.file_by_id[id] for id in project.index.files_naming(name, defining=True))
    for file in sorted(files, key=lambda file: file.path):
        if only.language not in (None, file.language):
            continue
        document = project.document(file)
        for number, target in enumerate(document.targets):
            if (
                target.name == name
                and target.reach is Reach.LOCAL
                and pattern.fits(target.sigil, name)
                and only.admits(target.kind, file.language)
                and document.definition_lines[number]
            ):
                yield partial(LocalSymbol, project, document, number)
