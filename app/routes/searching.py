"""The search page, and Lines Matching."""

from typing import Annotated

from fastapi import APIRouter, Depends
from fastapi.responses import HTMLResponse

from app.queries.search.running import lines_matching, parse, search
from app.rendering.rows import file_rows
from app.routes.context import CurrentVisit, Cursor

FILES_ON_PAGE = 25
LINES_PER_FILE = 10
LINES_ON_PAGE = 2000

router = APIRouter(include_in_schema=False)


def _query_text(q: str = "", defs: str = "", refs: str = "") -> str:
    return q or (defs and f"defs:{defs}") or (refs and f"refs:{refs}")


QueryText = Annotated[str, Depends(_query_text)]


@router.get("/search")
def search_page(visit: CurrentVisit, text: QueryText, cursor: Cursor = None) -> HTMLResponse:
    results = search(visit.catalog, parse(text), visit.window(cursor, FILES_ON_PAGE))
    files = [
        (
            len(found),
            file_rows(visit.urls, project, found.document, found.lines(slice(LINES_PER_FILE))),
        )
        for project, found in results.files
    ]
    return visit.render("search.html", query=text, results=results, files=files)


@router.get("/more/{path:path}")
def more(visit: CurrentVisit, path: str, text: QueryText, cursor: Cursor = None) -> HTMLResponse:
    project, document = visit.catalog.locate(path)
    query = parse(text)
    matches = lines_matching(document, query)
    window = visit.window(cursor, LINES_ON_PAGE)
    page = window.page(matches.lines(slice(window.start, window.stop)), len(matches))
    return visit.render(
        "more.html",
        path=document.path,
        query=text,
        defining=query.defining,
        window=window,
        page=page,
        file=file_rows(visit.urls, project, document, page.items),
    )
