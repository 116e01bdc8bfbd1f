"""Logs, blame, branches and tags, as pages and in the API."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Query
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel, Field

from app.models import Paged
from app.routes.context import (
    API_ERRORS,
    MAX_POSITION,
    SAME_VERSION,
    Context,
    Cursor,
    Limit,
    LineOrColumn,
)
from app.routes.pending import ON_TEXT, WITH_HEADER
from app.values.history import Commit, CommitSearch, Landing, Version
from app.values.places import MAX_LIMIT

COMMITS_ON_PAGE = 50
REFS_ON_PAGE = 500

router = APIRouter(responses=API_ERRORS, dependencies=[ON_TEXT])

Revision = Annotated[str | None, Query(description="A revision. By default, what is indexed.")]


async def _sought(
    message: Annotated[str, Query(description="A part of the message, in any case.")] = "",
    author: Annotated[str, Query(description="A part of the author's name or address.")] = "",
    code: Annotated[str, Query(description="Text that is added or removed, as for git's -S.")] = "",
) -> CommitSearch:
    return CommitSearch(message.strip(), author.strip(), code)


Sought = Annotated[CommitSearch, Depends(_sought)]


class LoggedCommit(BaseModel):
    commit: str | None = Field(description="The whole hash. Null for lines not committed.")
    author: str | None
    date: str | None = Field(description="The author's, in ISO 8601.")
    summary: str | None


class Hunk(LoggedCommit):
    line: int
    lines: int


class Blame(Paged):
    hunks: list[Hunk]
    truncated: bool = Field(description="The clone is shallow, so its first commit has too much.")


class Log(Paged):
    commits: list[LoggedCommit]
    truncated: bool = Field(description="Older commits exist, or may, and cannot be shown.")


def _fields(commit: Commit | None) -> dict[str, str | None]:
    values = (commit.hash, commit.author, commit.date, commit.summary) if commit else [None] * 4
    return dict(zip(LoggedCommit.model_fields, values, strict=True))


@router.get("/api/blame")
def blame(
    context: Context, path: str, r: Revision = None, limit: Limit = MAX_LIMIT, cursor: Cursor = None
) -> Blame:
    """The commit that last changed each run of lines, in order."""
    page = context.browser.history.blame(path, r, cursor, limit)
    hunks = [Hunk(line=e.line, lines=e.lines, **_fields(e.commit)) for e in page.items]
    return Blame(hunks=hunks, truncated=page.truncated, next=page.next, pending=context.pending)


@router.get("/api/log")
def log(
    context: Context,
    path: str,
    search: Sought,
    r: Revision = None,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Log:
    """The commits that changed a file or a folder, the newest first."""
    page = context.browser.history.log(path, r, cursor, limit, search)
    commits = [LoggedCommit(**_fields(each.commit)) for each in page.items]
    return Log(commits=commits, truncated=page.truncated, next=page.next, pending=context.pending)


@router.get("/fragment/blame/{path:path}", include_in_schema=False, dependencies=[SAME_VERSION])
def blame_gutter(context: Context, path: str, r: Revision = None) -> HTMLResponse:
    hunks = context.browser.history.blame(path, r, None, MAX_POSITION)
    return context.render("blame.html", hunks=hunks, project=path.partition("/")[0])


@router.get("/history/{path:path}", include_in_schema=False)
def log_page(
    context: Context, path: str, search: Sought, r: Revision = None, cursor: Cursor = None
) -> HTMLResponse:
    path = path.strip("/")
    page = context.browser.history.log(path, r, cursor, COMMITS_ON_PAGE, search)
    is_file = not any(each.startswith(f"{path}/") for e in page.items for each in e.paths)
    values = {"is_file": is_file, "is_served": context.browser.files.has(path)}
    sought = {name: text or None for name, text in vars(search).items()}
    return context.render("log.html", path=path, page=page, revision=r, sought=sought, **values)


@router.get("/revisions/{project}", include_in_schema=False)
def refs_page(context: Context, project: str, cursor: Cursor = None) -> HTMLResponse:
    page = context.browser.history.refs(project, cursor, REFS_ON_PAGE)
    return context.render("refs.html", path=project, page=page)


@router.get("/same-line/{path:path}", include_in_schema=False)
def same_line(context: Context, path: str, r: str, line: LineOrColumn = 1) -> RedirectResponse:
    """Leads from a line of a revision to its place in the served file."""
    return _to(context, context.browser.history.same_line(line, Version(path, r), Version(path)))


@router.get("/before/{path:path}", include_in_schema=False)
def line_before(context: Context, path: str, r: str, line: LineOrColumn = 1) -> RedirectResponse:
    """Leads from a line that the commit is blamed for to where it stood before."""
    return _to(context, context.browser.history.line_before(path, r, line), a="true", by=r)


def _to(
    context: Context, landing: Landing, a: str | None = None, by: str | None = None
) -> RedirectResponse:
    to = landing.version
    why = {"arrival": landing.arrival, "by": by} if landing.arrival else {}
    page = context.urls.to("xref", to.path, r=to.revision, a=a, **why)
    return RedirectResponse(f"{page}#{landing.line}")


class HistoryEntry(BaseModel):
    revision: str
    date: int
    author: str
    tags: None = None
    message: str
    files: list[str] | None


class OpenGrokHistory(BaseModel):
    entries: list[HistoryEntry]
    start: int
    count: int
    total: int


class Annotation(BaseModel):
    revision: str
    author: str
    description: str
    version: str


@router.get("/api/v1/history", tags=["OpenGrok"], responses=WITH_HEADER)
def opengrok_history(
    context: Context,
    path: str,
    with_files: Annotated[bool, Query(alias="withFiles")] = False,
    start: Annotated[int, Query(ge=0, le=MAX_POSITION)] = 0,
    limit: Annotated[int, Query(alias="max", ge=1, le=MAX_POSITION)] = 1000,
) -> OpenGrokHistory:
    """The commits that changed a file or a folder."""
    whole = context.browser.history.log(path, None, None, MAX_POSITION - 1).items
    entries = [
        HistoryEntry(
            revision=each.commit.hash,
            date=int(1000 * datetime.fromisoformat(each.commit.date).timestamp()),
            author=each.commit.author,
            message=f"{each.commit.summary}\n\n{each.commit.body}".strip(),
            files=[f"/{path}" for path in each.paths] if with_files else None,
        )
        for each in whole[start : start + limit]
    ]
    return OpenGrokHistory(entries=entries, start=start, count=len(entries), total=len(whole))


@router.get("/api/v1/annotation", tags=["OpenGrok"], responses=WITH_HEADER)
def opengrok_annotation(context: Context, path: str, revision: Revision = None) -> list[Annotation]:
    """One entry for each line. `version` ranks its commit among those of the file's lines."""
    hunks = context.browser.history.blame(path, revision, None, MAX_POSITION).items
    dates = {e.commit.hash: datetime.fromisoformat(e.commit.date) for e in hunks if e.commit}
    ranks = {hash: rank for rank, hash in enumerate(sorted(dates, key=dates.__getitem__), 1)}
    uncommitted = Commit("", "", "", "Not committed")
    return [
        Annotation(
            revision=commit.hash,
            author=commit.author,
            description=commit.summary,
            version=f"{ranks.get(commit.hash, len(ranks))}/{len(ranks)}",
        )
        for hunk in hunks
        for commit in [hunk.commit or uncommitted] * hunk.lines
    ]
