"""Putting the web app together."""

from importlib.metadata import version

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles

from app.queries.catalog import Catalog
from app.routes import (
    api,
    beside,
    browsing,
    findings,
    graph,
    opengrok,
    relations,
    searching,
    symbols,
)
from app.routes.errors import handle_errors
from app.settings import Settings
from indexer.data import data_folder


def create_app(settings: Settings) -> FastAPI:
    app = FastAPI(title="LLXR", version=version("llxr"), docs_url=None, redoc_url=None)
    app.state.catalog = Catalog.open(settings.db)
    app.state.settings = settings
    for routes in (browsing, beside, symbols, relations, searching, api, findings, graph, opengrok):
        app.include_router(routes.router)
    app.mount("/static", StaticFiles(directory=data_folder("static")))
    app.mount("/swagger", StaticFiles(packages=[("fastapi_offline", "static")]))
    app.add_middleware(CORSMiddleware, allow_origins=settings.cors_origins, allow_headers=["*"])
    handle_errors(app)

    @app.get("/healthz")
    async def health() -> dict[str, str]:
        """200 once an index is served."""
        return {"status": "ok"}

    return app
