"""The only routes that write: pasting, optimizing, and deleting a paste."""

from functools import partial
from typing import Annotated

from anyio import fail_after
from fastapi import APIRouter, Depends, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import Field
from starlette.requests import ClientDisconnect

from app.errors import BadQueryError, NotFoundError
from app.models import Answer
from app.queries.workspace.pastes import Pastes
from app.routes.context import API_ERRORS, Context
from app.routes.paste_queue import PasteQueue
from app.routes.pending import depends_on

SECONDS_TO_SEND = 60

router = APIRouter(responses=API_ERRORS, dependencies=[depends_on()])

_ANY_FILE = {
    "requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string"}}}}
}


async def _folder(request: Request) -> Pastes:
    pastes: Pastes | None = request.app.state.watcher.pastes
    if not pastes:
        raise NotFoundError("pastes are off: start the server with --pastes FOLDER", awaits=())
    return pastes


Folder = Annotated[Pastes, Depends(_folder)]


class Pasted(Answer):
    path: str = Field(description="Every route that takes a path takes this one.")
    url: str = Field(description="Of its page, from the server's root.")


@router.post("/api/pastes", status_code=201, openapi_extra=_ANY_FILE)
async def paste(request: Request, context: Context, pastes: Folder, name: str = "") -> Pasted:
    """Keeps the body as a file. Its name helps to tell its language."""
    queue: PasteQueue = request.app.state.pasting
    async with queue.place():
        await run_in_threadpool(pastes.require_room)
        content = await _body(request)
        add = partial(request.app.state.watcher.add_paste, name, content)
        async with queue.storing(request, add, pastes.delete) as path:
            return Pasted(path=path, url=context.urls.xref(path), pending=context.pending)


@router.delete("/api/pastes", status_code=204)
def delete(pastes: Folder, path: str) -> None:
    """Deletes the paste, and the logs that Optimize made from it."""
    pastes.delete(path)


@router.get("/paste", include_in_schema=False)
def form(request: Request, context: Context, pastes: Folder, deleted: bool = False) -> HTMLResponse:
    megabytes = request.app.state.settings.paste_megabytes
    return context.render("paste.html", megabytes=megabytes, deleted=deleted)


@router.post("/unpaste/{project}", include_in_schema=False)
def delete_from_page(context: Context, pastes: Folder, project: str) -> RedirectResponse:
    pastes.delete(project)
    return RedirectResponse(context.urls.to("paste", deleted="true"), 303)


@router.post("/optimize/{path:path}", include_in_schema=False)
async def optimize(
    request: Request,
    context: Context,
    pastes: Folder,
    path: str,
    level: Annotated[int, Query(ge=1, le=3)],
) -> RedirectResponse:
    queue: PasteQueue = request.app.state.pasting
    async with queue.place():
        module = await run_in_threadpool(context.browser.timelines.valid_module, path)
        _require_size(request, len(module))
        add = partial(pastes.add_optimized, path, module, level)
        # The log stays if this client leaves: its second click may be waiting for the same.
        async with queue.storing(request, add) as log:
            return RedirectResponse(context.urls.to("timeline", log), 303)


async def _body(request: Request) -> bytes:
    declared, content = request.headers.get("content-length", ""), bytearray()
    _require_size(request, int(declared) if declared.isdecimal() else 0)
    try:
        with fail_after(SECONDS_TO_SEND):
            async for piece in request.stream():
                content += piece
                _require_size(request, len(content))
    except TimeoutError as error:
        raise HTTPException(408, f"a paste must arrive within {SECONDS_TO_SEND} s") from error
    except ClientDisconnect as error:
        raise BadQueryError("the paste was cut off") from error
    return bytes(content)


def _require_size(request: Request, size: int) -> None:
    if size > (megabytes := request.app.state.settings.paste_megabytes) << 20:
        raise HTTPException(
            413, f"a paste may have {megabytes} MiB at most; a log can be compressed"
        )
