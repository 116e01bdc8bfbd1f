"""The read-only part of OpenGrok's REST API, for its clients."""

import mimetypes
import time
from importlib.metadata import version
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Query, Request
from fastapi.responses import PlainTextResponse, Response
from markupsafe import escape
from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from app.query_language.opengrok import query_from_fields
from app.query_language.parse import MAX_LENGTH
from app.query_language.stages import stages_of
from app.routes.context import API_ERRORS, MAX_POSITION, Context
from app.routes.files import raw
from app.routes.pending import ON_SYMBOLS, ON_TEXT, WITH_HEADER, depends_on
from app.values import search
from indexer.model.records import Role
from indexer.model.stages import Stage

SUGGESTIONS = 10

router = APIRouter(
    prefix="/api/v1", tags=["OpenGrok"], responses=API_ERRORS | WITH_HEADER, dependencies=[ON_TEXT]
)

Count = Annotated[int, Query(ge=0, le=MAX_POSITION)]
Typed = Annotated[str, Query(max_length=MAX_LENGTH)]
SuggestedField = Literal["full", "defs", "refs", "path"]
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


class SuggesterConfig(_Camel):
    enabled: bool = True
    max_results: int = SUGGESTIONS
    min_chars: int = 0
    allowed_projects: None = None
    max_projects: int = 2**31 - 1
    allowed_fields: list[str] = list(get_args(SuggestedField))
    allow_complex_queries: bool = False
    allow_most_popular: bool = False
    show_scores: bool = False
    show_projects: bool = True
    show_time: bool = False
    rebuild_cron_config: None = None
    build_termination_time: int = 0
    time_threshold: int = 0


def _milliseconds_since(started: float) -> int:
    return round(1000 * (time.monotonic() - started))


def _search_hit(line: search.Line) -> SearchHit:
    text, position, pieces = line.text, 0, []
    for start, end in line.columns:
        pieces.append(
            f"{escape(text[position : start - 1])}<b>{escape(text[start - 1 : end - 1])}</b>"
        )
        position = end - 1
    html = "".join(pieces) + str(escape(text[position:]))
    tag = line.kind.label if line.kind and line.role is Role.DEFINITION else None
    return SearchHit(line=html, line_number=str(line.number), tag=tag)


def _file_hits(hit: search.SearchHit[search.Line]) -> tuple[str, list[SearchHit]]:
    no_line = SearchHit(line="...", line_number="", tag=None)
    return f"/{hit.path}", [*map(_search_hit, hit.lines)] or [no_line]


@router.get("/search")
def search_files(
    context: Context,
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
    results, count = context.browser.search.results_and_count(
        text, start, maxresults, maxhitsperfile
    )
    context.depends_on(stages_of(text, has_lines=bool(results.hits)))
    return SearchResult(
        results=dict(map(_file_hits, results.hits)),
        time=_milliseconds_since(started),
        result_count=count.files,
        start_document=start,
        end_document=max(start + len(results.hits) - 1, 0),
        truncated=results.truncated or not count.is_exact,
    )


@router.get("/projects")
@router.get("/projects/indexed")
def projects(context: Context) -> list[str]:
    """The projects' names."""
    return [project.name for project in context.browser.workspace.projects()]


@router.get("/projects/{project}/files")
def project_files(context: Context, project: str) -> list[str]:
    """The paths of all its files."""
    return [f"/{path}" for path in context.browser.files.paths_in(project)]


@router.get("/projects/{project}/repositories")
def project_repositories(context: Context, project: str) -> list[str]:
    """The project's own path if its history is served, and else none."""
    return [f"/{project}"] if context.browser.history.provenance(project).has_history else []


@router.get("/projects/{project}/repositories/type")
def repository_types(context: Context, project: str) -> list[str]:
    """Only git is read."""
    return ["git" for _ in project_repositories(context, project)]


@router.get("/groups")
@router.get("/messages")
def nothing_configured() -> list[str]:
    """Always empty: LLXR has no groups of projects, and shows no messages."""
    return []


@router.get("/file/genre", response_class=PlainTextResponse)
def file_genre(context: Context, path: str) -> str:
    """`PLAIN` for text, and else `IMAGE` or `DATA`."""
    if not context.browser.files.info(path).is_binary:
        return "PLAIN"
    media_type = mimetypes.guess_type(path)[0] or ""
    return "IMAGE" if media_type.startswith("image/") else "DATA"


@router.get(
    "/file/content",
    response_class=Response,
    responses={200: WITH_HEADER[200] | {"content": {"text/plain": {}}}},
)
def file_content(context: Context, request: Request, path: str) -> Response:
    """The text. With `Accept: application/octet-stream`, or for a binary file, the bytes."""
    wants_bytes = "octet-stream" in request.headers.get("accept", "")
    if wants_bytes or not context.browser.files.info(path).lines:
        return raw(context, path)
    return Response(context.browser.files.text(path), media_type="text/plain")


@router.get("/file/defs", dependencies=[ON_SYMBOLS])
def file_definitions(context: Context, path: str) -> list[FileDefinition]:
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
        for each in context.browser.files.definitions_in(path)
    ]


@router.get("/list")
def list_directory(context: Context, path: str) -> list[DirectoryEntry]:
    """A folder's entries. For `/`, the projects."""
    return [
        DirectoryEntry(
            path=f"/{entry.path}",
            num_lines=entry.lines,
            loc=entry.lines,
            date=entry.modified_ns // 10**6,
            is_directory=entry.is_folder,
            size=None if entry.is_folder else entry.size,
        )
        for entry in context.browser.files.folder(path).entries
    ]


@router.get("/suggest")
def suggest_phrases(
    context: Context,
    field: SuggestedField,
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
    found = context.browser.search.completions(word, names, SUGGESTIONS, of_paths=field == "path")
    context.depends_on([Stage.TEXT] if field == "path" else [Stage.TEXT, Stage.SYMBOLS])
    return SuggestResult(
        time=_milliseconds_since(started),
        suggestions=[
            Suggestion(phrase=phrase, projects=list(files), score=sum(files.values()))
            for phrase, files in found.items()
        ],
        identifier=word,
        query_text=text,
    )


@router.get("/suggest/config")
def suggester_config() -> SuggesterConfig:
    """What `/suggest` offers. Nothing is rebuilt on a schedule."""
    return SuggesterConfig()


@router.get("/system/version", response_class=PlainTextResponse)
def system_version() -> str:
    """LLXR's version, with its name where OpenGrok has a commit."""
    return f"{version('llxr')} (LLXR)"


@router.get("/system/ping", response_class=Response)
async def ping() -> Response:
    """200, with no content."""
    return Response()


@router.get("/system/indextime", dependencies=[depends_on(*Stage)])
def index_time(context: Context) -> str:
    """When the newest index was written, in ISO 8601."""
    return max(project.indexed for project in context.browser.workspace.projects())
