"""Errors as answers: JSON under /api, a page elsewhere."""

from collections.abc import Sequence

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from starlette.exceptions import HTTPException

from app import models
from app.errors import (
    BadQueryError,
    ChangedFileError,
    NoRoomError,
    NotFoundError,
    NotReadyError,
    StaleCursorError,
)
from app.rendering.prose import unfinished
from app.routes.context import path_in, render, urls_for
from app.routes.pending import pending_for
from indexer.errors import DamagedIndexError, UserError
from indexer.model.stages import Stage
from indexer.tree.git import GitUnavailableError

RETRY_SECONDS = 5

_STATUS = {
    GitUnavailableError: 424,
    ChangedFileError: 409,
    StaleCursorError: 410,
    NoRoomError: 507,
    NotReadyError: 503,
    DamagedIndexError: 503,
}
_FIELDS = ("full", "defs", "refs", "path", "type", "hist", "project")


def _as_terms(field: str, texts: list[str]) -> str:
    """Writes an OpenGrok field that did not parse much as our search box would have it."""
    if field == "project":
        return f"( {' OR '.join(f'project:{each}' for each in texts)} )"
    words = texts[-1].split()
    is_bare = field == "full" or '"' in texts[-1]
    terms = (w if w in ("AND", "OR", "NOT") else f"{field}:{w}" for w in words)
    return f"{field}:{texts[-1]}" if is_bare else " ".join(terms)


def error_response(
    request: Request,
    status: int,
    detail: str,
    position: int | None = None,
    *,
    is_passing: bool = False,
    pending: Sequence[Stage] = (),
) -> Response:
    """A 503 that is not passing waits for an index, or for a stage of one."""
    response: Response
    if request.scope["path"].removeprefix(urls_for(request).root).startswith("/api/"):
        error = models.Error(detail=detail, pending=list(pending))
        response = JSONResponse(error.model_dump(exclude_defaults=True), status)
    elif status == 503 and not is_passing and request.method == "GET":
        response = render(request, "unready.html", status, detail=detail)
    else:
        response = _error_page(request, status, detail, position)
    response.headers["Cache-Control"] = "no-store"
    if status == 503:
        response.headers["Retry-After"] = str(RETRY_SECONDS)
    return response


def _error_page(request: Request, status: int, detail: str, position: int | None) -> Response:
    urls, given = urls_for(request), request.query_params
    fields = [_as_terms(name, given.getlist(name)) for name in _FIELDS if given.get(name)]
    is_search = request.scope["path"].removeprefix(urls.root).split("/")[1] in (
        "search",
        "s",
        "more",
    )
    query = " ".join(filter(None, [given.get("q"), *fields])) if is_search else ""
    file = path_in(request)
    browser = getattr(request.state, "browser", None)
    afresh = request.url.remove_query_params(["cursor", "before"])
    return render(
        request,
        "error.html",
        status,
        detail=detail,
        code=status,
        query=query,
        position=None if fields else position,
        afresh=f"?{afresh.query}",
        file=file,
        places=browser.search.places_meant(file) if browser and file and status == 404 else [],
        line=given.get("line"),
    )


def _not_found(request: Request, error: NotFoundError) -> Response:
    """Only a first index makes it a 503. During an update, the last complete index answers."""
    state = request.state
    if error.awaits is not None:
        state.stages = error.awaits
    pending = pending_for(request)
    if pending and state.browser.workspace.lacking(pending, state.path):
        detail = f"so far, {error}: {unfinished(pending)}"
        return error_response(request, 503, detail, pending=pending)
    return error_response(request, 404, str(error), pending=pending)


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(UserError)
    def _user(request: Request, error: UserError) -> Response:
        if isinstance(error, NotFoundError):
            return _not_found(request, error)
        position = error.position if isinstance(error, BadQueryError) else None
        return error_response(request, _STATUS.get(type(error), 400), str(error), position)

    @app.exception_handler(RequestValidationError)
    def _invalid(request: Request, error: RequestValidationError) -> Response:
        causes = (f"{each['loc'][-1]}: {each['msg']}" for each in error.errors())
        return error_response(request, 422, "; ".join(causes))

    @app.exception_handler(HTTPException)
    def _http(request: Request, error: HTTPException) -> Response:
        response = error_response(request, error.status_code, error.detail, is_passing=True)
        response.headers.update(error.headers or {})
        return response
