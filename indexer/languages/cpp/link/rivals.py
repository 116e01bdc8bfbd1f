"""Tells apart the definitions that several files give to one name.

A tree holds many programs, and each may define its own `llvm::StringRef`. One symbol is the common
one: it has the plain key, and files that only declare the name mean it. Any other definition is a
*rival*, and belongs to its file as if it were static.

The common definitions of a function are those that include a header which declares it. Failing
that, and for a class first of all, it is the one in the most public header. A definition that is
the only one is no rival. Where none is surely the common one, `sight` offers the rivals.
"""

from collections.abc import Iterable
from heapq import nsmallest
from posixpath import basename, dirname

from indexer.languages.cpp.link.catalog import SiteGroup
from indexer.languages.cpp.link.entities import SCOPE_KINDS, TYPE_KINDS, Scope, Site
from indexer.languages.cpp.link.files import is_fragment, is_generated, is_source
from indexer.languages.cpp.link.program import Program
from indexer.languages.cpp.records import Declaration, Frame, Trait, definition_name
from indexer.model.paths import nearness
from indexer.model.records import Kind

_MAX_FOLLOWED = 16
"""The most definitions whose includes are followed, since each user of the name depends on them."""

_REPEATABLE = (Kind.TYPE, Kind.GLOBAL, Kind.ENUMERATOR)
_NO_RIVALS: frozenset[str] = frozenset()


def family_of(declaration: Declaration) -> Kind | str:
    """Returns what redeclarations of one symbol have in common, beside their scope and name."""
    return declaration.kind if declaration.kind in TYPE_KINDS else declaration.signature


def rivals_of(program: Program, owner: Scope, name: str, family: Kind | str) -> frozenset[str]:
    """Returns the files that define this member of a namespace for themselves."""
    group = program.catalog.sites(name).get(owner.name)
    if group is None:
        return _NO_RIVALS
    if group.rivals is None:
        with program.memo.tracing() as names:
            group.rivals = _find_rivals(program, owner.name, name, group)
        group.names_behind_rivals = tuple(names)
    if group.names_behind_rivals:
        program.memo.names_read.update(group.names_behind_rivals)
    return group.rivals.get((owner.prefix, family), _NO_RIVALS) if group.rivals else _NO_RIVALS


def has_own_scope(program: Program, path: str, owner: Scope, name: str) -> bool:
    """Tells whether the file has a rival class or enum of that name."""
    if path in rivals_of(program, owner, name, Kind.CLASS):
        return True
    return path in rivals_of(program, owner, name, Kind.ENUM)


def _find_rivals(
    program: Program, owner_name: str, name: str, group: SiteGroup
) -> dict[tuple[str, Kind | str], frozenset[str]]:
    """Scopes are compared as they are spelled, because lookup itself needs the answer."""
    symbols: dict[tuple[str, Kind | str], list[Site]] = {}
    for path, declaration in group.sites if len(group.sites) > 1 else ():
        if _may_be_shared(path, declaration):
            frames = declaration.context.split(Frame.SEPARATOR)[1:]
            prefix = "".join([f"{frame[1:]}::" for frame in frames])
            symbols.setdefault((prefix, family_of(declaration)), []).append((path, declaration))
    found = {each: _rivals_among(program, owner_name, name, symbols[each]) for each in symbols}
    return {symbol: paths for symbol, paths in found.items() if paths}


def _may_be_shared(path: str, declaration: Declaration) -> bool:
    if declaration.kind in (Kind.NAMESPACE, Kind.ALIAS):
        return False
    if declaration.traits & Trait.STATIC:
        return False
    if declaration.kind in SCOPE_KINDS and declaration.traits & Trait.SPECIALIZATION:
        return False
    if declaration.kind in (Kind.TYPE, Kind.ENUMERATOR) and is_source(path):
        return False
    private_frames = Frame.ANONYMOUS, Frame.FUNCTION, Frame.CLASS
    return not any(frame in declaration.context for frame in private_frames)


def defining_files(sites: Iterable[Site]) -> frozenset[str]:
    return frozenset([path for path, declaration in sites if declaration.traits & Trait.DEFINED])


def has_qualified_definition(program: Program, owner_name: str, name: str) -> bool:
    """Tells whether a file defines it as `owner::name`, which is not among its sites."""
    return bool(program.catalog.declarations(definition_name(owner_name, name)))


def _rivals_among(
    program: Program, owner_name: str, name: str, sites: list[Site]
) -> frozenset[str]:
    """Picks the policy that finds the common definitions. The rest are the rivals."""
    defining = defining_files(sites)
    headers = {path for path, _ in sites if not is_source(path)}
    declaring_headers, defining_headers = headers - defining, defining & headers
    is_defined_elsewhere = bool(
        defining and declaring_headers and has_qualified_definition(program, owner_name, name)
    )
    if len(defining) < 2 and not is_defined_elsewhere:
        return _NO_RIVALS
    # The keys of what a record or a fragment makes are settled before the rivals are known.
    made = {path for path, declaration in sites if declaration.includer or is_generated(path)}
    if defining & made:
        common = _with_includers(program, made | set(filter(is_fragment, defining)), defining)
    elif defining_headers and sites[0][1].kind in TYPE_KINDS:
        common = _most_public(program, name, sites, defining_headers)
    elif is_defined_elsewhere:
        common = _with_includers(program, declaring_headers, defining)
    else:
        common = _implementing(program, declaring_headers, defining)
        if not common and defining_headers:
            common = _most_public(program, name, sites, defining_headers)
    return defining - common


def _implementing(program: Program, headers: set[str], defining: frozenset[str]) -> set[str]:
    """Returns the definitions that include a header which declares them.

    If all those lie elsewhere, as a test's mock does, the ones beside the header count too.
    """
    including = _with_includers(program, headers, defining)
    if not including:
        return including
    folders, stems = set(map(dirname, headers)), set(map(_stem, headers))
    sources = filter(is_source, defining)
    beside = {path for path in sources if dirname(path) in folders or _stem(path) in stems}
    return including if including & beside else including | beside


def _most_public(
    program: Program, name: str, sites: list[Site], headers: frozenset[str]
) -> set[str]:
    """Returns the most public of the defining headers, with the definitions that go with it."""
    defining = defining_files(sites)
    best = min(headers, key=lambda path: _privacy(path, name))
    common = _repeating(best, sites) | _alternatives(program, best, headers)
    return _with_includers(program, common | (defining & program.files.closure(best)), defining)


def _alternatives(program: Program, best: str, headers: frozenset[str]) -> set[str]:
    """Returns the headers that a file between them includes with the best one, as under `#if`."""
    files, others = program.files, headers - {best}
    return {
        header
        for header in nsmallest(_MAX_FOLLOWED, others, lambda each: (-nearness(best, each), each))
        for path in files.includers(header)[:_MAX_FOLLOWED]
        if nearness(path, header) == nearness(path, best)
        and {best, header} <= files.surely_included(path)
    }


def _with_includers(program: Program, common: set[str], defining: frozenset[str]) -> set[str]:
    """Returns the defining files that are among the common ones, or have one in sight.

    Of very many, only those count that include one directly or are named like one.
    """
    if not common:
        return set()
    files = program.files
    others = followed = defining - common
    joining = common & defining
    if len(others) > _MAX_FOLLOWED:
        stems = set(map(_stem, common))
        followed = frozenset([path for path in others if _stem(path) in stems])
        joining |= {path for each in common for path in files.includers(each) if path in others}
    return joining | {path for path in followed if not common.isdisjoint(files.sight(path))}


def _repeating(header: str, sites: list[Site]) -> set[str]:
    """Returns the headers of this one's library that repeat its typedef or its constant."""
    own = [each for path, each in sites if path == header and each.kind in _REPEATABLE]
    return {
        path
        for path, declaration in sites
        if declaration in own and _library(path) == _library(header) and not is_source(path)
    }


def _library(header: str) -> str:
    """Returns the `include` folder that it lies in, or else its own."""
    above, include, _ = f"/{header}".partition("/include/")
    return above + include if include else dirname(header)


def _stem(path: str) -> str:
    return basename(path).partition(".")[0]


def _privacy(header: str, name: str) -> tuple[int, bool, int, str]:
    """Sorts first the header that others most likely mean: one in the highest `include` folder."""
    folders = header.split("/")[:-1]
    level = folders.index("include") if "include" in folders else 1 << 10
    return level, _stem(header) != name, len(folders), header
