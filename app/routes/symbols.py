"""Pages about symbols."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse

from app.routes.context import SAME_VERSION, Context, Cursor, LineOrColumn, UseRole
from app.routes.pending import ON_SYMBOLS
from app.values.places import Location, SymbolId

router = APIRouter(include_in_schema=False, dependencies=[SAME_VERSION])


@router.get("/symbol/{id}")
def symbol(
    context: Context,
    id: SymbolId,
    show: str = "",
    role: UseRole = None,
    cursor: Cursor = None,
    project: str = "",
) -> HTMLResponse:
    """`show` picks one list to page through. Without it, the page has the start of each."""
    page = context.browser.symbols.page(id, show, role, cursor, project)
    record = None if show else context.browser.joins.fields(id)
    symbol = page.about.symbol
    return context.render(
        "symbol.html", page=page, symbol=symbol, role=role, project=project or None, record=record
    )


@router.get("/fragment/tree/{id}", dependencies=[ON_SYMBOLS])
def branch(context: Context, id: SymbolId, tree: str) -> HTMLResponse:
    return context.render(
        "branch.html", branch=context.browser.symbols.tree(id, tree), name=tree, id=id
    )


@router.get("/definitions/{path:path}", dependencies=[ON_SYMBOLS])
def definitions(
    context: Context, path: str, line: LineOrColumn, column: LineOrColumn, cursor: Cursor = None
) -> HTMLResponse:
    """The list to choose from, where a name has several definitions."""
    page = context.browser.symbols.definitions_page(Location(path, line, column), cursor)
    return context.render("definitions.html", path=path, line=line, column=column, page=page)


@router.get("/fragment/card/{path:path}")
def card(context: Context, path: str, line: LineOrColumn, column: LineOrColumn) -> HTMLResponse:
    hover = context.browser.symbols.hover(Location(path, line, column))
    return context.render("card.html", path=path, line=line, column=column, hover=hover)
