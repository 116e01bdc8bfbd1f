"""The part of the facade that knows the served projects."""

from collections.abc import Collection, Sequence
from pathlib import Path

from app.queries.workspace.catalog import Catalog
from app.queries.workspace.trees_on_disk import project_at
from app.values.files import ProjectInfo
from app.values.status import ProjectStatus
from indexer.model.stages import Stage


class Workspace:
    def __init__(self, catalog: Catalog, status: Sequence[ProjectStatus]) -> None:
        self._catalog, self._status = catalog, status

    def pending(self, stages: Collection[Stage] = tuple(Stage), path: str = "") -> list[Stage]:
        """Gives those of the stages that are unfinished or being done again, in their order.

        With a path, only its project counts, and the projects that are joined to that.
        """
        status = self._status
        if project := self._catalog.projects.get(path.strip("/").partition("/")[0]):
            joined = {project.name, *project.missing}
            joined.update(each.name for each in (*project.used, *project.users))
            status = [each for each in status if each.name in joined]
        found = {stage for each in status for stage in each.pending} if status else set(Stage)
        return [each for each in Stage if each in found and each in stages]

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
