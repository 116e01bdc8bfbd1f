"""The facade. Pages, the API and the commands ask this, and nothing behind it.

`Browser` has a member for each folder of this package, which is that folder's `facade.py`. They
take and give the plain values of `app.values`. A question that cannot be answered raises one of
`app.errors`. A method whose name ends in `page` gives all that one page shows.
"""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from app.queries.files.facade import Files
from app.queries.findings.facade import Findings
from app.queries.history.facade import History
from app.queries.joins.facade import Joins
from app.queries.search.facade import Searches
from app.queries.symbols.facade import Symbols
from app.queries.timelines.facade import Timelines
from app.queries.timelines.ir_files import is_ir_text
from app.queries.workspace.catalog import Catalog, index_files
from app.queries.workspace.facade import Workspace
from app.queries.workspace.project import Project
from app.values.status import ProjectStatus
from indexer.store.working_files import activity_on

if TYPE_CHECKING:
    from indexer.stages.text_indexer import TextIndexer


class Browser:
    """It answers from one generation of some indexes, whatever becomes of their files."""

    def __init__(
        self,
        catalog: Catalog,
        seconds: float = math.inf,
        checkouts: Sequence[Path] = (),
        status: Sequence[ProjectStatus] | None = None,
        *,
        awaits_index: bool = False,
    ) -> None:
        """`seconds` is the time that each search may take. History comes from the `checkouts`.

        With `awaits_index`, every stage is pending for as long as there is no index at all.
        """
        self.status = status or [
            ProjectStatus(e.name, e.index.pending) for e in catalog.projects.values()
        ]
        self.workspace = Workspace(catalog, self.status, awaits_index)
        self.files = Files(catalog)
        self.timelines = Timelines(catalog)
        self.symbols = Symbols(catalog)
        self.joins = Joins(catalog)
        self.search = Searches(catalog, seconds, checkouts)
        self.findings = Findings(catalog)
        self.history = History(catalog, checkouts)
        self._catalog = catalog
        self._seconds = seconds
        self.generation = catalog.generation
        self.has_projects = bool(catalog.projects)

    @staticmethod
    def open(paths: Iterable[Path], seconds: float = math.inf) -> "Browser":
        """Each path is an index or a folder of them."""
        files = [file for path in paths for file in index_files(path)]
        activities = {file.resolve(): activity_on(file.resolve()) for file in files}
        catalog = Catalog.open(files)
        status = [
            ProjectStatus(e.name, e.index.pending, activities.get(e.index.location or Path()))
            for e in catalog.projects.values()
        ]
        return Browser(catalog, seconds, status=status)

    @staticmethod
    def from_text(
        name: str, text: str, indexer: "TextIndexer | None" = None
    ) -> tuple["Browser", str]:
        """A browser for a text that is in no index, and the path to ask it about.

        The name tells the language. The text is analyzed, linked and verified as any file is, by
        default in new child processes. A caller with many texts should keep an indexer.
        """
        from indexer.stages.text_indexer import TextIndexer

        content = text.encode(errors="replace")
        project = Project((indexer or TextIndexer()).index(name, content))
        return Browser(Catalog([project])), project.path_of(project.index.files[0])

    def with_text(self, name: str, text: str, indexer: "TextIndexer") -> tuple["Browser", str]:
        """It is like `from_text`, but the text's names lead into these projects."""
        index = indexer.index(name, text.encode(errors="replace"), self._catalog.indexes)
        browser = Browser(self._catalog.with_guest(index), self._seconds)
        return browser, f"{index.project}/{index.files[0].path}"

    def with_file(self, path: str, text: str, indexer: "TextIndexer") -> "Browser":
        """Answers as if the text were saved at that path of a project, where there may be no file.

        No other file is linked again, so its uses of a name that only the text has stay unknown.
        """
        project, inner = self._catalog.split(path)
        used = [each.index for each in project.used]
        index = indexer.index_within(project.index, inner, text.encode(errors="replace"), used)
        return Browser(self._catalog.with_replaced(index), self._seconds)

    @staticmethod
    def is_ir(name: str, text: str) -> bool:
        """Tells whether it is IR, MIR or a log of those, which needs no other file to be read."""
        return is_ir_text(name, text)
