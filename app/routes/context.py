"""What every route starts from."""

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
from app.values.places import MAX_LIMIT, Location, SymbolId, Where
from indexer.model.records import Role

MAX_POSITION = 2**31 - 1
PIECES_AT_ONCE = 200
API_ERRORS: dict[int | str, dict[str, Any]] = {"4XX": {"model": models.Error}}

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


def render(urls: Urls, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
    return HTMLResponse(environment.get_template(template).render(urls=urls, **values), status)


@dataclass(frozen=True)
class RequestContext:
    browser: Browser
    urls: Urls
    pastes: Pastes | None
    editor_url: str

    def render(self, template: str, /, **values: object) -> HTMLResponse:
        return render(self.urls, template, **self._with_switcher(values))

    def _with_switcher(self, values: dict[str, object]) -> dict[str, object]:
        """A page that is about a path offers the same path in the other projects."""
        path = values.get("path")
        name = str(path).partition("/")[0]
        missing = next((e.missing for e in self.browser.workspace.projects() if e.name == name), [])
        counterparts = (
            self.browser.workspace.counterparts(str(path)) if path and not is_paste(name) else {}
        )
        pastes = {"takes_pastes": bool(self.pastes), "is_paste": is_paste(name)}
        about = {"missing": missing, "generation": self.browser.generation}
        return {"counterparts": counterparts, **about, **pastes, **values}

    def stream(self, template: str, /, **values: object) -> StreamingResponse:
        """Sends a long page so that its top can be read while the rest is being made."""
        page = environment.get_template(template).stream(
            urls=self.urls, **self._with_switcher(values)
        )
        page.enable_buffering(PIECES_AT_ONCE)
        return StreamingResponse(page, media_type="text/html")


async def _context(request: Request) -> RequestContext:
    watcher: IndexWatcher = request.app.state.watcher
    activities = watcher.activities()
    if watcher.is_stale:
        await run_in_threadpool(watcher.refresh)
    settings = request.app.state.settings
    browser = watcher.browser(settings.search_seconds, settings.repository, activities)
    request.state.generation, request.state.browser = browser.generation, browser
    return RequestContext(browser, urls_for(request), watcher.pastes, settings.editor_url)


Context = Annotated[RequestContext, Depends(_context)]


def _require_version(request: Request, context: Context, v: str = "") -> None:
    if v and (path := request.path_params.get("path") or request.query_params.get("path")):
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
