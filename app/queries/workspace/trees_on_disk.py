"""Which project a folder on this machine is the tree of."""

from pathlib import Path

from app.queries.workspace.catalog import Catalog
from app.queries.workspace.project import Project
from indexer.store.parts import root_digest

SAMPLE = 40


def project_at(catalog: Catalog, folder: Path) -> str | None:
    """It was indexed from there, or else the folder has most of its files, as a copy would."""
    projects, digest = catalog.projects.values(), root_digest(folder)
    own = (each for each in projects if each.index.settings.root == digest)
    shares = {each: _share_found(each, folder) for each in projects}
    alike = (each for each in sorted(shares, key=lambda e: -shares[e]) if shares[each] > 0.5)
    found = next(own, None) or next(alike, None)
    return found.name if found else None


def _share_found(project: Project, folder: Path) -> float:
    files = project.index.files
    sample = files[:: len(files) // SAMPLE + 1]
    return sum((folder / file.path).is_file() for file in sample) / max(len(sample), 1)
