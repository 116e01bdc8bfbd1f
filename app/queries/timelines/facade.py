"""The part of the facade that knows pass logs, and modules of IR as wholes."""

from app.errors import BadQueryError, NotReadyError
from app.queries.timelines.ir_differences import module_diff
from app.queries.timelines.ir_files import is_module, is_valid_module
from app.queries.timelines.timeline import Log
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.paging import LIMIT
from app.values.history import ModuleDiff
from app.values.places import Page
from app.values.timeline import Fate, LoggedFunction, Step, TimelinePage


class Timelines:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def valid_module(self, path: str) -> str:
        """Gives the text of a file that is one module, against which LLVM has said nothing."""
        project, document = self._catalog.locate(path)
        if document.awaits_verdict:
            raise NotReadyError(f"the file {path} has not been verified yet")
        if not is_valid_module(project, document):
            raise BadQueryError(f"the file {path} is not one valid module of IR")
        return document.text

    def module_diff(self, old: str, new: str, *, whole: bool = False) -> ModuleDiff | None:
        """It is None unless each file is one module of IR."""
        before, after = self._catalog.locate(old), self._catalog.locate(new)
        are_modules = is_module(before[1]) and is_module(after[1])
        return module_diff(before, after, whole=whole) if are_modules else None

    def logged_functions(self, path: str) -> list[LoggedFunction]:
        return self._log(path).functions()

    def logged_function_at(self, path: str, line: int) -> str | None:
        return self._log(path).function_around(line)

    def steps(
        self, path: str, function: str, cursor: str | None = None, limit: int = LIMIT
    ) -> Page[Step]:
        return self._catalog.window(cursor, limit).cut(self._log(path).steps(function))

    def fate(self, path: str, line: int) -> Fate | None:
        """It is None if no instruction is on the line."""
        return self._log(path).fate(line)

    def page(
        self,
        path: str,
        function: str,
        step: int | None = None,
        line: int | None = None,
        whole: bool | None = None,
    ) -> TimelinePage:
        """`step` is the line of the chosen pass's banner, and `line` that of an instruction."""
        return self._log(path).page(function, step, line, whole)

    def _log(self, path: str) -> Log:
        return Log(*self._catalog.locate(path))
