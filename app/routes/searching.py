"""The search page, Lines Matching, and help with both."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import HTMLResponse, Response

from app.queries.lookup import symbols_named
from app.queries.paging import MAX_LIMIT
from app.queries.search import tree
from app.queries.search.facets import count_facets
from app.queries.search.help import EXAMPLES
from app.queries.search.matches import with_context
from app.queries.search.opengrok import query_from_fields
from app.queries.search.parsing import parse
from app.queries.search.running import Hit, Search, lines_matching
from app.queries.search.tokens import quoted
from app.queries.suggesting import suggest
from app.rendering.rows import FileRows, file_rows
from app.rendering.templates import environment
from app.routes.context import MAX_POSITION, CurrentVisit, Cursor

FILES_ON_PAGE = 20
LINES_PER_FILE = 10
LINES_ON_PAGE = 2000
SYMBOLS_ON_TOP = 5
SUGGESTIONS = 12

router = APIRouter(include_in_schema=False)


async def _query_text(
    request: Request,
    q: str = "",
    full: str = "",
    defs: str = "",
    refs: str = "",
    path: str = "",
    type: str = "",
    hist: str = "",
) -> str:
    fields = {
        "full": full,
        "defs": defs,
        "refs": refs,
        "path": path,
        "language": type,
        "hist": hist,
    }
    return query_from_fields(q=q, projects=request.query_params.getlist("project"), **fields)


async def _query_in_file(q: str = "", full: str = "", defs: str = "", refs: str = "") -> str:
    return query_from_fields(q=q, full=full, defs=defs, refs=refs)


@router.get("/s")
@router.get("/search")
def search_page(
    visit: CurrentVisit,
    text: Annotated[str, Depends(_query_text)],
    cursor: Cursor = None,
    context: Annotated[int, Query(ge=0, le=10)] = 0,
    n: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = FILES_ON_PAGE,
    start: Annotated[int, Query(ge=0, le=MAX_POSITION)] = 0,
) -> HTMLResponse:
    if not text:
        return help_page(visit)
    search = Search(visit.catalog, parse(text), visit.seconds)

    def show(hit: Hit) -> tuple[int, int, FileRows]:
        document, lines = hit.project.document(hit.file), with_context(hit.lines, context)
        return hit.total, len(hit.lines), file_rows(visit.urls, hit.project, document, lines)

    results = search.page(visit.window(cursor, n), LINES_PER_FILE, show, skip=start)
    is_first = not (cursor or start)
    named = search.name if is_first and isinstance(search.query, tree.Term) else None

    def link(narrowing: str = "", **changes: object) -> str:
        query = f"( {text} )" if narrowing and isinstance(search.query, tree.Or) else text
        kept = {"context": context or None, "n": None if n == FILES_ON_PAGE else n}
        return visit.urls.to("search", q=f"{query} {narrowing}".strip(), **(kept | changes))

    return visit.render(
        "search.html",
        query=text,
        results=results,
        files=results.hits,
        facets=count_facets(search),
        symbols=symbols_named(visit.catalog, named, SYMBOLS_ON_TOP) if named else [],
        context=context,
        is_first=is_first,
        link=link,
    )


@router.get("/more/{path:path}")
def more(
    visit: CurrentVisit,
    path: str,
    text: Annotated[str, Depends(_query_in_file)],
    cursor: Cursor = None,
) -> HTMLResponse:
    project, document = visit.catalog.locate(path)
    query = parse(text)
    matches, truncated = lines_matching(project, document, query, visit.seconds)
    window = visit.window(cursor, LINES_ON_PAGE)
    page = window.page(matches.lines(slice(window.start, window.stop)), len(matches))
    names = [term for term in tree.wanted_terms(query) if isinstance(term, tree.Name)]
    return visit.render(
        "more.html",
        path=document.path,
        query=text,
        of_names=bool(names),
        defining=any(name.defining for name in names),
        truncated=truncated,
        window=window,
        page=page,
        file=file_rows(visit.urls, project, document, page.items),
    )


@router.get("/help")
def help_page(visit: CurrentVisit) -> HTMLResponse:
    return visit.render("help.html", examples=EXAMPLES)


@router.get("/fragment/suggestions")
def suggestions(visit: CurrentVisit, q: str) -> HTMLResponse:
    return visit.render("suggestions.html", found=suggest(visit.catalog, q, SUGGESTIONS))


@router.get("/opensearch.xml")
def opensearch(request: Request) -> Response:
    base = str(request.base_url).rstrip("/")
    xml = environment.get_template("opensearch.xml").render(base=base)
    return Response(xml, media_type="application/opensearchdescription+xml")


@router.get("/opensearch/suggestions")
def opensearch_suggestions(visit: CurrentVisit, q: str) -> tuple[str, list[str]]:
    found = suggest(visit.catalog, q, SUGGESTIONS)
    names = dict.fromkeys(symbol.name for symbol in found.symbols)
    return q, [*map(quoted, names), *(f"path:{quoted(path)}" for path in found.paths)]
