"""A function or global in IR, and the C or C++ that it was compiled from.

Overloads are told apart by their parameters. A name that is not mangled leads only to a function
with C linkage, or to one in the module's `source_filename`.
"""

from collections.abc import Iterator
from itertools import islice
from posixpath import basename

from app.queries.joins.rule import Join, ir_symbol
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import SharedSymbol, nearest_first, symbol_from
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.cpp.read.linkage import headers_included_as_c
from indexer.languages.ir.directives import source_filename
from indexer.languages.mangling import Parts, likeness, split_readable
from indexer.model.records import Kind, Linkage, Resolution, Role
from indexer.registry import C_FAMILY, CPP
from indexer.store.site_pages import Site

MAX_GUESSES = 3
"""A C name that is defined more often, such as `main`, needs a module that names its source."""
MAX_MODULES = 300

_KINDS = {Kind.FUNCTION: Kind.FUNCTION, Kind.METHOD: Kind.FUNCTION, Kind.GLOBAL: Kind.GLOBAL}
_KINDS |= {Kind.FIELD: Kind.GLOBAL}
_HEAD = 4096
"""The characters of a module in which its `source_filename` is sought."""


Origins = dict[SharedSymbol, list[Site]]
"""Each symbol, and those of its sites that may be meant."""


def _named(project: Project, name: str) -> list[Site]:
    roles = Role.DEFINITION, Role.DECLARATION
    return [site for role in roles for site in project.index.sites.named(name, role)]


def _sources(project: Project, site: Site) -> tuple[Origins, Resolution]:
    """The symbols in C or C++ that a site in IR may have been compiled from."""
    index = project.index
    readable = index.names.readable([site.name]).get(site.name)
    parts = split_readable(readable) if readable else Parts("", site.name, None)
    sites = [
        each
        for each in _named(project, parts.name)
        if each.file.language in C_FAMILY
        and (each.qualifier == parts.qualifier or (each.has_c_linkage and not readable))
        and _KINDS.get(each.kind) is site.kind
    ]
    named_source = source_filename(index.texts.excerpt(site.file, 0, _HEAD)) if sites else None
    own = [s for s in sites if basename(s.file.path) == named_source]
    is_guess = not readable and not own
    if is_guess and len(index.sites.leading_exports([site.name], MAX_GUESSES + 1)) > MAX_GUESSES:
        return {}, Resolution.NONE
    keys = dict.fromkeys(each.symbol for each in own + nearest_first(sites, site.file))
    symbols = [
        symbol_from(project, index.sites.of_symbol(key)) for key in islice(keys, MAX_MODULES)
    ]
    if parts.parameters is not None:
        symbols = _best_overloads(symbols, parts)
    own_keys = {each.symbol for each in own}
    symbols = [each for each in symbols if each.key in own_keys] or symbols
    homes = ((s, _home_sites(s) if readable else _unmangled_home_sites(s, own)) for s in symbols)
    origins = {symbol: found for symbol, found in homes if found}
    if is_guess and sum(len(each.definitions) for each in origins) > MAX_GUESSES:
        return {}, Resolution.NONE
    is_sure = len(origins) == 1 and not is_guess
    return origins, Resolution.INFERRED if is_sure else Resolution.CANDIDATES


def _home_sites(symbol: SharedSymbol) -> list[Site]:
    """Its definitions, or else its declarations."""
    return [site for site in symbol.sites if site.role is symbol.sites[0].role]


def _unmangled_home_sites(symbol: SharedSymbol, own: list[Site]) -> list[Site]:
    """The home sites that a compiler gives a plain name. `own` are known to have got one.

    A declaration with C linkage passes it on, unless it stands in a C file, which C++ never sees.
    """
    plain = [site for site in symbol.sites if site.has_c_linkage or site in own]
    homes = _home_sites(symbol)
    is_only_declared = homes[0].role is Role.DECLARATION
    if any(is_only_declared or site.file.language == CPP.name for site in plain):
        return homes
    headers = {basename(site.file.path) for site in symbol.sites if site.role is Role.DECLARATION}
    return [
        site
        for site in homes
        if site in plain or (headers and headers & _c_headers(symbol.project.document(site.file)))
    ]


@cached
def _c_headers(document: Document) -> set[str]:
    return headers_included_as_c(document.text)


def _best_overloads(symbols: list[SharedSymbol], parts: Parts) -> list[SharedSymbol]:
    """Keeps the overloads with the right arity whose parameters' types share the most words."""
    scores = {symbol: likeness(symbol.signature or "", parts) for symbol in symbols}
    fitting = {symbol: score for symbol, score in scores.items() if score is not None}
    return [symbol for symbol, score in fitting.items() if score == max(fitting.values())]


def source(subject: Subject) -> Iterator[Join]:
    symbol = ir_symbol(subject)
    if isinstance(symbol, SharedSymbol):
        origins, resolution = _sources(subject.project, symbol.sites[0])
        for origin, sites in origins.items():
            # A symbol such as `main` has a definition in every program.
            nearest = nearest_first(sites, symbol.sites[0].file)[0]
            yield Join("source", origin.at(nearest), origin, resolution)


def compiled_to(subject: Subject) -> Iterator[Join]:
    symbol, project = subject.symbol, subject.project
    if (
        not isinstance(symbol, SharedSymbol)
        or symbol.language not in C_FAMILY
        or symbol.kind not in _KINDS
    ):
        return
    qualifier = symbol.qualified_name.removesuffix(symbol.name)
    mangled = project.index.names.mangled(symbol.name).items()
    names = [name for name, readable in mangled if split_readable(readable).qualifier == qualifier]
    if not qualifier or any(site.has_c_linkage for site in symbol.sites):
        names.append(symbol.name)
    sites = [
        site
        for name in names
        for site in _named(project, name)
        if site.linkage is not Linkage.LINKED
    ]
    sites = sorted(nearest_first(sites, symbol.home.file), key=lambda site: site.role)
    for site in sites[:MAX_MODULES]:
        sources, resolution = _sources(project, site)
        if any(each.id == symbol.id for each in sources):
            compiled = symbol_from(project, [site])
            yield Join("compiled_to", compiled.at(site), compiled, resolution)
