"""A function or global in IR, and the C or C++ that it was compiled from."""

import re
from collections.abc import Iterator
from itertools import islice

from app.queries.project import Project
from app.queries.related.subject import Related, Subject
from app.queries.symbols import SharedSymbol, Symbol, nearest_first, symbol_from, symbol_with_key
from indexer.languages.detection import C_FAMILY
from indexer.languages.mangling import Parts, split_parameters, split_readable
from indexer.model import Kind, Linkage, Resolution, Role
from indexer.store.reader import Site

MAX_GUESSES = 3
"""A C name that is defined more often, such as `main`, needs a module that names its source."""
MAX_MODULES = 300

_KINDS = {Kind.FUNCTION: Kind.FUNCTION, Kind.METHOD: Kind.FUNCTION, Kind.GLOBAL: Kind.GLOBAL}
_KINDS |= {Kind.FIELD: Kind.GLOBAL}
_SOURCE_FILENAME = re.compile(r'^source_filename = "(?:.*[/\\](?:5C)?)?(.*)"', re.MULTILINE)
_TYPE_PIECE = re.compile(r"\w+\b(?!::)|[*&]")
_C_BLOCK = re.compile(r'extern "C"\s*\{|EXTERN_C_BEGIN')
_HEAD = 4096


def _named(project: Project, name: str) -> list[Site]:
    roles = Role.DEFINITION, Role.DECLARATION
    return [site for role in roles for site in project.index.sites_named(name, role)]


def _sources(project: Project, site: Site) -> tuple[list[Symbol], Resolution]:
    """For a site in IR."""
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
    named_source = _SOURCE_FILENAME.search(index.excerpt(site.file, 0, _HEAD)) if sites else None
    own = [s for s in sites if named_source and s.file.path.rpartition("/")[2] == named_source[1]]
    if not readable and not own:
        if len(index.leading_exports([site.name], MAX_GUESSES + 1)) > MAX_GUESSES:
            return [], Resolution.NONE
        sites = [each for each in sites if _has_c_linkage(project, each)]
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


def _has_c_linkage(project: Project, site: Site) -> bool:
    if site.file.language != "cpp":
        return True
    document = project.document(site.file)
    above = document.text[: document.lines.extent(site.line)[1]]
    return 'extern "C"' in document.line_text(site.line) or bool(_C_BLOCK.search(above))


def _best_overloads(symbols: list[Symbol], parts: Parts) -> list[Symbol]:
    """Those with as many parameters, whose types share the most words."""
    wanted = parts.parameters or []

    def fit(symbol: Symbol) -> tuple[bool, int]:
        signature = symbol.signature or ""
        given = split_parameters(signature)
        agreement = int(("const" in signature.rpartition(")")[2]) == parts.is_const)
        for ours, theirs in zip(wanted, given, strict=False):
            a, b = (set(_TYPE_PIECE.findall(each)) for each in (ours, theirs))
            agreement += 3 * len(a & b) - 2 * len(a ^ b)
        return len(given) == len(wanted) or "..." in signature, agreement

    fits = [fit(symbol) for symbol in symbols]
    return [
        symbol for symbol, each in zip(symbols, fits, strict=True) if each[0] and each == max(fits)
    ]


def source(subject: Subject) -> Iterator[Related]:
    symbol = subject.ir_symbol
    if isinstance(symbol, SharedSymbol):
        sources, resolution = _sources(subject.project, symbol.sites[0])
        for each in sources:
            # A symbol such as `main` has a definition in every program.
            sites = each.sites if isinstance(each, SharedSymbol) else []
            best = nearest_first(
                (s for s in sites if s.role is sites[0].role), symbol.sites[0].file
            )
            location = next(at for at in each.locations(best[0].role) if at.file is best[0].file)
            yield Related("source", location, each, resolution)


def compiled_to(subject: Subject) -> Iterator[Related]:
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
            yield Related("compiled_to", compiled.at(site), compiled, resolution)
