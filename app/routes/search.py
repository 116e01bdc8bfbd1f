"""The search page, Lines Matching, and help with both."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from app.query_language import tree
from app.query_language.help import EXAMPLES
from app.query_language.opengrok import query_from_fields
from app.query_language.parse import parse
from app.query_language.shapes import query_for_pasted
from app.query_language.stages import stages_of
from app.query_language.tokens import quoted
from app.rendering.templates import environment
from app.rendering.urls import Urls
from app.routes.context import MAX_POSITION, Context, Cursor
from app.routes.pending import ON_SYMBOLS
from app.values.history import CommitSearch
from app.values.places import MAX_LIMIT

FILES_ON_PAGE = 20
LINES_ON_PAGE = 2000
SUGGESTIONS = 12

Around = Annotated[int, Query(alias="context", ge=0, le=10)]
FilesOnPage = Annotated[int, Query(ge=1, le=MAX_LIMIT)]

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


@dataclass(frozen=True)
class _Links:
    """The addresses of other views of one search."""

    urls: Urls
    query: str
    kept: dict[str, object]

    def __call__(self, narrowing: str = "", route: str = "search", **changes: object) -> str:
        is_grouped = narrowing and isinstance(parse(self.query), tree.Or)
        query = f"( {self.query} )" if is_grouped else self.query
        return self.urls.to(route, q=f"{query} {narrowing}".strip(), **(self.kept | changes))


async def _links(
    context: Context,
    text: Annotated[str, Depends(_query_text)],
    around: Around = 0,
    n: FilesOnPage = FILES_ON_PAGE,
) -> _Links:
    kept: dict[str, object] = {"context": around or None, "n": None if n == FILES_ON_PAGE else n}
    return _Links(context.urls, text, kept)


@router.get("/s")
@router.get("/search")
def search_page(
    context: Context,
    link: Annotated[_Links, Depends(_links)],
    cursor: Cursor = None,
    before: str | None = None,
    around: Around = 0,
    n: FilesOnPage = FILES_ON_PAGE,
    start: Annotated[int, Query(ge=0, le=MAX_POSITION)] = 0,
    count: bool = False,
) -> Response:
    """`before` is the cursor of the page after the one that is wanted."""
    browser, text = context.browser, link.query
    if not text:
        return help_page(context)
    if before:
        return RedirectResponse(link(cursor=browser.search.cursor_before(text, before, n)))
    if pasted := query_for_pasted(text, is_sure=True):
        return RedirectResponse(context.urls.to("search", q=pasted))
    page = browser.search.page(text, cursor, n, start, around)
    context.depends_on(stages_of(text, has_lines=bool(page.results.hits)))
    earlier = link(start=max(start - n, 0) or None) if start else None
    return context.render(
        "search.html",
        query=text,
        page=page,
        hints=browser.search.hints(text) + page.results.hints,
        facets=browser.search.facets(text) if count else page.facets,
        is_counted=count,
        commits_sought=_commits_sought(context, text, has_hits=bool(page.results.hits)),
        matchers=browser.joins.matchers(text) if count else None,
        places=browser.search.places_meant(text) if "." in text else [],
        context=around,
        previous=link(before=cursor) if cursor else earlier,
        link=link,
    )


def _commits_sought(
    context: Context, text: str, *, has_hits: bool
) -> list[tuple[str, CommitSearch]]:
    """Gives the searches of commits that go with a query, for each project that has history."""
    query, browser = parse(text), context.browser
    leaves = (leaf for leaf, negated in tree.leaves(query) if not negated)
    searches = [CommitSearch(leaf.message) for leaf in leaves if isinstance(leaf, tree.InHistory)]
    if not has_hits and isinstance(query, tree.Text) and not query.is_regex:
        searches.append(CommitSearch(code=query.pattern))
    return [
        (project.name, search)
        for search in searches
        for project in browser.workspace.projects()
        if browser.history.provenance(project.name).has_history
    ]


@router.get("/fragment/facets")
def facets(context: Context, link: Annotated[_Links, Depends(_links)]) -> HTMLResponse:
    context.depends_on(stages_of(link.query))
    counted = context.browser.search.facets(link.query)
    return context.render("parts/facets.html", facets=counted, is_counted=True, link=link)


@router.get("/fragment/matchers", dependencies=[ON_SYMBOLS])
def matchers(context: Context, q: str) -> HTMLResponse:
    return context.render("parts/matchers.html", matchers=context.browser.joins.matchers(q))


@router.get("/more/{path:path}")
def more(
    context: Context,
    path: str,
    text: Annotated[str, Depends(_query_in_file)],
    cursor: Cursor = None,
) -> HTMLResponse:
    file = context.browser.files.info(path)
    query = parse(text)
    context.depends_on(stages_of(text, has_lines=True), path)
    names = [term for term in tree.wanted_terms(query) if isinstance(term, tree.Name)]
    return context.render(
        "more.html",
        path=file.path,
        query=text,
        hints=context.browser.search.hints(text),
        of_names=bool(names),
        name=query.written if isinstance(query, tree.Name) else None,
        defining=any(name.defining for name in names),
        page=context.browser.search.lines_matching_page(path, text, cursor, LINES_ON_PAGE),
    )


@router.get("/help")
def help_page(context: Context) -> HTMLResponse:
    context.depends_on(())
    return context.render(
        "help.html", examples=EXAMPLES, project=context.browser.workspace.projects()[0].name
    )


@router.get("/fragment/suggestions", dependencies=[ON_SYMBOLS])
def suggestions(context: Context, q: str) -> HTMLResponse:
    found, projects = (
        context.browser.search.suggestions(q, SUGGESTIONS),
        context.browser.workspace.projects(),
    )
    return context.render("suggestions.html", found=found, names_project=len(projects) > 1)


@router.get("/opensearch.xml")
def opensearch(request: Request) -> Response:
    base = str(request.base_url).rstrip("/")
    xml = environment.get_template("opensearch.xml").render(base=base)
    return Response(xml, media_type="application/opensearchdescription+xml")


@router.get("/opensearch/suggestions", dependencies=[ON_SYMBOLS])
def opensearch_suggestions(context: Context, q: str) -> tuple[str, list[str]]:
    found = context.browser.search.suggestions(q, SUGGESTIONS)
    names = dict.fromkeys(each.name for each in found.names)
    return q, [*map(quoted, names), *(f"path:{quoted(path)}" for path in found.paths)]
