"""The part of the facade that knows the served projects."""

from pathlib import Path

from app.queries.workspace.catalog import Catalog
from app.queries.workspace.trees_on_disk import project_at
from app.values.files import (
    ProjectInfo,
)


class Workspace:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog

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
