"""The index files that a server follows."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock

from app.errors import NotReadyError
from app.queries.browser import Browser
from app.queries.joins.flags import prepare_for_pages
from app.queries.workspace.catalog import Catalog, index_files
from app.queries.workspace.pastes import Pastes
from app.queries.workspace.project import Project
from indexer.deadline import deadline_in
from indexer.errors import UserError
from indexer.store.open import open_index, remove_copies

_log = logging.getLogger("llxr")

Stamp = tuple[int, int, int]
"""A file's inode, time and size."""


class IndexWatcher:
    """A request keeps the browser that it began with, so it sees one generation throughout."""

    def __init__(
        self,
        paths: Sequence[Path],
        *,
        wait: bool = False,
        must_start: bool = False,
        pastes: Pastes | None = None,
        copies: Path | None = None,
        for_pages: bool = False,
    ) -> None:
        """Each path is an index or a folder of them. Unless `wait`, a named file must exist.

        With `must_start`, what cannot be opened is logged instead of raised, as in a refresh.
        The processes of one server share a folder of migrated `copies`.
        """
        self._paths, self.pastes, self._copies = paths, pastes, copies
        self._prepare = prepare_for_pages if for_pages else Project.prepare
        self._lock = Lock()
        self._stamps: dict[Path, Stamp] = {}
        self._projects: dict[Path, Project] = {}
        if must_start:
            self._start_with_what_opens()
            return
        if pastes:
            pastes.prepare()
        _require_existing(() if wait else paths)
        self._stamps = self._look()
        self._projects = {path: _opened(path, self._copies) for path in self._stamps}
        self._catalog = self._prepared_catalog()

    def _start_with_what_opens(self) -> None:
        try:
            if self.pastes:
                self.pastes.prepare()
        except UserError as error:
            _log.warning("%s", error)
        self.refresh()

    def browser(self, seconds: float, checkouts: Sequence[Path] = ()) -> Browser:
        if not self._catalog.projects:
            if self._stamps:
                raise NotReadyError("the index cannot be opened: the server's log says why")
            raise NotReadyError("the first index is not ready yet")
        return Browser(self._catalog, seconds, checkouts)

    def latest(self, seconds: float, checkouts: Sequence[Path] = ()) -> Browser:
        """It opens what has changed first. The browser may have no project."""
        if self.is_stale:
            self.refresh()
        return Browser(self._catalog, seconds, checkouts)

    def _prepared_catalog(self) -> Catalog:
        catalog = Catalog(self._projects.values(), self.pastes)
        for project in catalog.projects.values():
            with suppress(UserError):  # The requests that meet the damage will report it.
                self._prepare(project)
        return catalog

    def _look(self) -> dict[Path, Stamp]:
        stamps = {}
        for given in self._paths:
            for path in index_files(given):
                try:
                    status = path.stat()
                except OSError:
                    continue
                stamps[path] = status.st_ino, status.st_mtime_ns, status.st_size
        return stamps

    @property
    def is_stale(self) -> bool:
        """False while another thread is refreshing: until it is done, the old indexes answer."""
        return not self._lock.locked() and self._look() != self._stamps

    def refresh(self) -> None:
        """A file that cannot be opened is reported, and its last index stays if that is intact."""
        with self._lock, deadline_in():  # It serves all requests, so no one of them may stop it.
            stamps = self._look()
            projects = {
                path: project
                for path, project in self._projects.items()
                if path in stamps and not _was_overwritten(self._stamps[path], stamps[path])
            }
            for path in stamps:
                if path in projects and stamps[path] == self._stamps[path]:
                    continue
                try:
                    fresh = projects | {path: _opened(path, self._copies)}
                    Catalog(fresh.values())
                except UserError as error:
                    _log.warning("%s", error)
                else:
                    projects = fresh
            self._projects, self._stamps = projects, stamps
            self._catalog = self._prepared_catalog()
            if self._copies:
                remove_copies(self._copies, but_of=stamps)


def _require_existing(paths: Iterable[Path]) -> None:
    for path in paths:
        if not path.exists():
            raise UserError(f"there is no index {path}: write it with `llxr index`")


def require_servable(paths: Sequence[Path], wait: bool, copies: Path | None) -> None:
    """It raises what a watcher would, and prepares nothing."""
    _require_existing(() if wait else paths)
    files = (file for path in paths for file in index_files(path) if file.exists())
    Catalog(Project(open_index(file, copies)) for file in dict.fromkeys(files))


def projects_in(paths: Sequence[Path]) -> dict[str, tuple[Path, list[str]]]:
    """Gives, for each project that can be read, its index and the paths of its first two files."""
    found = {}
    for file in (file for path in paths for file in index_files(path)):
        with suppress(UserError):
            index = open_index(file)
            found[index.project] = file, [each.path for each in index.files[:2]]
    return found


def _was_overwritten(before: Stamp, now: Stamp) -> bool:
    """Whether the file changed in place, which also spoils it for those who have it open."""
    return before != now and before[0] == now[0]


def _opened(path: Path, copies: Path | None) -> Project:
    project = Project(open_index(path, copies))
    project.prepare()
    return project
