"""The part of the facade that knows the served projects."""

from collections.abc import Collection, Sequence
from pathlib import Path

from app.queries.workspace.catalog import Catalog
from app.queries.workspace.trees_on_disk import project_at
from app.values.caveats import passing_on_caveats
from app.values.files import ProjectInfo
from app.values.status import ProjectStatus
from indexer.model.stages import Stage


@passing_on_caveats
class Workspace:
    def __init__(
        self, catalog: Catalog, status: Sequence[ProjectStatus], awaits_index: bool
    ) -> None:
        self._catalog, self._status = catalog, status
        self._is_unstarted = awaits_index and not status

    def pending(self, stages: Collection[Stage] = tuple(Stage), path: str = "") -> list[Stage]:
        """Gives those of the stages that are unfinished or being done again, in their order.

        With a path, only its project counts, and the projects that are joined to that.
        """
        found = {stage for each in self._bearing_on(path) for stage in each.pending}
        return [each for each in Stage if each in stages and (each in found or self._is_unstarted)]

    def lacking(self, stages: Collection[Stage] = tuple(Stage), path: str = "") -> list[Stage]:
        """Gives the pending stages that a first index has yet to finish. An update lacks none."""
        found = {stage for each in self._bearing_on(path) for stage in each.lacking}
        return [each for each in Stage if each in stages and (each in found or self._is_unstarted)]

    def _bearing_on(self, path: str) -> Sequence[ProjectStatus]:
        status = self._status
        if project := self._catalog.projects.get(path.strip("/").partition("/")[0]):
            joined = {project.name, *project.missing}
            joined.update(each.name for each in (*project.used, *project.users))
            status = [each for each in status if each.name in joined]
        return status

    def project_at(self, folder: Path) -> str | None:
        """Tells which project a folder on this machine is the tree of."""
        return project_at(self._catalog, folder)

    def projects(self) -> list[ProjectInfo]:
        return [
            ProjectInfo(
                each.name,
                each.index.indexed,
                len(each.index.files),
                each.verification,
                list(each.index.settings.uses),
                each.missing,
                each.checkout.commit,
                len(each.checkout.differing),
            )
            for each in self._catalog.projects.values()
        ]

    def counterparts(self, path: str) -> dict[str, str]:
        """Maps each project to the same path there, or to as much of the path as it has."""
        return self._catalog.counterparts(path)
