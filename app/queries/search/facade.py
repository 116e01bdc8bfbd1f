"""The part of the facade that knows queries."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from app.queries.joins import chains
from app.queries.search import results, suggest
from app.queries.search.advice import inherited_names
from app.queries.search.facets import count_facets
from app.queries.search.in_history import gaps_in_history, with_history
from app.queries.search.run import Search, Show, lines_matching
from app.queries.search.starting_points import starting_points
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.paging import LIMIT, Window
from app.query_language import tree
from app.query_language.hints import hints_for
from app.query_language.parse import parse
from app.values.caveats import passing_on_caveats
from app.values.code import Row
from app.values.places import Location, Page
from app.values.search import Facets, FileCount, Hint, Line, Results, SearchPage, Suggestions

Shown = TypeVar("Shown")


@passing_on_caveats
class Searches:
    def __init__(self, catalog: Catalog, seconds: float, checkouts: Sequence[Path]) -> None:
        """`seconds` is the time that each search may take."""
        self._catalog, self._seconds, self._checkouts = catalog, seconds, checkouts

    def starting_points(self, project: str) -> list[Hint]:
        return starting_points(self._catalog.project(project))

    def results(
        self, query: str, cursor: str | None = None, limit: int = LIMIT, lines_per_file: int = 0
    ) -> Results[Line]:
        """`limit` counts files. 0 lines for each means all."""
        window = self._catalog.window(cursor, limit)
        found = self._search(query).page(window, lines_per_file, results.plain_lines)
        return replace(found, hints=self.hints(query) + found.hints)

    def hints(self, query: str) -> list[Hint]:
        """It is empty unless the query probably means something else than was intended."""
        projects = list(self._catalog.projects.values())
        languages = {name for each in projects for name in each.paths.ids_by_language}
        parsed = parse(query)
        gaps = gaps_in_history(parsed, self._catalog, self._checkouts)
        return gaps + inherited_names(projects, parsed) + hints_for(query, languages)

    def facets(self, query: str) -> Facets:
        return count_facets(self._search(query), self._seconds)

    def cursor_before(self, query: str, cursor: str, limit: int) -> str | None:
        """Gives the cursor of the previous page of results. It is None for the first page."""
        window = self._catalog.window(cursor, limit)
        place = self._search(query).place_before(window.start, limit)
        return window.cursor(place) if place else None

    def results_and_count(
        self, query: str, skip: int, limit: int, lines_per_file: int
    ) -> tuple[Results[Line], FileCount]:
        """Serves a client that pages by counting files, and wants to know how many match."""
        search = self._search(query)
        found = search.page(Window.first(limit), lines_per_file, results.plain_lines, skip)
        gaps = gaps_in_history(search.query, self._catalog, self._checkouts)
        return replace(found, truncated=found.truncated or bool(gaps)), search.count()

    def all_results(self, query: str) -> Iterator[Results[Line]]:
        """Every match, a file at a time, however long it takes."""
        search = Search(self._catalog, self._parsed(query), math.inf)
        yield Results([], False, None, self.hints(query))
        yield from results.all_results(search)

    def page(
        self, query: str, cursor: str | None, limit: int, skip: int = 0, context: int = 0
    ) -> SearchPage:
        search, window = self._search(query), self._catalog.window(cursor, limit)
        page = results.search_page(self._catalog, search, window, skip, context)
        return replace(page, chains=chains.chains_sought(self._catalog, search.query))

    def lines_matching(
        self, path: str, query: str, cursor: str | None = None, limit: int = LIMIT
    ) -> Page[Line]:
        """`defs:X` and `refs:X` both give every line on which X occurs."""
        return self._lines_matching(path, query, cursor, limit, results.plain_lines)

    def lines_matching_page(
        self, path: str, query: str, cursor: str | None, limit: int
    ) -> Page[Row]:
        return self._lines_matching(path, query, cursor, limit, partial(results.painted_rows, 0))

    def places_meant(self, typed: str) -> list[Location]:
        """Takes a path, or `path:line`. A place's line is 0 if none was given."""
        return suggest.places_meant(self._catalog, typed)

    def suggestions(self, typed: str, limit: int) -> Suggestions:
        return suggest.suggest(self._catalog, typed, limit)

    def completions(
        self, word: str, projects: Sequence[str], limit: int, of_paths: bool = False
    ) -> dict[str, dict[str, int]]:
        """Names or paths, each with its number of files in each project, by default all of them."""
        chosen = [self._catalog.project(name) for name in projects or self._catalog.projects]
        return suggest.completions(chosen, word, limit, of_paths=of_paths)

    def _parsed(self, query: str) -> tree.Node:
        return with_history(parse(query), self._catalog, self._checkouts)

    def _search(self, query: str) -> Search:
        return Search(self._catalog, self._parsed(query), self._seconds)

    def _lines_matching(
        self, path: str, query: str, cursor: str | None, limit: int, show: Show[Shown]
    ) -> Page[Shown]:
        project, document = self._catalog.locate(path)
        matches, truncated = lines_matching(project, document, self._parsed(query), self._seconds)
        window = self._catalog.window(cursor, limit)
        lines = matches.lines(slice(window.start, window.stop))
        return window.page(show(project, document, lines), len(matches), truncated)
