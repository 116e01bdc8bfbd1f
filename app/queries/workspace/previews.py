"""Files that are opened before a first index has linked them.

Such a file is analyzed alone, in a child, and laid over the index in memory. The result is a
*preview*: a project like the served one, in which that file has its colour and its own names.
"""

import logging
from collections.abc import Iterator
from threading import Lock
from typing import TYPE_CHECKING

from cachetools import LRUCache

from app.queries.workspace.project import Project
from app.queries.workspace.recent import weight
from indexer.errors import UserError
from indexer.model.stages import Stage
from indexer.store.parts import File

if TYPE_CHECKING:
    from indexer.stages.one_text import Reading

MAX_BYTES = 4 * 2**20
"""A larger file would keep its page waiting for seconds, so it only gets plain colour."""
KEPT_FILES = 12

_log = logging.getLogger("llxr")


class _Previewer:
    """A reading outlasts the generations, since no other file goes into it. A preview does not."""

    def __init__(self) -> None:
        from indexer.stages.text_indexer import TextIndexer

        self._indexer = TextIndexer(verify=False)
        self._lock = Lock()
        self._readings: LRUCache[tuple[str, bytes], Reading | None] = LRUCache(KEPT_FILES)
        self._previews: LRUCache[tuple[Project, File], Project] = LRUCache(KEPT_FILES)

    @property
    def paths(self) -> list[str]:
        with self._lock:
            return [path for path, _ in self._readings]

    def preview(self, project: Project, file: File) -> Project:
        """It is the project itself if the child fails."""
        from indexer.stages.one_text import index_over

        with self._lock:
            if preview := self._previews.get((project, file)):
                return preview
        if not (reading := self._reading(project, file)):
            return project
        preview = Project(index_over(reading, project.index), project.used, project.kept)
        with self._lock:
            return self._previews.setdefault((project, file), preview)

    def _reading(self, project: Project, file: File) -> "Reading | None":
        key = file.path, file.digest
        with self._lock:
            if key in self._readings:
                return self._readings[key]
        try:
            reading = self._indexer.read(file.path, project.index.texts.content(file))
        except UserError as error:
            _log.warning("%s", error)
            reading = None
        with self._lock:
            self._readings[key] = reading
        return reading


def _previewer(project: Project) -> _Previewer:
    return project.kept.value(_Previewer, (), _Previewer)


def previewed(project: Project, file: File) -> tuple[Project, File]:
    """Gives the project that knows the most about the file, and the file as that one has it."""
    if not project.document(file).awaits_links or file.is_disassembled or weight(file) > MAX_BYTES:
        return project, file
    preview = _previewer(project).preview(project, file)
    return preview, preview.index.file_by_id[file.id]


def recent_previews(project: Project) -> Iterator[Project]:
    """A symbol that one of them has shown may be asked for by its id."""
    for path in _previewer(project).paths if Stage.SYMBOLS in project.index.pending else ():
        if file := project.index.file_by_path.get(path):
            yield previewed(project, file)[0]


def end_previews(project: Project) -> None:
    """Lets the child go."""
    project.kept.forget(_Previewer)
