"""Putting the web app together."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from anyio import to_thread
from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.staticfiles import StaticFiles
from starlette.routing import Route

from app.errors import NotReadyError
from app.queries.workspace.pastes import Pastes
from app.queries.workspace.watcher import IndexWatcher
from app.routes import (
    admission,
    agents,
    api,
    caveats,
    comparing,
    files,
    findings,
    guards,
    history,
    opengrok,
    pastes,
    pending,
    related,
    search,
    status,
    symbols,
    timeline,
)
from app.routes.context import Context
from app.routes.errors import handle_errors
from app.routes.paste_queue import PasteQueue
from app.settings import Settings
from indexer.data import data_folder

THREADS = 2 * (admission.FRESH + admission.SLOW) + 8
"""The rest are for static files, pastes and pages that are being sent."""


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    to_thread.current_default_thread_limiter().total_tokens = THREADS
    yield
    await app.state.pasting.until_empty()


def _is_no_poll(record: logging.LogRecord) -> bool:
    return f"{status.POLLED} HTTP/" not in record.getMessage()


def pastes_of(settings: Settings) -> Pastes | None:
    if not settings.pastes:
        return None
    return Pastes(settings.pastes, settings.paste_folder_megabytes << 20, settings.llvm)


def create_app(
    settings: Settings,
    copies: Path | None = None,
    own_index: Path | None = None,
    *,
    must_start: bool = False,
) -> FastAPI:
    """IndexWatcher explains the arguments after the settings."""
    app = FastAPI(
        title="LLXR",
        version=version("llxr"),
        docs_url=None,
        redoc_url=None,
        lifespan=_lifespan,
    )
    app.state.watcher = IndexWatcher(
        settings.db,
        wait=settings.wait,
        must_start=must_start,
        pastes=pastes_of(settings),
        copies=copies,
        own_index=own_index,
        for_pages=True,
    )
    app.state.pasting = PasteQueue()
    app.state.settings = settings
    for routes in (
        files,
        symbols,
        related,
        search,
        api,
        status,
        findings,
        history,
        comparing,
        timeline,
        pastes,
        opengrok,
    ):
        app.include_router(routes.router)
    app.router.routes.append(Route("/mcp", agents.McpEndpoint(app.state.watcher, settings)))
    app.mount("/static", StaticFiles(directory=data_folder("static")))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    handle_errors(app)
    logging.getLogger("uvicorn.access").addFilter(_is_no_poll)

    # A request meets these in the reverse order. A browser's preflight carries no token.
    app.add_middleware(caveats.Caveats)
    app.add_middleware(pending.PendingHeader)
    app.add_middleware(guards.ETags)
    app.add_middleware(admission.Admission, seconds=settings.seconds_for_request)
    app.add_middleware(guards.AccessControl, settings=settings)
    app.add_middleware(
        CORSMiddleware,
        allow_origins=settings.cors_origins,
        allow_headers=["*"],
        expose_headers=[pending.HEADER, caveats.HEADER, "Retry-After"],
    )
    app.add_middleware(GZipMiddleware, compresslevel=1)
    app.add_middleware(guards.RootPath, root_path=settings.root_path)

    @app.get(guards.HEALTH)
    async def health(context: Context) -> dict[str, str]:
        """200 once a complete index is served. With a SOURCE, it must be that one's."""
        projects = context.browser.status
        if not any(each.is_complete for each in [e for e in projects if e.is_own] or projects):
            raise NotReadyError("the first index is not complete yet")
        return {"status": "ok"}

    schema = app.openapi
    app.openapi = lambda: _with_token(schema())  # type: ignore[method-assign]
    return app


def _with_token(schema: dict[str, Any]) -> dict[str, Any]:
    """A guard checks the token, and no route, so FastAPI does not know of it."""
    about = "Needed only where the server has LLXR_TOKEN."
    token = {"type": "http", "scheme": "bearer", "description": about}
    components = schema["components"] | {"securitySchemes": {"token": token}}
    return schema | {"components": components, "security": [{}, {"token": []}]}
