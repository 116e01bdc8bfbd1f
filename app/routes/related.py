"""Pages that join IR to the sources around it."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, RedirectResponse

from app.routes.context import SAME_VERSION, AskedAbout, Context, Cursor, LineOrColumn
from app.routes.pending import ON_SYMBOLS
from app.values.places import Location

router = APIRouter(include_in_schema=False, dependencies=[SAME_VERSION])


@router.get("/related")
def related_page(
    context: Context, where: AskedAbout, relation: str, cursor: Cursor = None
) -> HTMLResponse:
    at = where if isinstance(where, Location) else None
    return context.render(
        "related.html",
        page=context.browser.joins.related_page(where, relation, cursor),
        at=at,
        is_folder=bool(at and not context.browser.files.is_file(at.path)),
        asked=vars(at) if at else {"id": where},
        relation=relation,
    )


@router.get("/intrinsic/{project}/{name}", dependencies=[ON_SYMBOLS])
def intrinsic_page(context: Context, project: str, name: str, target: str = "") -> HTMLResponse:
    """`name` is that of any overload."""
    return context.render(
        "chain.html", chain=context.browser.joins.intrinsic_page(project, name, target)
    )


@router.get("/node/{project}/{opcode}", dependencies=[ON_SYMBOLS])
def node_page(context: Context, project: str, opcode: str, target: str = "") -> HTMLResponse:
    return context.render(
        "chain.html", chain=context.browser.joins.node_page(project, opcode, target)
    )


@router.get("/goto/{path:path}", dependencies=[ON_SYMBOLS])
def goto(context: Context, path: str, line: LineOrColumn, column: LineOrColumn) -> RedirectResponse:
    """Sends an undeclared name to the record that makes it, or else to a search."""
    found = context.browser.joins.goto_undeclared(Location(path, line, column))
    if isinstance(found, Location):
        return RedirectResponse(context.urls.xref(found.path, found.line))
    return RedirectResponse(context.urls.to("search", q=found))
