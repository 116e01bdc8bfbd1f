"""The files of the tree that a module's debug info means."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from posixpath import basename, dirname

from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from indexer.caching import cached
from indexer.languages.ir.debug_info import DebugInfo, Frame
from indexer.languages.ir.syntax import IrSyntax
from indexer.model.paths import nearness, shared_tail
from indexer.model.records import Resolution
from indexer.store.parts import File

FRAMES_TRIED = 200

Markers = dict[int, list[int]]
"""For each line of a source, the `Located.marker` of all that comes from it, also by inlining."""


@dataclass(frozen=True)
class Source:
    file: File
    resolution: Resolution

    @property
    def is_guess(self) -> bool:
        return self.resolution is Resolution.CANDIDATES


def debug_info(document: Document) -> DebugInfo | None:
    """Gives None if the file's language has no debug info."""
    return document.syntax.debug_info if isinstance(document.syntax, IrSyntax) else None


def find_source(project: Project, module: File, recorded: str) -> Source | None:
    """Picks the file whose path ends most like the recorded one, and then the nearest.

    If only the name matches, and the file is not in the module's folder, it is a guess.
    """

    def suffix(file: File) -> int:
        return shared_tail(project.path_of(file), recorded)

    def rank(file: File) -> tuple[int, int, int]:
        return -suffix(file), -nearness(file.path, module.path), file.path.count("/")

    files = sorted(project.files_named(basename(recorded)), key=rank)
    if not files or files[0].id == module.id:
        return None
    best = files[0]
    if suffix(best) == 1 and dirname(best.path) != dirname(module.path):
        return Source(best, Resolution.CANDIDATES)
    has_rival = len(files) > 1 and suffix(files[1]) == suffix(best)
    return Source(best, Resolution.INFERRED if has_rival else Resolution.EXACT)


def sources_of(project: Project, module: Document) -> dict[str, Source]:
    """Maps each recorded path to its source, if the tree has one."""
    paths = info.recorded_paths if (info := debug_info(module)) else set()
    found = {path: find_source(project, module.file, path) for path in sorted(paths)}
    return {path: source for path, source in found.items() if source}


def has_source(project: Project, module: Document) -> bool:
    """Whether it names a file of the tree. A guess counts only if early code comes from it."""
    sources = sources_of(project, module)
    if any(not source.is_guess for source in sources.values()):
        return True
    frames = islice(_frames(module), FRAMES_TRIED) if sources else ()
    return any(
        (source := sources.get(frame.file.path)) and 0 < frame.line <= source.file.lines
        for _, frame in frames
    )


def compiled_from(project: Project, module: Document) -> dict[Source, Markers]:
    found: dict[Source, Markers] = {}
    for path, source in sources_of(project, module).items():
        for line, markers in _by_source_line(module).get(path, {}).items():
            if line <= source.file.lines:
                found.setdefault(source, {}).setdefault(line, []).extend(markers)
    return found


def _frames(module: Document) -> Iterator[tuple[int, Frame]]:
    if info := debug_info(module):
        for marker, node_start in info.marked():
            yield from ((marker, frame) for frame in info.frames_of(node_start))


@cached
def _by_source_line(module: Document) -> dict[str, Markers]:
    found: dict[str, Markers] = {}
    for marker, frame in _frames(module):
        if frame.line:
            here = found.setdefault(frame.file.path, {}).setdefault(frame.line, [])
            if marker not in here[-1:]:  # Several levels of inlining may share a line.
                here.append(marker)
    return found
