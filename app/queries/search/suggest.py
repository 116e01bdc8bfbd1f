"""What the search box offers as one types."""

from collections.abc import Iterator
from itertools import filterfalse, islice
from posixpath import basename

from app.queries.symbols.lookup import shared_symbols
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.project import Project
from app.query_language.words import canonical_language
from app.values.places import Location
from app.values.search import Suggestions
from app.values.symbols import SymbolFilter
from indexer.model.paths import shared_tail
from indexer.model.records import Kind

PATHS_READ = 500
SYMBOLS_OF_A_NAME = 3
PLACES = 5

_FILTERS = ("project:", "lang:", "type:", "kind:", "role:", "case:", "finding:")


def suggest(catalog: Catalog, typed: str, limit: int) -> Suggestions:
    """Completes a query's last word. Paths get a third of the room, or all that symbols leave."""
    words = typed.split()
    given = {name: value for name, _, value in (w.partition(":") for w in words if _is_filter(w))}
    last = next(filterfalse(_is_filter, reversed(words)), "")
    field, _, word = last.partition(":")
    if field not in ("defs", "refs", "path") or (field == "path" and word.startswith(":")):
        field, word = "", last
    if not word:
        return Suggestions([], [])
    language = given.get("lang") or given.get("type")
    kind = Kind.__members__.get(given.get("kind", "").upper())
    only = SymbolFilter(kind, canonical_language(language) if language else None)
    wanted = given.get("project", "").strip('"')
    projects = [each for each in catalog.projects.values() if wanted in ("", each.name)]
    paths = (
        [] if kind or field in ("defs", "refs") else _paths(projects, word.lower(), only.language)
    )
    room = 0 if field == "path" else limit - min(len(paths), limit // 3)
    found = shared_symbols(projects, word, only, SYMBOLS_OF_A_NAME)
    symbols = [build().as_ref() for build in islice(found, room)]
    return Suggestions(symbols, paths[: limit - len(symbols)])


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


def _is_filter(word: str) -> bool:
    return word.startswith(_FILTERS) and "::" not in word


def _paths(projects: list[Project], part: str, language: str | None = None) -> list[str]:
    """Paths whose file name begins with the part come first, and short ones before long."""
    found = (
        path for each in projects for path in islice(_holding(each, part, language), PATHS_READ)
    )
    return sorted(
        found, key=lambda path: (f"/{part}" not in path[path.rfind("/") :].lower(), len(path))
    )


def _holding(project: Project, part: str, language: str | None) -> Iterator[str]:
    listing = project.paths.lower_listing
    position = listing.find(part)
    while position >= 0:
        start, end = listing.rfind("\n", 0, position) + 1, listing.index("\n", position)
        path = project.paths.listing[start:end]
        if not language or project.index.file_by_path[path.partition("/")[2]].language == language:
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
