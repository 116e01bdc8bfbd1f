"""Listing a folder."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import groupby
from posixpath import dirname

from app.queries.catalog import Catalog
from app.queries.errors import NotFoundError
from app.queries.project import Project
from indexer.findings import Finding
from indexer.store.reader import File


@dataclass(frozen=True)
class Entry:
    name: str
    is_folder: bool
    files: list[File]
    """The file itself, or all that lie under the folder."""
    findings: list[Finding]

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    @property
    def lines(self) -> int:
        return sum(file.lines for file in self.files)


def files_under(project: Project, path: str) -> list[File]:
    """The file of that path, or those anywhere under the folder, in order of path."""
    files = project.index.files
    if not path:
        return files
    if file := project.index.file_by_path.get(path):
        return [file]
    # "0" is the character after "/".
    first, end = (bisect_left(files, path + mark, key=lambda file: file.path) for mark in "/0")
    if first == end:
        raise NotFoundError(f"there is no file or folder {project.name}/{path}")
    return files[first:end]


def list_folder(catalog: Catalog, path: str) -> tuple[str, list[Entry]]:
    """What the entries' paths begin with, and the entries, folders first. The root has projects."""
    if not path.strip("/"):
        projects = catalog.projects.values()
        return "", [
            _entry(project, project.name, True, project.index.files) for project in projects
        ]
    project, inner = catalog.split(path)
    files = files_under(project, inner)
    folder = dirname(inner) if inner in project.index.file_by_path else inner
    skipped = len(folder) + 1 if folder else 0
    groups = groupby(files, lambda file: file.path[skipped:].partition("/")[:2])
    entries = [_entry(project, name, bool(slash), list(group)) for (name, slash), group in groups]
    entries.sort(key=lambda entry: (not entry.is_folder, entry.name.lower()))
    return f"{project.name}/{folder}".rstrip("/") + "/", entries


def _entry(project: Project, name: str, is_folder: bool, files: list[File]) -> Entry:
    findings = [finding for file in files for finding in project.findings.get(file, ())]
    return Entry(name, is_folder, files, findings)
