"""What the search box offers as one types."""

from collections.abc import Iterator
from itertools import islice

from app.queries.catalog import Catalog
from app.queries.lookup import shared_symbols
from app.queries.project import Project
from app.values.search import Suggestions
from app.values.symbols import SymbolFilter

PATHS_READ = 500
SYMBOLS_OF_A_NAME = 3


def suggest(catalog: Catalog, typed: str, limit: int) -> Suggestions:
    """Completes a query's last word. Paths get a third of the room, or all that symbols leave."""
    last = "".join(typed.split()[-1:])
    field, _, word = last.partition(":")
    if field not in ("defs", "refs", "path"):
        field, word = "", last
    if not word:
        return Suggestions([], [])
    projects = list(catalog.projects.values())
    paths = [] if field in ("defs", "refs") else _paths(projects, word.lower())
    room = 0 if field == "path" else limit - min(len(paths), limit // 3)
    found = shared_symbols(projects, word, SymbolFilter(), SYMBOLS_OF_A_NAME)
    symbols = [build().as_ref() for build in islice(found, room)]
    return Suggestions(symbols, paths[: limit - len(symbols)])


def _paths(projects: list[Project], part: str) -> list[str]:
    """Paths whose file name begins with the part come first, and short ones before long."""
    found = (path for each in projects for path in islice(_holding(each, part), PATHS_READ))
    return sorted(
        found, key=lambda path: (f"/{part}" not in path[path.rfind("/") :].lower(), len(path))
    )


def _holding(project: Project, part: str) -> Iterator[str]:
    listing = project.lower_path_listing
    position = listing.find(part)
    while position >= 0:
        start, end = listing.rfind("\n", 0, position) + 1, listing.index("\n", position)
        yield project.path_listing[start:end]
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
            counts = {name: len(project.index.files_naming(name)) for name in names}
        for phrase, count in counts.items():
            found.setdefault(phrase, {})[project.name] = count
    return dict(islice(found.items(), limit))
