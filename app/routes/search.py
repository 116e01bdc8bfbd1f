"""The search page, Lines Matching, and help with both."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import HTMLResponse, Response

from app.query_language import tree
from app.query_language.help import EXAMPLES
from app.query_language.opengrok import query_from_fields
from app.query_language.parse import parse
from app.query_language.tokens import quoted
from app.rendering.templates import environment
from app.routes.context import MAX_POSITION, Context, Cursor
from app.values.places import MAX_LIMIT

FILES_ON_PAGE = 20
LINES_ON_PAGE = 2000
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
    projects = request.query_params.getlist("project")
    return query_from_fields(
        q=q, full=full, defs=defs, refs=refs, path=path, language=type, hist=hist, projects=projects
    )


async def _query_in_file(q: str = "", full: str = "", defs: str = "", refs: str = "") -> str:
    return query_from_fields(q=q, full=full, defs=defs, refs=refs)


@router.get("/s")
@router.get("/search")
def search_page(
    context: Context,
    text: Annotated[str, Depends(_query_text)],
    cursor: Cursor = None,
    around: Annotated[int, Query(alias="context", ge=0, le=10)] = 0,
    n: Annotated[int, Query(ge=1, le=MAX_LIMIT)] = FILES_ON_PAGE,
    start: Annotated[int, Query(ge=0, le=MAX_POSITION)] = 0,
) -> HTMLResponse:
    if not text:
        return help_page(context)
    page = context.browser.search_page(text, cursor, n, start, around)
    has_alternatives = isinstance(parse(text), tree.Or)

    def link(narrowing: str = "", **changes: object) -> str:
        query = f"( {text} )" if narrowing and has_alternatives else text
        kept = {"context": around or None, "n": None if n == FILES_ON_PAGE else n}
        return context.urls.to("search", q=f"{query} {narrowing}".strip(), **(kept | changes))

    return context.render(
        "search.html",
        query=text,
        page=page,
        context=around,
        is_first=not (cursor or start),
        link=link,
    )


@router.get("/more/{path:path}")
def more(
    context: Context,
    path: str,
    text: Annotated[str, Depends(_query_in_file)],
    cursor: Cursor = None,
) -> HTMLResponse:
    file = context.browser.file(path)
    names = [term for term in tree.wanted_terms(parse(text)) if isinstance(term, tree.Name)]
    return context.render(
        "more.html",
        path=file.path,
        query=text,
        of_names=bool(names),
        defining=any(name.defining for name in names),
        page=context.browser.lines_matching_page(path, text, cursor, LINES_ON_PAGE),
    )


@router.get("/help")
def help_page(context: Context) -> HTMLResponse:
    return context.render("help.html", examples=EXAMPLES)


@router.get("/fragment/suggestions")
def suggestions(context: Context, q: str) -> HTMLResponse:
    return context.render("suggestions.html", found=context.browser.suggestions(q, SUGGESTIONS))


@router.get("/opensearch.xml")
def opensearch(request: Request) -> Response:
    base = str(request.base_url).rstrip("/")
    xml = environment.get_template("opensearch.xml").render(base=base)
    return Response(xml, media_type="application/opensearchdescription+xml")


@router.get("/opensearch/suggestions")
def opensearch_suggestions(context: Context, q: str) -> tuple[str, list[str]]:
    found = context.browser.suggestions(q, SUGGESTIONS)
    names = dict.fromkeys(symbol.name for symbol in found.symbols)
    return q, [*map(quoted, names), *(f"path:{quoted(path)}" for path in found.paths)]
