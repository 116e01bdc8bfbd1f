"""The JSON API."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query

from app import models
from app.queries import resolving
from app.queries.errors import NotFoundError
from app.queries.lookup import SymbolFilter, find_symbols
from app.queries.paging import MAX_LIMIT
from app.queries.references import Certainty, stream_references
from app.queries.related import related
from app.queries.search.parsing import parse
from app.queries.search.running import Search, lines_matching
from app.queries.search.values import kind_named, language_named
from app.routes.context import API_ERRORS, MAX_POSITION, Asked, CurrentVisit, Cursor, Limit, UseRole

router = APIRouter(prefix="/api", responses=API_ERRORS)


async def _meaning(subject: Asked) -> resolving.Meaning:
    if subject.folder is not None:
        raise NotFoundError("the path is that of a folder")
    return subject.meaning


Meant = Annotated[resolving.Meaning, Depends(_meaning)]


@router.get("/symbols")
def symbols(
    visit: CurrentVisit,
    q: Annotated[str, Query(min_length=1, max_length=1000)],
    kind: str = "",
    lang: str = "",
    project: str = "",
    limit: Limit = 20,
    cursor: Cursor = None,
) -> models.Symbols:
    """Symbols by name, prefix, initials or substring, best first."""
    only = SymbolFilter(
        kind_named(kind) if kind else None, language_named(lang) if lang else None, project or None
    )
    page = find_symbols(visit.catalog, q, only, visit.window(cursor, limit))
    return models.Symbols(symbols=[models.Symbol.of(each) for each in page.items], next=page.next)


@router.get("/symbol")
def symbol(meaning: Meant) -> models.Meaning:
    """The symbol at a position, or the candidates for it, best first."""
    found = [models.Symbol.of(each) for each in meaning.symbols]
    return models.Meaning(resolution=meaning.resolution.label, symbols=found)


@router.get("/definitions")
def definitions(
    visit: CurrentVisit, meaning: Meant, limit: Limit = 100, cursor: Cursor = None
) -> models.Definitions:
    """Where the symbol is defined, best first."""
    page = visit.window(cursor, limit).cut(meaning.definitions)
    found = [models.Location.of(each) for each in page.items]
    return models.Definitions(total=page.total, definitions=found, next=page.next)


@router.get("/references")
def references_of(
    visit: CurrentVisit,
    meaning: Meant,
    possible: Annotated[bool, Query(description="Add the uses that might mean it.")] = False,
    role: UseRole = None,
    limit: Limit = 200,
    cursor: Cursor = None,
) -> models.References:
    """The uses of the symbol, one for each occurrence. Of candidates, the first is meant."""
    if not meaning.symbols:
        return models.References(total=0, references=[], next=None)
    certainty = Certainty.CERTAIN | Certainty.POSSIBLE if possible else Certainty.CERTAIN
    window = visit.window(cursor, limit)
    uses, total = stream_references(meaning.symbols[0], certainty, window, role)
    page = window.page(found := list(map(models.Occurrence.of_use, uses)), total)
    return models.References(total=total, references=found, next=page.next)


@router.get("/related")
def related_to(
    visit: CurrentVisit,
    subject: Asked,
    relation: Annotated[str, Query(description="Only this one.")] = "",
    limit: Limit = 200,
    cursor: Cursor = None,
) -> models.RelatedList:
    """What a symbol or position is joined to, in its own language or another."""
    page, truncated = related(subject, visit.window(cursor, limit), relation)
    return models.RelatedList(
        related=list(map(models.Related.of_related, page.items)),
        truncated=truncated,
        next=page.next,
    )


@router.get("/search")
def search(
    visit: CurrentVisit,
    q: str,
    limit: Annotated[int, Query(ge=1, le=MAX_LIMIT, description="Counts files.")] = 20,
    lines_per_file: Annotated[int, Query(ge=0, le=MAX_POSITION, description="0 for all.")] = 10,
    cursor: Cursor = None,
) -> models.SearchResults:
    """Matching lines by file. For a name, its definitions come first."""
    window = visit.window(cursor, limit)
    running = Search(visit.catalog, parse(q), visit.seconds)
    results = running.page(window, lines_per_file, models.FileHits.of)
    return models.SearchResults(files=results.hits, truncated=results.truncated, next=results.next)


@router.get("/lines")
def lines(
    visit: CurrentVisit, path: str, q: str, limit: Limit = MAX_LIMIT, cursor: Cursor = None
) -> models.Lines:
    """Every line of one file that matches. For `defs:X` and `refs:X` alike, all that hold X."""
    matches, truncated = lines_matching(*visit.catalog.locate(path), parse(q), visit.seconds)
    window = visit.window(cursor, limit)
    page = window.page(matches.lines(slice(window.start, window.stop)), len(matches))
    found = [models.Line.of(each) for each in page.items]
    return models.Lines(total=page.total, lines=found, truncated=truncated, next=page.next)
