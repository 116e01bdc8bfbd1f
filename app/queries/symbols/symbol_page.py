"""The pages that list a symbol's definitions and uses."""

from collections import Counter
from dataclasses import replace

from app.queries.files.code.rows import range_rows
from app.queries.symbols import calls, trees
from app.queries.symbols.hover import hover
from app.queries.symbols.references import USE_ROLES, Certainty, references, site_at
from app.queries.symbols.resolve import Meaning
from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import CALLABLE, Symbol
from app.queries.workspace.paging import Window
from app.queries.workspace.positions import Position
from app.values.code import Row
from app.values.places import Page
from app.values.symbols import Branch, DefinitionsPage, SymbolPage
from indexer.model.records import Role

USES_ON_PAGE = 200
SITES_ON_PAGE = 50
ROWS_IN_SUMMARY = 10
RELATED_ON_PAGE = 8

_SITES = {"definitions": Role.DEFINITION, "declarations": Role.DECLARATION}
_USES = {"references": Certainty.CERTAIN, "possible": Certainty.POSSIBLE}


def symbol_page(
    symbol: Symbol,
    show: str,
    role: Role | None,
    generation: str,
    cursor: str | None,
    project: str = "",
) -> SymbolPage:
    """`show` picks one list or tree. Without it, the page has the start of each."""
    lists = {}
    for name, site_role in _SITES.items():
        if show in ("", name):
            window = Window.at(generation, cursor, SITES_ON_PAGE if show else ROWS_IN_SUMMARY)
            lists[name] = _site_rows(window.cut(symbol.positions(site_role)), site_role)
    for name, certainty in _USES.items():
        if show in ("", name):
            is_brief = not show and certainty is Certainty.POSSIBLE
            window = Window.at(generation, cursor, ROWS_IN_SUMMARY if is_brief else USES_ON_PAGE)
            uses, total = references(symbol, certainty, window, role, project)
            lists[name] = window.page(range_rows((use.range, use.role) for use in uses), total)
    if "references" in lists:
        remarks = calls.remarks_on_uses(symbol, role)
        lists["references"] = replace(lists["references"], remarks=remarks)
    about = hover(Subject.of(symbol), 0 if show else RELATED_ON_PAGE)
    counts = _count_roles(symbol, role, project), _count_projects(symbol, role)
    return SymbolPage(about, lists, _trees(symbol, show, generation, cursor), *counts)


def _count_roles(symbol: Symbol, chosen: Role | None, project: str) -> dict[Role, int]:
    counts = {}
    for role in USE_ROLES:
        by_project = _by_project(symbol, role)
        count = by_project[project] if project else by_project.total()
        if count or role is chosen:
            counts[role] = count
    return counts


def _count_projects(symbol: Symbol, role: Role | None) -> dict[str, int]:
    in_role = _by_project(symbol, role)
    return {name: in_role[name] for name in _by_project(symbol, None)}


def _by_project(symbol: Symbol, role: Role | None) -> Counter[str]:
    counts = Counter[str]()
    for file, count in (symbol.count_uses(role) if role else symbol.usage).certain.items():
        counts[symbol.project.owner_of(file).name] += count
    return counts


def definitions_page(meaning: Meaning, generation: str, cursor: str | None) -> DefinitionsPage:
    page = Window.at(generation, cursor, SITES_ON_PAGE).cut(meaning.definitions)
    return DefinitionsPage(
        meaning.best.name if meaning.best else None,
        _site_rows(page, Role.DEFINITION),
        [symbol.as_ref() for symbol in meaning.symbols if not symbol.definitions],
    )


def _site_rows(page: Page[Position], role: Role) -> Page[Row]:
    return page.holding(range_rows((site_at(each, role), role) for each in page.items))


def _trees(
    symbol: Symbol, show: str, generation: str, cursor: str | None
) -> dict[str, Branch | None]:
    """Finding calls takes reading files, so those trees start closed."""
    if show:
        return {show: trees.grow(symbol, show, generation, cursor)} if show in trees.TREES else {}
    grown = ((name, trees.grow(symbol, name, generation)) for name in trees.HIERARCHIES)
    closed = dict.fromkeys(trees.CALLS if symbol.kind in CALLABLE else ())
    return {name: branch for name, branch in grown if branch.nodes} | closed
