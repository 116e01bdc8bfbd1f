"""What every route starts from."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import Depends, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, StreamingResponse

from app import models
from app.errors import BadQueryError
from app.queries.browser import Browser
from app.queries.workspace.pastes import Pastes, is_paste
from app.queries.workspace.watcher import IndexWatcher
from app.rendering.templates import environment
from app.rendering.urls import Urls
from app.routes.caveats import with_caveats
from app.routes.pending import pending_for
from app.values.places import MAX_LIMIT, Location, SymbolId, Where
from indexer.model.records import Role
from indexer.model.stages import Stage

MAX_POSITION = 2**31 - 1
PIECES_AT_ONCE = 200
API_ERRORS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": models.Error},
    503: {"model": models.Error, "description": "Not yet. Ask again after `Retry-After` seconds."},
}

LineOrColumn = Annotated[int, Query(ge=1, le=MAX_POSITION)]
Limit = Annotated[int, Query(ge=1, le=MAX_LIMIT)]
Cursor = Annotated[str | None, Query(description="The `next` of the page before.")]


async def _use_role(
    role: Literal["call", "read", "write", "reference"] | None = None,
) -> Role | None:
    return Role[role.upper()] if role else None


UseRole = Annotated[Role | None, Depends(_use_role)]


def urls_for(request: Request) -> Urls:
    return Urls(request.app.state.settings.root_path)


def path_in(request: Request) -> str:
    return request.path_params.get("path") or request.query_params.get("path", "")


def _on_every_page(request: Request) -> dict[str, object]:
    """A request may have been refused before it had a browser."""
    browser: Browser | None = getattr(request.state, "browser", None)
    return {
        "urls": urls_for(request),
        "generation": browser.generation if browser else "",
        "statuses": browser.status if browser else [],
        "pending": pending_for(request),
    }


def render(request: Request, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    page = environment.get_template(template).render(_on_every_page(request) | values)
    return with_caveats(page, status)


@dataclass(frozen=True)
class RequestContext:
    request: Request
    browser: Browser
    urls: Urls
    pastes: Pastes | None
    editor_url: str

    @property
    def pending(self) -> list[Stage]:
        """The stages that could still change this request's answer."""
        return pending_for(self.request)

    def depends_on(self, stages: Collection[Stage], path: str = "") -> None:
        """Serves a route whose stages follow from what is asked. A path narrows the projects."""
        self.request.state.stages, self.request.state.path = stages, path

    def render(self, template: str, /, **values: object) -> HTMLResponse:
        return render(self.request, template, **self._with_switcher(values))

    def _with_switcher(self, values: dict[str, object]) -> dict[str, object]:
        """A page that is about a path offers the same path in the other projects."""
        path = values.get("path")
        name = str(path).partition("/")[0]
        missing = next((e.missing for e in self.browser.workspace.projects() if e.name == name), [])
        counterparts = (
            self.browser.workspace.counterparts(str(path)) if path and not is_paste(name) else {}
        )
        pastes = {"takes_pastes": bool(self.pastes), "is_paste": is_paste(name)}
        return {"counterparts": counterparts, "missing": missing, **pastes, **values}

    def stream(self, template: str, /, **values: object) -> StreamingResponse:
        """Sends a long page so that its top can be read while the rest is being made."""
        page = environment.get_template(template).stream(
            _on_every_page(self.request) | self._with_switcher(values)
        )
        page.enable_buffering(PIECES_AT_ONCE)
        return StreamingResponse(page, media_type="text/html")


async def _latest_browser(request: Request) -> Browser:
    watcher: IndexWatcher = request.app.state.watcher
    activities = watcher.activities()
    if watcher.is_stale:
        await run_in_threadpool(watcher.refresh)
    settings = request.app.state.settings
    browser = watcher.browser(settings.search_seconds, settings.repository, activities)
    request.state.generation, request.state.browser = browser.generation, browser
    may_lead_elsewhere = "with" in request.query_params or "id" in request.query_params
    request.state.path = "" if may_lead_elsewhere else path_in(request)
    return browser


LatestBrowser = Annotated[Browser, Depends(_latest_browser)]
"""It may have no project."""


async def _context(request: Request, browser: LatestBrowser) -> RequestContext:
    watcher: IndexWatcher = request.app.state.watcher
    watcher.require_projects(browser)
    editor_url = request.app.state.settings.editor_url
    return RequestContext(request, browser, urls_for(request), watcher.pastes, editor_url)


Context = Annotated[RequestContext, Depends(_context)]


def _require_version(request: Request, context: Context, v: str = "") -> None:
    if v and (path := path_in(request)):
        context.browser.files.require_version(path, v)


SAME_VERSION = Depends(_require_version)
"""A page's scripts give the version of its file with each position, so that none is misread."""


async def _where(
    path: str | None = None,
    line: Annotated[int | None, Query(ge=1, le=MAX_POSITION)] = None,
    column: Annotated[int | None, Query(ge=1, le=MAX_POSITION)] = None,
    id: Annotated[str | None, Query(description="In place of path, line and column.")] = None,
) -> Where:
    if id is not None:
        return SymbolId(id)
    if path is None or line is None or column is None:
        raise BadQueryError("give either id, or all of path, line and column")
    return Location(path, line, column)


AskedAbout = Annotated[Where, Depends(_where)]
