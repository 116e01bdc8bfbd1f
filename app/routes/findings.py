"""Findings, as pages and in the API."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import HTMLResponse

from app import models
from app.queries.findings import FindingFilter, by_message, list_findings, verifier_checks
from app.queries.search.values import member_named
from app.routes.context import API_ERRORS, CurrentVisit, Cursor, Limit
from indexer.findings import Severity, Stage

GROUPS_ON_PAGE = 100
FINDINGS_IN_GROUP = 5
FINDINGS_ON_PAGE = 200

router = APIRouter()


def _filter(
    path: Annotated[str, Query(description="A file or a folder.")] = "",
    stage: Annotated[str, Query(description="parse, verify or crash.")] = "",
    severity: Annotated[str, Query(description="error, warning or note.")] = "",
    expected: Annotated[str, Query(pattern="^(true|false|)$")] = "",
    message: Annotated[str, Query(description="A whole message.")] = "",
    check: Annotated[str, Query(description="PATH:LINE of a check in LLVM's sources.")] = "",
) -> FindingFilter:
    return FindingFilter(
        path,
        member_named(Stage, stage) if stage else None,
        member_named(Severity, severity) if severity else None,
        expected == "true" if expected else None,
        message or None,
        check or None,
    )


Only = Annotated[FindingFilter, Depends(_filter)]


@router.get("/api/findings", responses=API_ERRORS)
def findings(
    visit: CurrentVisit, only: Only, limit: Limit = 200, cursor: Cursor = None
) -> models.Findings:
    """What LLVM says of the IR: the unexpected first, and otherwise in order of path and line."""
    page = visit.window(cursor, limit).cut(list_findings(visit.catalog, only))
    found = [
        models.Finding.of_file(each.path, each.finding, list(map(models.Location.of, each.checks)))
        for each in page.items
    ]
    return models.Findings(total=page.total, findings=found, next=page.next)


@router.get("/findings", include_in_schema=False)
def findings_page(
    request: Request, visit: CurrentVisit, only: Only, cursor: Cursor = None
) -> HTMLResponse:
    """Pages through the groups, or through the findings themselves if there is one message."""
    found = list_findings(visit.catalog, only)
    is_narrow = bool(only.message or only.check)
    window = visit.window(cursor, FINDINGS_ON_PAGE if is_narrow else GROUPS_ON_PAGE)
    groups = by_message(window.cut(found).items if is_narrow else found)

    def link(**changes: str | None) -> str:
        given = {name: value for name, value in request.query_params.items() if value}
        return visit.urls.to("findings", **{**given, "cursor": None, **changes})

    return visit.render(
        "findings.html",
        only=only,
        findings=[each.finding for each in found],
        groups=groups if is_narrow else window.cut(groups).items,
        shown=FINDINGS_ON_PAGE if is_narrow else FINDINGS_IN_GROUP,
        window=window,
        page=window.cut(found if is_narrow else groups),
        link=link,
    )


@router.get("/checks", include_in_schema=False)
def checks_page(visit: CurrentVisit) -> HTMLResponse:
    projects = [(project, *verifier_checks(project)) for project in visit.catalog.projects.values()]
    return visit.render("checks.html", projects=[each for each in projects if each[2]])
