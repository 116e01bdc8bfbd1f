"""A function or global in IR, and the C or C++ that it was compiled from."""

from collections.abc import Iterator
from itertools import islice

from app.queries.project import Project
from app.queries.related.rule import Join, ir_symbol
from app.queries.subject import Subject
from app.queries.symbols import SharedSymbol, Symbol, nearest_first, symbol_from, symbol_with_key
from indexer.languages.ir.directives import source_filename
from indexer.languages.mangling import Parts, likeness, split_readable
from indexer.languages.registry import C_FAMILY
from indexer.model import Kind, Linkage, Resolution, Role
from indexer.store.reader import Site

MAX_GUESSES = 3
"""A C name that is defined more often, such as `main`, needs a module that names its source."""
MAX_MODULES = 300

_KINDS = {Kind.FUNCTION: Kind.FUNCTION, Kind.METHOD: Kind.FUNCTION, Kind.GLOBAL: Kind.GLOBAL}
_KINDS |= {Kind.FIELD: Kind.GLOBAL}
_HEAD = 4096
"""The characters of a module in which its `source_filename` is sought."""


def _named(project: Project, name: str) -> list[Site]:
    roles = Role.DEFINITION, Role.DECLARATION
    return [site for role in roles for site in project.index.sites_named(name, role)]


def _sources(project: Project, site: Site) -> tuple[list[Symbol], Resolution]:
    """The symbols in C or C++ that a site in IR may have been compiled from."""
    index = project.index
    readable = index.readable_names([site.name]).get(site.name)
    parts = split_readable(readable) if readable else Parts("", site.name, None)
    sites = [
        each
        for each in _named(project, parts.name)
        if each.file.language in C_FAMILY
        and each.qualifier == parts.qualifier
        and _KINDS.get(each.kind) is site.kind
    ]
    named_source = source_filename(index.excerpt(site.file, 0, _HEAD)) if sites else None
    own = [s for s in sites if s.file.path.rpartition("/")[2] == named_source]
    if not readable and not own:
        if len(index.leading_exports([site.name], MAX_GUESSES + 1)) > MAX_GUESSES:
            return [], Resolution.NONE
        sites = [each for each in sites if each.has_c_linkage]
    keys = dict.fromkeys(each.symbol for each in nearest_first(own + sites, site.file))
    symbols = [each for key in islice(keys, MAX_MODULES) if (each := symbol_with_key(project, key))]
    if parts.parameters is not None:
        symbols = _best_overloads(symbols, parts)
    own_ids = {project.id_of(each.symbol) for each in own}
    symbols = [each for each in symbols if each.id in own_ids] or symbols
    if not readable and not own and sum(len(each.definitions) for each in symbols) > MAX_GUESSES:
        return [], Resolution.NONE
    is_sure = len(symbols) == 1 and bool(readable or own)
    return symbols, Resolution.INFERRED if is_sure else Resolution.CANDIDATES


def _best_overloads(symbols: list[Symbol], parts: Parts) -> list[Symbol]:
    """Keeps the overloads with the right arity whose parameters' types share the most words."""
    scores = {symbol: likeness(symbol.signature or "", parts) for symbol in symbols}
    fitting = {symbol: score for symbol, score in scores.items() if score is not None}
    return [symbol for symbol, score in fitting.items() if score == max(fitting.values())]


def source(subject: Subject) -> Iterator[Join]:
    symbol = ir_symbol(subject)
    if isinstance(symbol, SharedSymbol):
        sources, resolution = _sources(subject.project, symbol.sites[0])
        for each in sources:
            # A symbol such as `main` has a definition in every program.
            sites = each.sites if isinstance(each, SharedSymbol) else []
            best = nearest_first(
                (s for s in sites if s.role is sites[0].role), symbol.sites[0].file
            )
            position = next(at for at in each.positions(best[0].role) if at.file is best[0].file)
            yield Join("source", position, each, resolution)


def compiled_to(subject: Subject) -> Iterator[Join]:
    symbol, project = subject.symbol, subject.project
    if not symbol or symbol.language not in C_FAMILY or symbol.kind not in _KINDS:
        return
    qualifier = symbol.qualified_name.removesuffix(symbol.name)
    mangled = project.index.mangled_names(symbol.name).items()
    names = [name for name, readable in mangled if split_readable(readable).qualifier == qualifier]
    sites = [
        site
        for name in names + ([] if qualifier else [symbol.name])
        for site in _named(project, name)
        if site.linkage is not Linkage.LINKED
    ]
    sites = sorted(nearest_first(sites, symbol.home.file), key=lambda site: site.role)
    for site in sites[:MAX_MODULES]:
        sources, resolution = _sources(project, site)
        if any(each.id == symbol.id for each in sources):
            compiled = symbol_from(project, [site])
            yield Join("compiled_to", compiled.at(site), compiled, resolution)
