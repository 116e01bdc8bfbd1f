"""Pages for projects, folders and files."""

from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse, Response

from app.queries import outline
from app.queries.errors import NotFoundError
from app.queries.folders import list_folder
from app.queries.ir.sources import has_source
from app.rendering.annotations import Annotations
from app.rendering.code import Painter, escaped
from app.rendering.listing import Listing
from app.rendering.pagination import Pagination
from app.routes.context import MAX_POSITION, CurrentVisit, Position

STREAMED_BYTES = 2**20
MAX_PAINTED_TEXT = 100_000

Offset = Annotated[int, Query(ge=0, le=MAX_POSITION)]

router = APIRouter(include_in_schema=False)


@router.get("/")
def home(visit: CurrentVisit) -> HTMLResponse:
    projects = [
        (each, list_folder(visit.catalog, name)[1]) for name, each in visit.catalog.projects.items()
    ]
    return visit.render("home.html", projects=projects)


@router.get("/xref/{path:path}")
def folder_or_file(visit: CurrentVisit, path: str, line: Position = 1) -> Response:
    """Of a file that is shown in parts, the part with that line."""
    if not path.strip("/"):
        return home(visit)
    project, inner = visit.catalog.split(path)
    file = project.index.file_by_path.get(inner)
    if file is None:
        prefix, entries = list_folder(visit.catalog, path)
        return visit.render("folder.html", path=prefix.rstrip("/"), entries=entries)
    document = project.document(file)
    pagination = document.derived(Pagination)
    part = pagination.part_with(line)
    shown = range(part.first, part.last + 1)
    return (visit.stream if file.size > STREAMED_BYTES else visit.render)(
        "file.html",
        path=document.path,
        file=file,
        all_parts=pagination.parts,
        part=part,
        chunks=Listing(visit.urls, project, document).chunks(part),
        unread=Annotations(visit.urls, project, document).boxes(1),
        findings=project.findings.get(file, []),
        outline=outline.outline(document, shown),
        has_source=has_source(project, document),
        functions=outline.function_lines(document, shown),
    )


@router.get("/raw/{path:path}")
def raw(visit: CurrentVisit, path: str) -> Response:
    project, document = visit.catalog.locate(path)
    headers = {"X-Content-Type-Options": "nosniff"}
    return Response(project.index.content(document.file), headers=headers, media_type="text/plain")


@router.get("/download/{path:path}")
def download(visit: CurrentVisit, path: str) -> Response:
    response = raw(visit, path)
    name = quote(path.rstrip("/").rpartition("/")[2], safe="")
    response.headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{name}"
    return response


@router.get("/docs")
def api_page(visit: CurrentVisit) -> HTMLResponse:
    return visit.render("api.html")


@router.get("/fragment/chunk/{path:path}")
def chunk(visit: CurrentVisit, path: str, first: Position, aside: bool = False) -> HTMLResponse:
    project, document = visit.catalog.locate(path)
    if first > document.lines.count:
        raise NotFoundError(f"{path} has no line {first}")
    listing = Listing(visit.urls, project, document, is_aside=aside)
    return HTMLResponse(listing.painted_chunk(first).html)


@router.get("/fragment/text/{path:path}")
def cut_text(visit: CurrentVisit, path: str, start: Offset, end: Offset) -> HTMLResponse:
    project, document = visit.catalog.locate(path)
    if not 0 < end - start <= MAX_PAINTED_TEXT:
        return HTMLResponse(escaped(document.text[start:end]))
    return HTMLResponse(Painter(visit.urls, project, document, [(start, end)]).paint(start, end))
