"""A pass log in the index: one file, or a folder with a file for each dump."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import accumulate
from posixpath import basename, dirname

from app.errors import BadQueryError
from app.queries.files.folders import files_under
from app.queries.timelines.ir_files import log_in
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from app.values.places import Location
from indexer.caching import cached
from indexer.languages.output.carriers.carried import Carried
from indexer.languages.output.pass_logs import folders
from indexer.languages.output.pass_logs.log import PassLog
from indexer.model.lines import Lines
from indexer.store.parts import File
from indexer.store.reader import Index
from indexer.tree.sources import MAX_FILE_BYTES

KEPT_FOLDERS = 2

_Joined = tuple[PassLog, Lines, list[int]]
"""The files as one log, its lines, and the start of each file."""


class LogFiles:
    """It takes the offsets of the log's own text to places in files, and back."""

    def __init__(self, project: Project, path: str, files: Sequence[File], joined: _Joined) -> None:
        self.project, self.path, self.files = project, path, files
        self.log, self._lines, self._starts = joined

    def extent_of(self, start: int, end: int) -> tuple[Document, int, int]:
        start, end = self.log.carried.extent_of(start, end)
        place = bisect_right(self._starts, start) - 1
        shift = self._starts[place]
        return self.project.document(self.files[place]), start - shift, end - shift

    def location_of(self, offset: int) -> Location:
        offset = self.log.carried.extent_of(offset, offset)[0]
        place = bisect_right(self._starts, offset) - 1
        line = self._lines.line_of(offset) - self._lines.line_of(self._starts[place]) + 1
        return Location(self.project.path_of(self.files[place]), line, 1)

    def offset_of(self, path: str, line: int) -> int | None:
        """Gives the start of the line as it was printed, which may have been wrapped since."""
        paths = [self.project.path_of(each) for each in self.files]
        if path not in paths or line > self.files[place := paths.index(path)].lines:
            return None
        start = self._lines.extent(self._lines.line_of(self._starts[place]) + line - 1)[0]
        return self.log.text.rfind("\n", 0, self.log.carried.offset_in_text(start)) + 1


def log_at(catalog: Catalog, path: str) -> LogFiles:
    """The path of one of a folder's dumps stands for the folder."""
    project, inner = catalog.split(path)
    is_file = inner in project.index.file_by_path
    if not is_file or folders.is_dump_file(basename(inner)):
        return _folder_log(project, dirname(inner) if is_file else inner)
    project, document = catalog.locate(path)
    if not ((syntax := log_in(document)) and syntax.log):
        raise BadQueryError(f"no line of {document.path} is a banner, so it is no pass log")
    return LogFiles(project, document.path, [document.file], (syntax.log, document.lines, [0]))


def _folder_log(project: Project, folder: str) -> LogFiles:
    path = f"{project.name}/{folder}".rstrip("/")
    own = {basename(e.path): e for e in files_under(project, folder) if dirname(e.path) == folder}
    modules = tuple(tuple(own[name] for name in names) for names in folders.in_order(own))
    files = [file for each in modules for file in each]
    if sum(each.size for each in files) > MAX_FILE_BYTES:
        raise BadQueryError(f"the dumps in {path} have over {MAX_FILE_BYTES >> 20} MiB together")
    if not (joined := _joiner(project)(modules))[0].dumps:
        raise BadQueryError(f"{path} has no dump of -ir-dump-directory, so it is no pass log")
    return LogFiles(project, path, files, joined)


@cached
def _joiner(project: Project) -> Callable[[tuple[tuple[File, ...], ...]], _Joined]:
    return lru_cache(KEPT_FOLDERS)(partial(_joined, project.index))


def _joined(index: Index, modules: tuple[tuple[File, ...], ...]) -> _Joined:
    texts = [index.texts.text(file).removesuffix("\n") + "\n" for each in modules for file in each]
    starts, text = [0, *accumulate(map(len, texts[:-1]))], "".join(texts)
    coverage = folders.coverage_of_folder([[basename(e.path) for e in own] for own in modules])
    firsts = [starts[count] for count in accumulate(map(len, modules[:-1]))]
    return PassLog(Carried(text), coverage, firsts), Lines(text), starts
