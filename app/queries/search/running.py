"""Running a query over the projects, or over one file."""

from dataclasses import dataclass

from app.queries.catalog import Catalog
from app.queries.document import Document
from app.queries.errors import BadQueryError
from app.queries.paging import Window
from app.queries.project import Project
from app.queries.search import names
from app.queries.search.matches import Matches
from app.queries.search.names import NamePattern


@dataclass(frozen=True)
class Query:
    pattern: NamePattern
    defining: bool


@dataclass(frozen=True)
class Results:
    files: list[tuple[Project, Matches]]
    next: str | None


def parse(query: str) -> Query:
    prefix, _, name = query.strip().partition(":")
    if prefix not in ("defs", "refs"):
        prefix, name = "refs", query.strip()
    if not name:
        raise BadQueryError("the query is empty")
    return Query(NamePattern(name), prefix == "defs")


def search(catalog: Catalog, query: Query, window: Window) -> Results:
    candidates = []
    for project in catalog.projects.values():
        ids = names.files_naming(project, query.pattern.names_in(project), defining=query.defining)
        candidates += [(project, file) for file in project.index.files if file.id in ids]
    found: list[tuple[Project, Matches]] = []
    for place, (project, file) in enumerate(candidates[window.start :], window.start):
        if len(found) == window.limit:
            return Results(found, window.cursor(place))
        document = project.document(file)
        ranges = names.occurrences(query.pattern, document, defining=query.defining)
        if len(ranges):
            found.append((project, Matches(document, ranges)))
    return Results(found, None)


def lines_matching(document: Document, query: Query) -> Matches:
    return Matches(document, names.occurrences_and_mentions(query.pattern, document))
