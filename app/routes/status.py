"""How far the indexes are. These routes answer before any file is served, too."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app import models
from app.routes.context import API_ERRORS, LatestBrowser, render

router = APIRouter(responses=API_ERRORS)

POLLED = "/fragment/progress"


@router.get("/api/status")
async def status(browser: LatestBrowser) -> models.Status:
    """What is still to be done for each project, and what its indexer is doing."""
    projects = list(map(models.ProjectStatus.of, browser.status))
    return models.Status(projects=projects, pending=browser.workspace.pending())


@router.get(POLLED, include_in_schema=False)
async def progress(request: Request, browser: LatestBrowser) -> HTMLResponse:
    """Every open page asks for this all the time, so it reads nothing from an index."""
    return render(request, "parts/work.html")
