"""The JSON API."""

from typing import Annotated

from fastapi import APIRouter, Query

from app import models
from app.query_language.stages import stages_of
from app.query_language.words import canonical_language, kind_named
from app.routes.context import API_ERRORS, MAX_POSITION, AskedAbout, Context, Cursor, Limit, UseRole
from app.routes.pending import ON_SYMBOLS
from app.values.places import MAX_LIMIT
from app.values.symbols import SymbolFilter

router = APIRouter(prefix="/api", responses=API_ERRORS)


@router.get("/symbols", dependencies=[ON_SYMBOLS])
def symbols(
    context: Context,
    q: Annotated[str, Query(min_length=1, max_length=1000)],
    kind: str = "",
    lang: str = "",
    project: str = "",
    limit: Limit = 20,
    cursor: Cursor = None,
) -> models.Symbols:
    """Symbols by name, prefix, initials or substring, best first."""
    only = SymbolFilter(
        kind_named(kind) if kind else None,
        canonical_language(lang) if lang else None,
        project or None,
    )
    page = context.browser.symbols.find(q, only, cursor, limit)
    return models.Symbols(
        symbols=[models.Symbol.of(each) for each in page.items],
        next=page.next,
        pending=context.pending,
    )


@router.get("/symbol", dependencies=[ON_SYMBOLS])
def symbol(context: Context, where: AskedAbout) -> models.Meaning:
    """The symbol at a position, or the candidates for it, best first."""
    resolved = context.browser.symbols.resolve(where)
    found = [models.Symbol.of(each) for each in resolved.symbols]
    return models.Meaning(
        resolution=resolved.resolution.label, symbols=found, pending=context.pending
    )


@router.get("/definitions", dependencies=[ON_SYMBOLS])
def definitions(
    context: Context, where: AskedAbout, limit: Limit = 100, cursor: Cursor = None
) -> models.Definitions:
    """Where the symbol is defined, best first."""
    page = context.browser.symbols.definitions(where, cursor, limit)
    found = [models.Location.of(each) for each in page.items]
    return models.Definitions(
        total=page.total, definitions=found, next=page.next, pending=context.pending
    )


@router.get("/references", dependencies=[ON_SYMBOLS])
def references_of(
    context: Context,
    where: AskedAbout,
    possible: Annotated[bool, Query(description="Add the uses that might mean it.")] = False,
    role: UseRole = None,
    project: Annotated[str, Query(description="Only the uses in this one.")] = "",
    limit: Limit = 200,
    cursor: Cursor = None,
) -> models.References:
    """The uses of the symbol, one for each occurrence. Of candidates, the first is meant."""
    page = context.browser.symbols.references(
        where, cursor, limit, possible=possible, role=role, project=project
    )
    found = [models.Occurrence.of_use(each) for each in page.items]
    return models.References(
        total=page.total, references=found, next=page.next, pending=context.pending
    )


@router.get("/related")
def related_to(
    context: Context,
    where: AskedAbout,
    relation: Annotated[str, Query(description="Only this one.")] = "",
    limit: Limit = 200,
    cursor: Cursor = None,
) -> models.RelatedList:
    """What a symbol or position is joined to, in its own language or another."""
    page = context.browser.joins.related(where, relation, cursor, limit)
    found = [models.Related.of_related(each) for each in page.items]
    return models.RelatedList(
        related=found, truncated=page.truncated, next=page.next, pending=context.pending
    )


@router.get("/fields", dependencies=[ON_SYMBOLS])
def fields(context: Context, where: AskedAbout) -> models.RecordFields:
    """The fields of a TableGen record, as evaluated. Any other symbol has none."""
    record = context.browser.joins.fields(where)
    found = [models.RecordField.of(each) for each in record.fields] if record else []
    return models.RecordFields(
        fields=found,
        problem=record.problem if record else None,
        made=[each.id for each in record.made] if record else [],
        made_count=record.made_count if record else 0,
        pending=context.pending,
    )


@router.get("/search")
def search(
    context: Context,
    q: str,
    limit: Annotated[int, Query(ge=1, le=MAX_LIMIT, description="Counts files.")] = 20,
    lines_per_file: Annotated[int, Query(ge=0, le=MAX_POSITION, description="0 for all.")] = 10,
    cursor: Cursor = None,
) -> models.SearchResults:
    """Matching lines by file. For a name, its definitions come first."""
    results = context.browser.search.results(q, cursor, limit, lines_per_file)
    files = [models.FileHits.of(hit) for hit in results.hits]
    hints, truncated = list(map(str, results.hints)), results.truncated
    context.depends_on(stages_of(q, has_lines=bool(files)))
    return models.SearchResults(
        files=files, truncated=truncated, hints=hints, next=results.next, pending=context.pending
    )


@router.get("/totals")
def totals(context: Context, q: str) -> models.Totals:
    """How many files match. For a shape, also how often, by folder, type and constant."""
    context.depends_on(stages_of(q))
    return models.Totals.of(context.browser.search.facets(q), context.pending)


@router.get("/lines")
def lines(
    context: Context, path: str, q: str, limit: Limit = MAX_LIMIT, cursor: Cursor = None
) -> models.Lines:
    """Every line of one file that matches. For `defs:X` and `refs:X` alike, all that hold X."""
    page = context.browser.search.lines_matching(path, q, cursor, limit)
    found = [models.Line.of(each) for each in page.items]
    context.depends_on(stages_of(q, has_lines=bool(found)), path)
    return models.Lines(
        total=page.total,
        lines=found,
        truncated=page.truncated,
        next=page.next,
        pending=context.pending,
    )
