"""Pages for projects, folders and files."""

from collections.abc import Mapping
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Query
from fastapi.responses import HTMLResponse, Response

from app.rendering.code import CodeHtml
from app.rendering.graph import ROW_HEIGHT, draw
from app.rendering.listing import ListingHtml
from app.routes.context import MAX_POSITION, SAME_VERSION, Context, LineOrColumn
from app.routes.pending import ON_SYMBOLS, ON_SYMBOLS_AND_FINDINGS, ON_TEXT, depends_on
from app.values.history import Arrival, OldFolder, Version
from indexer.model.stages import Stage

STREAMED_BYTES = 2**20

Offset = Annotated[int, Query(ge=0, le=MAX_POSITION)]

router = APIRouter(include_in_schema=False)


@router.get("/")
def home(context: Context) -> HTMLResponse:
    browser, projects = context.browser, []
    for each in browser.workspace.projects():
        folder = browser.files.folder(each.name)
        projects.append(
            (
                each,
                folder,
                browser.files.readme(folder),
                browser.search.starting_points(each.name),
                browser.history.provenance(each.name),
            )
        )
    return context.render("home.html", projects=projects)


@router.get("/xref/{path:path}")
def folder_or_file(
    context: Context,
    path: str,
    line: LineOrColumn = 1,
    r: str = "",
    first: Offset = 0,
    arrival: Arrival | None = None,
    by: str = "",
) -> Response:
    """If a file is shown in parts, the line picks the part. `first` does so for a folder.

    `arrival` says why a link could not lead to its very line, and `by` names the commit at fault.
    """
    browser = context.browser
    if not (path := "/".join(filter(None, path.split("/")))):
        return home(context)
    arrived = {"arrival": arrival, "by": by}
    if r and not browser.history.is_as_served(path, r):
        return _old_page(context, path, r, arrived)
    values = {"path": path, "provenance": browser.history.provenance(path), **arrived}
    if not browser.files.is_file(path):
        folder = browser.files.folder(path)
        context.depends_on([Stage.TEXT, Stage.FINDINGS], path)
        readme = None if first else browser.files.readme(folder)
        shown = {"folder": folder, "readme": readme, "is_log": browser.timelines.is_log(folder)}
        return context.render("folder.html", first=first, **shown, **values)
    page = browser.files.page(path, line)
    context.depends_on(
        [Stage.SYMBOLS, Stage.FINDINGS] if page.awaits_verdict else [Stage.SYMBOLS], path
    )
    respond = context.stream if page.listing.file.size > STREAMED_BYTES else context.render
    return respond(
        "file.html",
        page=page,
        differs_in_checkout=browser.history.differs_in_checkout(path),
        is_provisional=browser.files.is_provisional(path),
        editor_url=context.editor_url,
        optimize_logs=context.pastes.logs_of(path) if context.pastes else [],
        html=ListingHtml(context.urls, path),
        **values,
    )


def _old_page(
    context: Context, path: str, revision: str, arrived: Mapping[str, object]
) -> Response:
    old = context.browser.history.old_page(path, revision)
    values = {"page": old, "kept_revision": old.commit.hash}
    if isinstance(old, OldFolder):
        return context.render("old_folder.html", path=path, **values)
    path = old.listing.file.path
    html = ListingHtml(context.urls, path)
    return context.stream("revision.html", path=path, html=html, **arrived, **values)


@router.get("/beside/{path:path}", dependencies=[SAME_VERSION, ON_SYMBOLS])
def beside(
    context: Context, path: str, source: str | None = None, line: Offset = 0
) -> HTMLResponse:
    """Without `source`, it shows that of the line, or else that of most of the module."""
    found = context.browser.files.beside(path, source, line)
    return context.render(
        "beside.html",
        path=found.module.file.path,
        beside=found,
        module_html=ListingHtml(context.urls, found.module.file.path),
        source_html=ListingHtml(context.urls, found.source.file.path, is_aside=True),
    )


@router.get("/graph/{path:path}", dependencies=[SAME_VERSION, ON_SYMBOLS_AND_FINDINGS])
def graph(context: Context, path: str, line: LineOrColumn, function: str = "") -> HTMLResponse:
    """`function` outranks the line, which a new index may have moved."""
    flow = context.browser.files.control_flow(path, line, function)
    drawing = None if flow.problem else draw(flow)
    return context.render(
        "graph.html",
        path=flow.path,
        graph=flow,
        version=context.browser.files.info(path).version,
        drawing=drawing,
        line=line,
        row_height=ROW_HEIGHT,
    )


@router.get("/raw/{path:path}", dependencies=[ON_TEXT])
def raw(context: Context, path: str, r: str = "") -> Response:
    headers = {"X-Content-Type-Options": "nosniff"}
    content = context.browser.history.content(Version(path, r or None))
    return Response(content, headers=headers, media_type="text/plain")


@router.get("/download/{path:path}", dependencies=[ON_TEXT])
def download(context: Context, path: str, r: str = "") -> Response:
    response = raw(context, path, r)
    name = quote(path.rstrip("/").rpartition("/")[2], safe="")
    response.headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{name}"
    return response


@router.get("/docs", dependencies=[depends_on()])
def api_page(context: Context) -> HTMLResponse:
    return context.render("api.html")


@router.get("/fragment/chunk/{path:path}", dependencies=[SAME_VERSION])
def chunk(context: Context, path: str, first: LineOrColumn, aside: bool = False) -> HTMLResponse:
    html = ListingHtml(context.urls, context.browser.files.info(path).path, is_aside=aside)
    return HTMLResponse(html.chunk(context.browser.files.chunk(path, first)))


@router.get("/fragment/text/{path:path}", dependencies=[SAME_VERSION])
def cut_text(context: Context, path: str, start: Offset, end: Offset) -> HTMLResponse:
    return HTMLResponse(CodeHtml(context.urls).whole(context.browser.files.code(path, start, end)))


@router.get("/fragment/lines/{path:path}", dependencies=[SAME_VERSION])
def lines(context: Context, path: str, first: LineOrColumn, last: LineOrColumn) -> Response:
    return Response(context.browser.files.text_of_lines(path, first, last), media_type="text/plain")


@router.get("/fragment/version/{path:path}", dependencies=[SAME_VERSION])
def version(context: Context, path: str) -> Response:
    """Like any fragment, it is a 409 if the file has changed. It is empty once that is linked."""
    return Response("provisional" if context.browser.files.is_provisional(path) else "")
