"""The part of the facade that knows what the verifier has found."""

from app.errors import NotReadyError
from app.queries.findings import listing as findings
from app.queries.findings.triage import triage
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.paging import LIMIT
from app.values.caveats import passing_on_caveats
from app.values.findings import CheckCoverage, FileFinding, FindingFilter, Grouping, Triage
from app.values.places import Page
from indexer.model.stages import Stage


@passing_on_caveats
class Findings:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

    def matching(
        self, only: FindingFilter, cursor: str | None = None, limit: int = LIMIT
    ) -> Page[FileFinding]:
        """The unexpected first, and otherwise in order of path and line."""
        page = self._catalog.window(cursor, limit).cut(findings.list_findings(self._catalog, only))
        return page.map(lambda found: found.as_value())

    def page(
        self, only: FindingFilter, by: Grouping = Grouping.MESSAGE, cursor: str | None = None
    ) -> Triage:
        return triage(self._catalog, only, by, cursor)

    def check_coverage(self) -> list[CheckCoverage]:
        """Only projects that hold the verifier's source are listed."""
        if any(Stage.FINDINGS in each.index.pending for each in self._catalog.projects.values()):
            raise NotReadyError("the checks are listed once every file has been verified")
        coverages = map(findings.check_coverage, self._catalog.projects.values())
        return [each for each in coverages if each.total]
