"""What the search box offers as one types."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from posixpath import basename

from pyroaring import BitMap

from app.errors import BadQueryError
from app.queries.search.evaluation import Evaluation
from app.queries.search.names import NamePattern
from app.queries.symbols.lookup import FileIds, symbols_by_name
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.project import Project
from app.query_language import tree
from app.query_language.unfinished import Unfinished, read_unfinished
from app.values.places import Location
from app.values.search import SuggestedName, Suggestions
from app.values.symbols import SymbolFilter
from indexer.model.paths import shared_tail

PATHS_READ = 500
SYMBOLS_OF_A_NAME = 3
"""A name that is typed in full may take all the room."""
PLACES = 5


def suggest(catalog: Catalog, typed: str, limit: int) -> Suggestions:
    """Completes a query's last word. Paths get a third of the room, or all that symbols leave."""
    if not (query := _readable(typed) or _readable(typed.rpartition(" ")[2].lstrip("("))):
        return Suggestions([], [])
    projects = list(catalog.projects.values())
    paths = []
    if query.path:
        paths = _paths(projects, query.path.lower(), _admitted(projects, query.filters))
    names = _names(projects, query, limit - min(len(paths), limit // 3))
    return Suggestions(names, paths[: limit - sum(len(each.symbols) for each in names)])


def _readable(typed: str) -> Unfinished | None:
    try:
        return read_unfinished(typed)
    except BadQueryError:  # It is not typed to its end yet.
        return None


def _admitted(projects: list[Project], filters: Sequence[tree.Node]) -> FileIds | None:
    """None admits every file."""
    if not filters:
        return None
    every = tree.And(tuple(filters))
    return {each: Evaluation(each, math.inf).candidates(every).sure for each in projects}


def _names(projects: list[Project], query: Unfinished, room: int) -> list[SuggestedName]:
    """A keyword has no file, and a record makes C++, so `project:` and `lang:` judge the symbol."""
    if not query.word:
        return []
    language, of_files = None, []
    for each in query.filters:
        if isinstance(each, tree.InProject):
            projects = [project for project in projects if project.name == each.name]
        elif isinstance(each, tree.InLanguage):
            language = each.name
        else:
            of_files.append(each)
    word, only = query.word.value, SymbolFilter(query.kind, language)
    pattern, names = NamePattern(word), []
    for name, found in symbols_by_name(projects, word, only, _admitted(projects, of_files)):
        most = room if name == pattern.name else min(room, SYMBOLS_OF_A_NAME)
        if symbols := list(found):
            shown = [build().as_ref() for build in symbols[:most]]
            rest, written = len(symbols) - len(shown), pattern.completed(name).written
            names.append(SuggestedName(name, shown, rest, query.defining(written)))
            room -= len(shown)
        if room <= 0:
            break
    return names


def places_meant(catalog: Catalog, typed: str) -> list[Location]:
    """Finds the files that a path may mean, such as an assertion's `lib/IR/Verifier.cpp:12`."""
    path, _, rest = typed.strip().partition(":")
    number = rest.partition(":")[0]
    line = int(number) if number.isdecimal() and len(number) < 10 else 0
    found = [
        project.path_of(file)
        for project in catalog.projects.values()
        for file in project.files_named(basename(path))
        if line <= file.lines
    ]
    found.sort(key=lambda each: -shared_tail(each, path))
    return [Location(each, line, 1) for each in found[:PLACES]]


def _paths(projects: list[Project], part: str, files: FileIds | None = None) -> list[str]:
    """Paths whose file name begins with the part come first, and short ones before long."""
    found = (
        path
        for each in projects
        for path in islice(_holding(each, part, files[each] if files else None), PATHS_READ)
    )
    return sorted(
        found, key=lambda path: (f"/{part}" not in path[path.rfind("/") :].lower(), len(path))
    )


def _holding(project: Project, part: str, ids: BitMap | None) -> Iterator[str]:
    listing = project.paths.lower_listing
    position = listing.find(part)
    while position >= 0:
        start, end = listing.rfind("\n", 0, position) + 1, listing.index("\n", position)
        path = project.paths.listing[start:end]
        if ids is None or project.index.file_by_path[path.partition("/")[2]].id in ids:
            yield path
        position = listing.find(part, end + 1)


def completions(
    projects: list[Project], word: str, limit: int, *, of_paths: bool
) -> dict[str, dict[str, int]]:
    """Names or paths that complete the word, each with its number of files in each project."""
    found: dict[str, dict[str, int]] = {}
    for project in projects if word else ():
        if of_paths:
            counts = dict.fromkeys(_paths([project], word.lower())[:limit], 1)
        else:
            names = islice(project.vocabulary.completions(word), limit)
            counts = {name: len(project.index.names.files_naming(name)) for name in names}
        for phrase, count in counts.items():
            found.setdefault(phrase, {})[project.name] = count
    return dict(islice(found.items(), limit))
