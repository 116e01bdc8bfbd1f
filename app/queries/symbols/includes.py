"""Puts first what a file includes."""

from collections import deque

from app.queries.workspace.document import Document
from app.queries.workspace.positions import Position
from app.queries.workspace.project import Project
from indexer.model.paths import nearness
from indexer.model.records import Kind
from indexer.store.parts import File

MAX_HEADERS_READ = 40
"""The includes of this many files are followed, the nearest first. Beyond them, folders decide."""


def included_first(project: Project, origin: Document, places: list[Position]) -> list[Position]:
    """The file's own come first, then those that it includes, then the nearest."""
    files = {place.file for place in places}
    if len(files) < 2:
        return places
    included = _first_included(project, origin, files)

    def distance(place: Position) -> tuple[bool, bool, int]:
        is_ignored = place.file.id in place.project.paths.ignored_ids
        return place.file is not included, is_ignored, -nearness(origin.file.path, place.file.path)

    return sorted(places, key=distance)


def _first_included(project: Project, origin: Document, wanted: set[File]) -> File | None:
    if origin.file in wanted:
        return origin.file
    waiting, seen = deque([origin.file]), {origin.file}
    for _ in range(MAX_HEADERS_READ):
        for header in _headers_of(project, waiting.popleft()) if waiting else ():
            if header in wanted:
                return header
            if header not in seen:
                seen.add(header)
                waiting.append(header)
    return None


def _headers_of(project: Project, file: File) -> list[File]:
    document = project.document(file)
    targets = document.stored_targets.of_kind(Kind.FILE)
    document.load_sites(targets)
    return [site.file for target in targets for site in document.leading_sites(target)]
