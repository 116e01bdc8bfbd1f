"""Findings, as pages and in the API."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request
from fastapi.responses import HTMLResponse

from app import models
from app.errors import NotFoundError
from app.query_language.words import member_named
from app.routes.context import API_ERRORS, Context, Cursor, Limit, render
from app.routes.pending import ON_FINDINGS, pending_for
from app.values.findings import FindingFilter, Grouping
from indexer.model.findings import Severity, Stage

router = APIRouter(dependencies=[ON_FINDINGS])

_YES_OR_NO = "^(true|false|)$"


def _filter(
    path: Annotated[str, Query(description="A file or a folder.")] = "",
    stage: Annotated[str, Query(description="parse, verify or crash.")] = "",
    severity: Annotated[str, Query(description="error, warning or note.")] = "",
    expected: Annotated[str, Query(pattern=_YES_OR_NO)] = "",
    message: Annotated[str, Query(description="A whole message.")] = "",
    check: Annotated[str, Query(description="PATH:LINE of a check in LLVM's sources.")] = "",
    skew: Annotated[str, Query(pattern=_YES_OR_NO, description="Likely version skew.")] = "",
    new: Annotated[str, Query(pattern=_YES_OR_NO, description="New since the last index.")] = "",
    folder: Annotated[str, Query(description="A folder, without those within it.")] = "",
) -> FindingFilter:
    return FindingFilter(
        path,
        member_named(Stage, stage) if stage else None,
        member_named(Severity, severity) if severity else None,
        expected == "true" if expected else None,
        message or None,
        check or None,
        skew == "true" if skew else None,
        new == "true" if new else None,
        folder,
    )


Only = Annotated[FindingFilter, Depends(_filter)]


@router.get("/api/findings", responses=API_ERRORS)
def findings(
    context: Context, only: Only, limit: Limit = 200, cursor: Cursor = None
) -> models.Findings:
    """What LLVM says of the IR: the unexpected first, and otherwise in order of path and line."""
    page = context.browser.findings.matching(only, cursor, limit)
    found = [models.Finding.of_file(each) for each in page.items]
    return models.Findings(
        total=page.total, findings=found, next=page.next, pending=context.pending
    )


@router.get("/findings", include_in_schema=False)
def findings_page(
    request: Request,
    context: Context,
    only: Only,
    by: Grouping = Grouping.MESSAGE,
    cursor: Cursor = None,
) -> HTMLResponse:
    """Pages through the groups, or through the rows if there is one group."""

    def link(**changes: str | None) -> str:
        given = {name: value for name, value in request.query_params.items() if value}
        return context.urls.to("findings", **{**given, "cursor": None, **changes})

    found, problem = None, None
    try:
        found = context.browser.findings.page(only, by, cursor)
    except NotFoundError as error:  # The form stays, with what was typed.
        if pending_for(request, error.awaits):
            raise
        problem = str(error)
    values = {"only": only, "by": by, "found": found, "problem": problem, "link": link}
    return render(request, "findings.html", 404 if problem else 200, **values)


@router.get("/checks", include_in_schema=False)
def checks_page(context: Context) -> HTMLResponse:
    return context.render("checks.html", coverages=context.browser.findings.check_coverage())
