"""The part of the facade that knows pass logs, and modules of IR as wholes."""

from dataclasses import replace

from app.errors import BadQueryError, NotReadyError
from app.queries.timelines.ir_differences import module_diff
from app.queries.timelines.ir_files import holds_dumps, is_module, is_valid_module, module_as_saved
from app.queries.timelines.log_files import log_at
from app.queries.timelines.timeline import Log
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.paging import LIMIT
from app.values.caveats import passing_on_caveats
from app.values.files import Folder
from app.values.history import ModuleDiff
from app.values.places import Location, Page
from app.values.timeline import Fate, LoggedFunctions, Step, TimelinePage


@passing_on_caveats
class Timelines:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def valid_module(self, path: str) -> bytes:
        """Gives the content of a file that is one module, against which LLVM has said nothing."""
        project, document = self._catalog.locate(path)
        if document.awaits_verdict:
            raise NotReadyError(f"the file {path} has not been verified yet")
        if not is_valid_module(project, document):
            raise BadQueryError(f"the file {path} is not one valid module of IR")
        return module_as_saved(project, document)

    def module_diff(self, old: str, new: str, *, whole: bool = False) -> ModuleDiff | None:
        """It is None unless each file is one module of IR."""
        before, after = self._catalog.locate(old), self._catalog.locate(new)
        are_modules = is_module(before[1]) and is_module(after[1])
        return module_diff(before, after, whole=whole) if are_modules else None

    def is_log(self, folder: Folder) -> bool:
        return holds_dumps(folder)

    def logged_functions(self, path: str) -> LoggedFunctions:
        """A log is a file, or a folder with a file for each dump, or any file of that."""
        return self._log(path).functions()

    def logged_function_at(self, path: str, line: int) -> str | None:
        return self._log(path).function_around(self._plain(path), line)

    def steps(
        self, path: str, function: str, cursor: str | None = None, limit: int = LIMIT
    ) -> Page[Step]:
        log = self._log(path)
        page = self._catalog.window(cursor, limit).cut(log.steps_of(function))
        return replace(page, remarks=log.caveats_about(function))

    def fate(self, path: str, line: int) -> Fate | None:
        """It is None if no instruction is on the line."""
        return self._log(path).fate(self._plain(path), line)

    def page(
        self,
        path: str,
        function: str,
        step: Location | None = None,
        line: Location | None = None,
        whole: bool | None = None,
    ) -> TimelinePage:
        """`step` is the line of the chosen pass's banner, and `line` that of an instruction."""
        step, line = (e and replace(e, path=self._plain(e.path)) for e in (step, line))
        return self._log(path).page(function, step, line, whole)

    def _plain(self, path: str) -> str:
        project, inner = self._catalog.split(path)
        return f"{project.name}/{inner}"

    def _log(self, path: str) -> Log:
        return Log(log_at(self._catalog, path))
