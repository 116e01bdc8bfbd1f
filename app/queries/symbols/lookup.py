"""Finding symbols by name."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import chain, islice, repeat, zip_longest

from pyroaring import BitMap

from app.queries.search.names import NamePattern
from app.queries.symbols.symbol import BuiltinSymbol, LocalSymbol, Symbol, language_of, symbol_from
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.paging import Window
from app.queries.workspace.project import Project
from app.values.places import Page
from app.values.symbols import SymbolFilter
from indexer.model.records import Kind, Linkage, Role
from indexer.store.site_pages import Site

LazySymbol = Callable[[], Symbol]
"""A symbol that is built only if it falls on the page."""

FileIds = Mapping[Project, BitMap]

MAX_NAMES = 2000
"""The most names that one query tries."""

_KIND_RANKS = {Kind.CLASS: 0, Kind.ENUM: 0, Kind.FUNCTION: 1, Kind.METHOD: 1, Kind.NAMESPACE: 1}
LOCAL_KINDS = frozenset(
    {Kind.PARAMETER, Kind.LOCAL, Kind.LABEL, Kind.METADATA, Kind.ATTRIBUTE_GROUP, Kind.SUMMARY}
)


def find_symbols(catalog: Catalog, typed: str, only: SymbolFilter, window: Window) -> Page[Symbol]:
    """Best first: shared symbols by how well their names fit, then locals of exactly that name."""
    projects = [catalog.project(only.project)] if only.project else list(catalog.projects.values())
    pattern = NamePattern(typed)
    local = (
        symbol
        for project in projects
        for name in pattern.names_in(project)[:MAX_NAMES]
        for symbol in _locals(project, name, pattern, only)
    )
    page = window.take(chain(shared_symbols(projects, typed, only), local))
    return page.map(lambda build: build())


def symbols_named(catalog: Catalog, name: str, count: int, within: str = "") -> list[Symbol]:
    """The best shared symbols of exactly this name, perhaps with a site in a file or a folder."""
    pattern, projects = NamePattern(name), catalog.projects.values()
    found = (_named(each, pattern.name, pattern, SymbolFilter(), within) for each in projects)
    return [build() for build in islice(chain.from_iterable(found), count)]


def shared_symbols(projects: list[Project], typed: str, only: SymbolFilter) -> Iterator[LazySymbol]:
    return chain.from_iterable(named for _, named in symbols_by_name(projects, typed, only))


def symbols_by_name(
    projects: list[Project], typed: str, only: SymbolFilter, files: FileIds | None = None
) -> Iterator[tuple[str, Iterator[LazySymbol]]]:
    """Yields each name that fits with its symbols, or with those that have a site in the files."""
    pattern = NamePattern(typed)
    names = [zip(repeat(project), _fitting_names(project, pattern)) for project in projects]
    for project, name in filter(None, chain.from_iterable(zip_longest(*names))):
        whole = pattern if pattern.is_wild or name == typed else pattern.completed(name)
        if name in pattern.mangled_in(project.index):
            whole = NamePattern(name)
        yield name, _named(project, name, whole, only, files=files[project] if files else None)


def _fitting_names(project: Project, pattern: NamePattern) -> Iterator[str]:
    exact = pattern.names_in(project)
    yield from exact[:MAX_NAMES]
    if not pattern.is_wild:
        qualifier = pattern.qualifier.removeprefix("::")
        members = (
            project.index.sites.members(qualifier, pattern.name, MAX_NAMES) if qualifier else []
        )
        yield from (name for name in members if name not in exact)
        completions = islice(project.vocabulary.completions(pattern.name), MAX_NAMES)
        known = {*exact, *members}
        yield from (name for name in completions if name not in known)


def _named(
    project: Project,
    name: str,
    pattern: NamePattern,
    only: SymbolFilter,
    within: str = "",
    files: BitMap | None = None,
) -> Iterator[LazySymbol]:
    is_anywhere = not within and files is None
    for builtin in project.builtins_by_name.get(name, ()) if is_anywhere else ():
        if pattern.fits(builtin.sigil, name) and only.admits(builtin.kind, builtin.language):
            yield partial(BuiltinSymbol, project, builtin)
    for sites in ranked_sites(project, name):
        best, paths = sites[0], (f"{project.path_of(each.file)}/" for each in sites)
        if within and not any(path.startswith(f"{within}/") for path in paths):
            continue
        if files is not None and not any(each.file.id in files for each in sites):
            continue
        if pattern.fits(best.qualifier, name) and only.admits(best.kind, language_of(best)):
            yield partial(symbol_from, project, sites)


def ranked_sites(project: Project, name: str) -> list[list[Site]]:
    """The sites of each symbol of a name: defined ones first, tests last, by kind, by uses."""
    symbols = _sites_by_symbol(project, name)
    uses = project.index.uses.counts([sites[0].symbol for sites in symbols]) if symbols[1:] else {}

    def rank(sites: list[Site]) -> tuple[object, ...]:
        best = sites[0]
        standing = best.role, project.paths.standing(best.file), _KIND_RANKS.get(best.kind, 2)
        return *standing, -uses.get(best.symbol, 0), best.file.path, best.line, best.column

    return sorted(symbols, key=rank)


def _sites_by_symbol(project: Project, name: str) -> list[list[Site]]:
    """If no module defines the name, the first one that declares it stands for all of them."""
    symbols: dict[int, list[Site]] = {}
    external_seen = False

    def place(site: Site) -> tuple[bool, str]:
        return site.file.id in project.paths.ignored_ids, site.file.path

    for role in (Role.DEFINITION, Role.DECLARATION):
        for site in sorted(project.index.sites.named(name, role), key=place):
            if site.linkage is Linkage.EXTERNAL:
                if role is Role.DECLARATION and external_seen:
                    continue
                external_seen = True
            symbols.setdefault(site.symbol, []).append(site)
    return list(symbols.values())


def _locals(
    project: Project, name: str, pattern: NamePattern, only: SymbolFilter
) -> Iterator[LazySymbol]:
    if pattern.qualifier or (only.kind and only.kind not in LOCAL_KINDS):
        return
    files = (
        project.index.file_by_id[id] for id in project.index.names.files_naming(name, defining=True)
    )
    for file in sorted(files, key=lambda file: file.path):
        if only.language not in (None, file.language):
            continue
        document = project.document(file)
        for number in document.stored_targets.named(name):
            target = document.targets[number]
            if (
                target.linkage is Linkage.LOCAL
                and pattern.fits(target.sigil, name)
                and only.admits(target.kind, file.language)
                and document.definition_lines[number]
            ):
                yield partial(LocalSymbol, project, document, number)
