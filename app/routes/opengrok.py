"""The read-only part of OpenGrok's REST API, for its clients."""

import time
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request
from fastapi.responses import Response
from markupsafe import escape
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from app.queries.folders import list_folder
from app.queries.outline import definitions_in
from app.queries.paging import Window
from app.queries.search.matches import Line
from app.queries.search.opengrok import query_from_fields
from app.queries.search.parsing import MAX_LENGTH, parse
from app.queries.search.running import Hit, Search
from app.queries.suggesting import phrases
from app.routes.browsing import raw
from app.routes.context import API_ERRORS, MAX_POSITION, CurrentVisit
from indexer.model import Role

SUGGESTIONS = 10

router = APIRouter(prefix="/api/v1", tags=["OpenGrok"], responses=API_ERRORS)

Count = Annotated[int, Query(ge=0, le=MAX_POSITION)]
Typed = Annotated[str, Query(max_length=MAX_LENGTH)]
Names = Annotated[list[str], Query(default_factory=list)]


class _Camel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True)


class SearchHit(_Camel):
    line: str = Field(description="Escaped HTML, with <b> around the matches.")
    line_number: str
    tag: str | None


class SearchResult(_Camel):
    time: int
    result_count: int = Field(description="Of files. An upper bound if `truncated`.")
    start_document: int
    end_document: int = Field(description="Inclusive.")
    results: dict[str, list[SearchHit]]
    truncated: bool


class FileDefinition(_Camel):
    type: str
    signature: str
    text: str
    symbol: str
    line: int
    line_start: int
    line_end: int
    namespace: str | None


class DirectoryEntry(_Camel):
    path: str
    num_lines: int
    loc: int = Field(description="The same as `numLines`.")
    date: int
    description: None = None
    path_description: str = ""
    is_directory: bool
    size: int | None


class Suggestion(_Camel):
    phrase: str
    projects: list[str]
    score: int


class SuggestResult(_Camel):
    time: int
    suggestions: list[Suggestion]
    identifier: str
    query_text: str
    partial_result: bool = False


def _milliseconds_since(started: float) -> int:
    return round(1000 * (time.monotonic() - started))


def _search_hit(line: Line) -> SearchHit:
    text, position, pieces = line.text, 0, []
    for start, end in line.columns:
        pieces.append(
            f"{escape(text[position : start - 1])}<b>{escape(text[start - 1 : end - 1])}</b>"
        )
        position = end - 1
    html = "".join(pieces) + str(escape(text[position:]))
    tag = line.kind.label if line.kind and line.role is Role.DEFINITION else None
    return SearchHit(line=html, line_number=str(line.number), tag=tag)


def _file_hits(hit: Hit) -> tuple[str, list[SearchHit]]:
    no_line = SearchHit(line="...", line_number="", tag=None)
    return f"/{hit.path}", [*map(_search_hit, hit.lines)] or [no_line]


@router.get("/search")
def search_files(
    visit: CurrentVisit,
    projects: Names,
    full: str = "",
    definition: Annotated[str, Query(alias="def")] = "",
    defs: str = "",
    symbol: str = "",
    refs: str = "",
    path: str = "",
    type: str = "",
    hist: str = "",
    maxresults: Count = 1000,
    maxhitsperfile: Count = 0,
    start: Count = 0,
) -> SearchResult:
    """Matching lines by file."""
    started = time.monotonic()
    names = {"defs": definition or defs, "refs": symbol or refs}
    text = query_from_fields(
        full=full, path=path, language=type, hist=hist, projects=projects, **names
    )
    search = Search(visit.catalog, parse(text), visit.seconds)
    results = search.page(Window("", 0, maxresults), maxhitsperfile, _file_hits, skip=start)
    count, is_exact = search.count()
    return SearchResult(
        results=dict(results.hits),
        time=_milliseconds_since(started),
        result_count=count,
        start_document=start,
        end_document=max(start + len(results.hits) - 1, 0),
        truncated=results.truncated or not is_exact,
    )


@router.get("/projects")
@router.get("/projects/indexed")
def projects(visit: CurrentVisit) -> list[str]:
    """The projects' names."""
    return list(visit.catalog.projects)


@router.get(
    "/file/content", response_class=Response, responses={200: {"content": {"text/plain": {}}}}
)
def file_content(visit: CurrentVisit, request: Request, path: str) -> Response:
    """The text. With `Accept: application/octet-stream`, or for a binary file, the bytes."""
    document = visit.catalog.locate(path)[1]
    if not document.file.lines or "octet-stream" in request.headers.get("accept", ""):
        return raw(visit, path)
    return Response(document.text, media_type="text/plain")


@router.get("/file/defs")
def file_definitions(visit: CurrentVisit, path: str) -> list[FileDefinition]:
    """What a file defines, without its locals."""
    return [
        FileDefinition(
            type=each.kind.label,
            signature=each.signature,
            text=each.text,
            symbol=each.name,
            line=each.line,
            line_start=each.column - 1,
            line_end=each.column - 1 + each.length,
            namespace=each.qualifier.rpartition("::")[0] or None,
        )
        for each in definitions_in(visit.catalog.locate(path)[1])
    ]


@router.get("/list")
def list_directory(visit: CurrentVisit, path: str) -> list[DirectoryEntry]:
    """A folder's entries. For `/`, the projects."""
    prefix, entries = list_folder(visit.catalog, path)
    return [
        DirectoryEntry(
            path=f"/{prefix}{entry.name}",
            num_lines=entry.lines,
            loc=entry.lines,
            date=max(file.modified_ns for file in entry.files) // 10**6,
            is_directory=entry.is_folder,
            size=None if entry.is_folder else entry.size,
        )
        for entry in entries
    ]


@router.get("/suggest")
def suggest_phrases(
    visit: CurrentVisit,
    field: Literal["full", "defs", "refs", "path"],
    projects: Names,
    more_projects: Annotated[list[str], Query(alias="projects[]", default_factory=list)],
    caret: Count = MAX_POSITION,
    full: Typed = "",
    defs: Typed = "",
    refs: Typed = "",
    path: Typed = "",
) -> SuggestResult:
    """Completions for the word that ends at the caret."""
    started = time.monotonic()
    text = {"full": full, "defs": defs, "refs": refs, "path": path}[field]
    word = text[:caret].rpartition(" ")[2]
    names = [name for each in projects + more_projects for name in each.split(",") if name]
    chosen = [visit.catalog.project(name) for name in names or visit.catalog.projects]
    found = phrases(chosen, word, SUGGESTIONS, of_paths=field == "path")
    return SuggestResult(
        time=_milliseconds_since(started),
        suggestions=[
            Suggestion(phrase=phrase, projects=list(files), score=sum(files.values()))
            for phrase, files in found.items()
        ],
        identifier=word,
        query_text=text,
    )


@router.get("/system/ping", response_class=Response)
async def ping() -> Response:
    """200, with no content."""
    return Response()


@router.get("/system/indextime")
def index_time(visit: CurrentVisit) -> str:
    """When the newest index was written, in ISO 8601."""
    return max(project.index.indexed for project in visit.catalog.projects.values())
