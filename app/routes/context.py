"""What every route starts from."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from fastapi import Depends, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, StreamingResponse

from app import models
from app.queries.catalog import Catalog
from app.queries.errors import BadQueryError
from app.queries.paging import MAX_LIMIT, Window
from app.queries.related.subject import Subject
from app.queries.resolving import symbol_with_id
from app.queries.shelf import Shelf
from app.rendering.templates import environment
from app.rendering.urls import Urls
from indexer.model import Role

MAX_POSITION = 2**31 - 1
PIECES_AT_ONCE = 200
API_ERRORS: dict[int | str, dict[str, Any]] = {"4XX": {"model": models.Error}}

Position = Annotated[int, Query(ge=1, le=MAX_POSITION)]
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
class Visit:
    """One request's view of the indexes."""

    catalog: Catalog
    urls: Urls
    seconds: float
    """For a search."""

    def window(self, cursor: str | None, limit: int) -> Window:
        return Window.at(self.catalog.generation, cursor, limit)

    def render(self, template: str, /, **values: object) -> HTMLResponse:
        return render(self.urls, template, catalog=self.catalog, **values)

    def stream(self, template: str, /, **values: object) -> StreamingResponse:
        """For a long page, whose top can be read while the rest is being made."""
        page = environment.get_template(template).stream(
            urls=self.urls, catalog=self.catalog, **values
        )
        page.enable_buffering(PIECES_AT_ONCE)
        return StreamingResponse(page, media_type="text/html")


async def _visit(request: Request) -> Visit:
    shelf: Shelf = request.app.state.shelf
    if shelf.is_stale:
        await run_in_threadpool(shelf.refresh)
    catalog = shelf.catalog
    request.state.generation = catalog.generation
    return Visit(catalog, urls_for(request), request.app.state.settings.search_seconds)


CurrentVisit = Annotated[Visit, Depends(_visit)]


def _subject(
    visit: CurrentVisit,
    path: str | None = None,
    line: Annotated[int | None, Query(ge=1, le=MAX_POSITION)] = None,
    column: Annotated[int | None, Query(ge=1, le=MAX_POSITION)] = None,
    id: Annotated[str | None, Query(description="In place of path, line and column.")] = None,
) -> Subject:
    if id is not None:
        return Subject.of(symbol_with_id(visit.catalog, id))
    if path is None or line is None or column is None:
        raise BadQueryError("give either id, or all of path, line and column")
    return Subject.at_position(visit.catalog, path, line, column)


Asked = Annotated[Subject, Depends(_subject)]
