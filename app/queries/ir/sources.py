"""The files of the tree that a module's debug info means."""

from dataclasses import dataclass
from itertools import islice
from posixpath import basename, dirname

from app.queries.document import Document
from app.queries.ir.locations import Locations
from app.queries.project import Project, once_per_project
from app.queries.symbols import shared_start
from indexer.model import Resolution
from indexer.store.reader import File

FRAMES_TRIED = 200


@dataclass(frozen=True)
class Source:
    file: File
    resolution: Resolution

    @property
    def is_guess(self) -> bool:
        return self.resolution is Resolution.CANDIDATES


@once_per_project
def _files_by_name(project: Project) -> dict[str, list[File]]:
    files: dict[str, list[File]] = {}
    for file in project.index.files:
        files.setdefault(basename(file.path), []).append(file)
    return files


def find_source(project: Project, module: File, recorded: str) -> Source | None:
    """By the longest suffix, then by nearness. A name alone is a guess, unless it lies beside."""

    def suffix(file: File) -> int:
        return shared_start(
            reversed(project.path_of(file).split("/")), reversed(recorded.split("/"))
        )

    def rank(file: File) -> tuple[int, int, int]:
        parts = file.path.split("/")
        return -suffix(file), -shared_start(parts, module.path.split("/")), len(parts)

    files = sorted(_files_by_name(project).get(basename(recorded), ()), key=rank)
    if not files or files[0].id == module.id:
        return None
    best = files[0]
    if suffix(best) == 1 and dirname(best.path) != dirname(module.path):
        return Source(best, Resolution.CANDIDATES)
    has_rival = len(files) > 1 and suffix(files[1]) == suffix(best)
    return Source(best, Resolution.INFERRED if has_rival else Resolution.EXACT)


def sources_of(project: Project, module: Document) -> dict[str, Source]:
    """By recorded path, those that are in the tree."""
    paths = module.derived(Locations).recorded_paths if module.file.language == "llvm" else set()
    found = {path: find_source(project, module.file, path) for path in sorted(paths)}
    return {path: source for path, source in found.items() if source}


def has_source(project: Project, module: Document) -> bool:
    """Whether it names a file of the tree. A guess counts only if early code comes from it."""
    sources = sources_of(project, module)
    frames = islice(module.derived(Locations).frames(), FRAMES_TRIED) if sources else ()
    if any(not source.is_guess for source in sources.values()):
        return True
    return any(f.path in sources and 0 < f.line <= sources[f.path].file.lines for f in frames)


def compiled_lines(project: Project, module: Document) -> dict[Source, dict[int, list[int]]]:
    """For each source that code comes from, and each of its lines, the module's lines."""
    found: dict[Source, dict[int, list[int]]] = {}
    for path, source in sources_of(project, module).items():
        for line, compiled in module.derived(Locations).lines_by_source.get(path, {}).items():
            if line <= source.file.lines:
                found.setdefault(source, {}).setdefault(line, []).extend(compiled)
    return found
