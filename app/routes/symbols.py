"""Pages about symbols."""

from collections.abc import Sequence

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from app.queries.errors import NotFoundError
from app.queries.ir.debug_info import describe
from app.queries.ir.notes import notes
from app.queries.paging import Page, Window
from app.queries.references import USE_ROLES, Certainty, occurrence_at, stream_references
from app.queries.related import overview
from app.queries.related.intrinsics import intrinsic_of
from app.queries.related.subject import Subject
from app.queries.resolving import meaning_at, symbol_with_id
from app.queries.symbols import Location, Symbol
from app.queries.trees import CALLABLE, CALLS, HIERARCHIES, TREES, Branch, grow
from app.rendering.rows import FileRows, occurrence_rows
from app.routes.context import CurrentVisit, Cursor, Position, UseRole, Visit
from indexer.model import Role

ROWS_ON_PAGE = 200
SITES_IN_SUMMARY = 10
SITES_ON_PAGE = 50
RELATED_IN_CARD = 3
RELATED_ON_PAGE = 8

router = APIRouter(include_in_schema=False)


def _site_rows(visit: Visit, locations: Sequence[Location], role: Role) -> list[FileRows]:
    return occurrence_rows(visit.urls, (occurrence_at(location, role) for location in locations))


@router.get("/symbol/{id}")
def symbol(
    visit: CurrentVisit, id: str, show: str = "", role: UseRole = None, cursor: Cursor = None
) -> HTMLResponse:
    """`show` picks one list to page through. Without it, the page has the start of each."""
    found = symbol_with_id(visit.catalog, id)
    subject = Subject.of(found)
    sections: list[tuple[str, Window, Page[object], list[FileRows]]] = []
    for name, site_role in ("definitions", Role.DEFINITION), ("declarations", Role.DECLARATION):
        if show in ("", name):
            window = visit.window(cursor, SITES_ON_PAGE if show else SITES_IN_SUMMARY)
            sites = window.cut(found.locations(site_role))
            sections.append((name, window, sites, _site_rows(visit, sites.items, site_role)))
    for name, certainty in ("references", Certainty.CERTAIN), ("possible", Certainty.POSSIBLE):
        if show in ("", name):
            brief = not show and certainty is Certainty.POSSIBLE
            window = visit.window(cursor, SITES_IN_SUMMARY if brief else ROWS_ON_PAGE)
            uses, total = stream_references(found, certainty, window, role)
            files = occurrence_rows(visit.urls, uses)
            rows = [row for file in files for row in file.rows]
            sections.append((name, window, window.page(rows, total), files))
    counts = {each: found.count_uses(each).certain.total() for each in USE_ROLES}
    return visit.render(
        "symbol.html",
        symbol=found,
        sections=sections,
        trees=_trees(found, show),
        groups=[] if show else overview(subject, RELATED_ON_PAGE),
        intrinsic=intrinsic_of(subject),
        notes=notes(subject),
        role=role,
        roles={each: count for each, count in counts.items() if count},
    )


def _trees(symbol: Symbol, show: str) -> dict[str, Branch | None]:
    """Calls take reading files, so they start closed."""
    if show:
        return {show: grow(symbol, show)} if show in TREES else {}
    grown = ((name, grow(symbol, name)) for name in HIERARCHIES)
    closed = dict.fromkeys(CALLS if symbol.kind in CALLABLE else ())
    return {name: branch for name, branch in grown if branch.nodes} | closed


@router.get("/fragment/tree/{id}")
def branch(visit: CurrentVisit, id: str, tree: str) -> HTMLResponse:
    if tree not in TREES:
        raise NotFoundError(f"there is no tree of {tree}")
    grown = grow(symbol_with_id(visit.catalog, id), tree)
    return visit.render("branch.html", branch=grown, name=tree)


@router.get("/definitions/{path:path}")
def definitions(
    visit: CurrentVisit, path: str, line: Position, column: Position, cursor: Cursor = None
) -> HTMLResponse:
    """The list to choose from, where a name has several definitions."""
    meaning = meaning_at(visit.catalog, path, line, column)
    window = visit.window(cursor, SITES_ON_PAGE)
    page = window.cut(meaning.definitions)
    return visit.render(
        "definitions.html",
        path=path,
        line=line,
        column=column,
        meaning=meaning,
        window=window,
        page=page,
        files=_site_rows(visit, page.items, Role.DEFINITION),
        undefined=[symbol for symbol in meaning.symbols if not symbol.definitions],
    )


@router.get("/fragment/card/{path:path}")
def card(visit: CurrentVisit, path: str, line: Position, column: Position) -> HTMLResponse:
    subject = Subject.at_position(visit.catalog, path, line, column)
    return visit.render(
        "card.html",
        path=path,
        line=line,
        column=column,
        meaning=subject.meaning,
        locations=describe(subject),
        notes=notes(subject),
        groups=overview(subject, RELATED_IN_CARD),
        intrinsic=intrinsic_of(subject),
    )
