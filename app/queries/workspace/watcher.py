"""The index files that a server follows."""

import logging
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Lock, Timer

from app.errors import NotReadyError
from app.queries.browser import Browser
from app.queries.joins.flags import prepare_for_pages
from app.queries.workspace.catalog import Catalog, index_files, require_distinct_names
from app.queries.workspace.pastes import Pastes
from app.queries.workspace.previews import end_previews
from app.queries.workspace.project import Project
from app.queries.workspace.served import Served
from app.values.status import ProjectStatus
from indexer.deadline import deadline_in
from indexer.errors import UserError
from indexer.model.stages import Activity, Stage
from indexer.store.open import open_index, remove_copies
from indexer.store.working_files import activity_on

SECONDS_BEFORE_PREPARING = 1
"""The requests that have waited for a new generation go first."""

_log = logging.getLogger("llxr")

Activities = dict[Path, Activity | None]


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
        own_index: Path | None = None,
        for_pages: bool = False,
    ) -> None:
        """Each path is an index or a folder of them. Unless `wait`, a named file must exist.

        With `must_start`, what cannot be opened is logged instead of raised, as in a refresh.
        The processes of one server share a folder of migrated `copies`. `own_index` is the one
        that the server itself keeps up to date.
        """
        self._paths, self.pastes, self._copies, self._own = paths, pastes, copies, own_index
        self._prepare = prepare_for_pages if for_pages else Project.prepare
        self._lock = Lock()
        self._preparing: Timer | None = None
        self._has_started = False
        self._served: dict[Path, Served] = {}
        self._catalog = Catalog((), pastes)
        if must_start:
            self._start_with_what_opens()
        else:
            if pastes:
                pastes.prepare()
            _require_existing(() if wait else paths)
            self._show({path: self._reopened(Served(path, ())) for path in self._files()})
        self._prepare_all()
        self._has_started = True

    def _prepare_all(self) -> None:
        """A partial index is replaced too soon to be worth it."""
        for project in self._catalog.projects.values():
            if not project.index.pending:
                end_previews(project)
                with suppress(UserError):  # The requests that meet the damage will report it.
                    self._prepare(project)

    def _prepare_soon(self) -> None:
        if self._preparing:
            self._preparing.cancel()
        self._preparing = Timer(SECONDS_BEFORE_PREPARING, self._prepare_all)
        self._preparing.daemon = True
        self._preparing.start()

    def _start_with_what_opens(self) -> None:
        try:
            if self.pastes:
                self.pastes.prepare()
        except UserError as error:
            _log.warning("%s", error)
        self.refresh()

    def activities(self) -> Activities:
        """Ask before `is_stale`, or work that ends between the two would go unnoticed."""
        served = self._served.items()
        return {path: activity_on(each.chain.path) for path, each in served if each.chain}

    def status(self, activities: Activities) -> list[ProjectStatus]:
        """It also lists a project that has no file yet, and so is not served."""
        found = []
        is_refreshing = self._lock.locked()
        for path, each in self._served.items():
            if each.project:
                is_behind = is_refreshing and each.look() != each.seen
                lacking, activity = each.project.index.pending, activities.get(path)
                if is_behind and not activity:
                    activity = Activity(lacking or tuple(Stage))
                found.append(ProjectStatus(each.project.name, lacking, activity, path == self._own))
        return sorted(found, key=lambda each: each.name)

    def browser(
        self, seconds: float, checkouts: Sequence[Path] = (), activities: Activities | None = None
    ) -> Browser:
        """The browser may have no project."""
        status = self.status(activities or {})  # Taken first, it is never newer than the catalog.
        return Browser(self._catalog, seconds, checkouts, status, awaits_index=bool(self._paths))

    def require_projects(self, browser: Browser) -> None:
        if not browser.has_projects:
            if self._served and not browser.status:
                raise NotReadyError("the index cannot be opened: the server's log says why")
            raise NotReadyError("the first index is not ready yet")

    def latest(self, seconds: float, checkouts: Sequence[Path] = ()) -> Browser:
        """It opens what has changed first."""
        activities = self.activities()
        if self.is_stale:
            self.refresh()
        return self.browser(seconds, checkouts, activities)

    def add_paste(self, name: str, content: bytes) -> str:
        """Gives the path of a new paste, whose names lead into the projects."""
        assert self.pastes
        return self.pastes.add(name, content, self._catalog.indexes)

    def _files(self) -> list[Path]:
        return [path for given in self._paths for path in index_files(given) if path.exists()]

    @property
    def is_stale(self) -> bool:
        """False while another thread is refreshing: until it is done, the old indexes answer."""
        if self._lock.locked():
            return False
        served = self._served
        return set(self._files()) != served.keys() or any(
            e.look() != e.seen for e in served.values()
        )

    def refresh(self) -> None:
        """A file that cannot be opened is reported, and its last index stays if that is intact."""
        with self._lock, deadline_in():  # It serves all requests, so no one of them may stop it.
            served = {path: self._served.get(path) or Served(path, ()) for path in self._files()}
            for path, old in served.items():
                if (seen := old.look()) != old.seen or not old.project:
                    try:
                        served[path] = self._reopened(old)
                        require_distinct_names(_projects_of(served))
                    except UserError as error:
                        _log.warning("%s", error)
                        served[path] = old.after_failure(seen)
            self._show(served)
            if self._copies:
                remove_copies(self._copies, but_of=served)

    def _reopened(self, old: Served) -> Served:
        return old.reopened(self._copies, is_own=old.path == self._own)

    def _show(self, served: dict[Path, Served]) -> None:
        if _projects_of(served) != _projects_of(self._served):
            self._catalog = Catalog(_projects_of(served), self.pastes)
            if self._has_started:
                self._prepare_soon()
        self._served = served


def _projects_of(served: dict[Path, Served]) -> list[Project]:
    return [e.project for e in served.values() if e.project and e.project.index.file_by_id]


def _require_existing(paths: Iterable[Path]) -> None:
    for path in paths:
        if not path.exists():
            raise UserError(f"there is no index {path}: write it with `llxr index`")


def require_servable(paths: Sequence[Path], wait: bool, copies: Path | None) -> None:
    """It raises what a watcher would, and prepares nothing."""
    _require_existing(() if wait else paths)
    files = (file for path in paths for file in index_files(path) if file.exists())
    require_distinct_names([Project(open_index(file, copies)) for file in dict.fromkeys(files)])


def projects_in(paths: Sequence[Path]) -> dict[str, Path]:
    """Gives the index of each project that can be read."""
    found = {}
    for file in (file for path in paths for file in index_files(path)):
        with suppress(UserError):
            found[open_index(file).project] = file
    return found
