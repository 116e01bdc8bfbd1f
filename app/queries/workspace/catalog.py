"""The projects that one server or command answers for."""

import logging
from collections import Counter
from collections.abc import Iterable
from copy import copy
from functools import lru_cache, partial
from pathlib import Path
from posixpath import dirname

from app.errors import NotFoundError, NotReadyError
from app.queries.workspace.document import Document
from app.queries.workspace.paging import Window
from app.queries.workspace.pastes import Pastes, is_paste
from app.queries.workspace.previews import previewed
from app.queries.workspace.project import Project
from indexer.errors import UserError
from indexer.model.records import symbol_key
from indexer.model.stages import Stage
from indexer.store.open import open_index
from indexer.store.reader import Index

OPEN_PASTES = 4

_log = logging.getLogger("llxr")


def index_files(path: Path) -> list[Path]:
    return sorted(path.glob("*.db")) if path.is_dir() else [path]


def _opened_paste(used: list[Project], index: Path) -> Project:
    try:
        return Project(open_index(index), used)
    except UserError as error:  # Its message names the server's folders.
        _log.warning("%s", error)
        raise NotReadyError("the paste cannot be opened: the server's log says why") from error


def require_distinct_names(projects: Iterable[Project]) -> None:
    for name, count in Counter(project.name for project in projects).items():
        if count > 1:
            raise UserError(f"two indexes are named {name}: give one another --name")


class Catalog:
    def __init__(self, projects: Iterable[Project], pastes: Pastes | None = None) -> None:
        """A paste is not among the projects. It is found only by its name, and uses them all."""
        self._pastes = pastes
        in_order = sorted(projects, key=lambda project: project.name)
        require_distinct_names(in_order)
        self.projects = {project.name: project for project in in_order}
        self.guests: dict[str, Project] = {}
        self._join()
        self._open_paste = lru_cache(OPEN_PASTES)(partial(_opened_paste, [*self.projects.values()]))
        generations = (project.index.generation for project in self.projects.values())
        self.generation = f"{symbol_key(*generations):016x}"[:10]

    def _join(self) -> None:
        """Joined projects start afresh, since an earlier catalog may still be answering."""
        used_names = {name for each in self.projects.values() for name in each.index.settings.uses}
        joined: dict[str, Project] = {}

        def join(name: str, waiting: tuple[str, ...]) -> Project:
            if name not in joined:
                project = self.projects[name]
                names = (
                    n
                    for n in project.index.settings.uses
                    if n in self.projects and n not in waiting
                )
                used = [join(each, (*waiting, name)) for each in names]
                is_alone = not used and name not in used_names
                joined[name] = project if is_alone else Project(project.index, used, project.kept)
            return joined[name]

        self.projects = {name: join(name, (name,)) for name in self.projects}
        for project in self.projects.values():
            project.users = [each for each in self.projects.values() if project in each.used]

    @classmethod
    def open(cls, paths: Iterable[Path]) -> "Catalog":
        """Each path is an index or a folder of them."""
        indexes = [open_index(file) for path in paths for file in index_files(path)]
        if not indexes:
            raise UserError("the folder holds no index, which would be named *.db")
        if empty := next((each for each in indexes if not each.file_by_id), None):
            raise NotReadyError(f"the index of {empty.project} has no file yet")
        return cls(map(Project, indexes))

    def with_guest(self, index: Index) -> "Catalog":
        """Like a paste, a guest uses all the projects, and is found only by its name."""
        catalog = copy(self)
        catalog.guests = {index.project: Project(index, [*self.projects.values()])}
        return catalog

    def with_replaced(self, index: Index) -> "Catalog":
        """The index takes the place of its project's."""
        project = Project(index, kept=self.project(index.project).kept)
        return Catalog((self.projects | {project.name: project}).values(), self._pastes)

    @property
    def indexes(self) -> list[Index]:
        return [project.index for project in self.projects.values()]

    def window(self, cursor: str | None, limit: int) -> Window:
        """A cursor of another generation is refused."""
        return Window.at(self.generation, cursor, limit)

    def project(self, name: str) -> Project:
        if name in self.guests:
            return self.guests[name]
        if name in self.projects:
            return self.projects[name]
        if self._pastes and (index := self._pastes.index_of(name)):
            return self._open_paste(index)
        if is_paste(name):
            raise NotFoundError(f"there is no paste {name}", awaits=())
        raise NotFoundError(f"there is no project {name}", awaits=(Stage.TEXT,))

    def split(self, path: str) -> tuple[Project, str]:
        """The project, and the path within it. Spare slashes are ignored."""
        name, *parts = [part for part in path.split("/") if part] or [""]
        if not name:
            raise NotFoundError("the path is empty: it should be PROJECT/path/in/tree", awaits=())
        return self.project(name), "/".join(parts)

    def locate(self, path: str) -> tuple[Project, Document]:
        """A file that the index has yet to link is analyzed on the spot."""
        project, document = self.stored(path)
        project, file = previewed(project, document.file)
        return project, project.document(file)

    def stored(self, path: str) -> tuple[Project, Document]:
        """Gives the file as the index has it, which will do for its text."""
        project, inner = self.split(path)
        file = project.index.file_by_path.get(inner)
        if file is None:
            raise NotFoundError(f"there is no file {path}", awaits=(Stage.TEXT,))
        return project, project.document(file)

    def counterparts(self, path: str) -> dict[str, str]:
        """Maps each project to the same path there, or to as much of the path as it has."""
        found = {}
        for name, project in self.projects.items():
            inner = path.partition("/")[2]
            while inner and not project.has(inner):
                inner = dirname(inner)
            found[name] = f"{name}/{inner}".rstrip("/")
        return found
