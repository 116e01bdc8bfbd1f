"""Pages that join IR to the sources around it."""

from collections import Counter
from posixpath import dirname

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, RedirectResponse

from app.queries.errors import NotFoundError
from app.queries.related import generated, related
from app.queries.related.intrinsics import Intrinsic, nodes_of
from app.queries.related.subject import Subject
from app.queries.resolving import NOTHING
from app.queries.search.tokens import quoted
from app.queries.symbols import symbol_from
from app.rendering.rows import location_rows
from app.routes.context import Asked, CurrentVisit, Cursor, Position

ROWS_ON_PAGE = 100

router = APIRouter(include_in_schema=False)


@router.get("/related")
def related_page(
    visit: CurrentVisit, subject: Asked, relation: str, cursor: Cursor = None
) -> HTMLResponse:
    window = visit.window(cursor, ROWS_ON_PAGE)
    page, truncated = related(subject, window, relation)
    at, symbol = subject.at, subject.symbol
    asked = (
        {"path": at.path, "line": at.line, "column": at.column}
        if at
        else {"id": symbol and symbol.id}
    )
    return visit.render(
        "related.html",
        subject=subject,
        relation=relation,
        files=location_rows(visit.urls, (each.location for each in page.items)),
        truncated=truncated,
        next=page.next and visit.urls.to("related", **asked, relation=relation, cursor=page.next),
    )


@router.get("/intrinsic/{project}/{name}")
def intrinsic_page(visit: CurrentVisit, project: str, name: str) -> HTMLResponse:
    """`name` is that of any overload."""
    subject = Subject(visit.catalog.project(project), NOTHING)
    intrinsic = Intrinsic.named(subject.project, name)
    if not intrinsic or not (intrinsic.records or intrinsic.overloads):
        raise NotFoundError(f"{project} has no intrinsic {name}")
    handlers = intrinsic.handlers(subject)
    files = {site.file for sites in intrinsic.overloads.values() for site in sites}
    folders = Counter(dirname(subject.project.path_of(file)) for file in files)
    overloads = intrinsic.overloads.values()
    return visit.render(
        "intrinsic.html",
        intrinsic=intrinsic,
        records=location_rows(visit.urls, (record.home for record in intrinsic.records)),
        overloads=[(symbol_from(subject.project, sites[:1]), len(sites)) for sites in overloads],
        nodes=nodes_of(subject, intrinsic),
        handlers=location_rows(visit.urls, (each.location() for each in handlers)),
        folders=sorted(folders.items(), key=lambda pair: (-pair[1], pair[0])),
    )


@router.get("/goto/{path:path}")
def goto(visit: CurrentVisit, path: str, line: Position, column: Position) -> RedirectResponse:
    """For a name that the tree does not declare: the record that makes it, or else a search."""
    subject = Subject.at_position(visit.catalog, path, line, column)
    for record in generated.declared_by(subject):
        return RedirectResponse(visit.urls.xref(record.location.path, record.location.line))
    document = visit.catalog.locate(path)[1]
    target = document.target_at(line, column)
    if target is None:
        raise NotFoundError(f"no name is at line {line}, column {column} of {path}")
    name = document.targets[target]
    return RedirectResponse(visit.urls.to("search", q=f"refs:{quoted(name.sigil + name.name)}"))
