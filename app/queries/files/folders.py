"""Listing a folder."""

from bisect import bisect_left
from itertools import groupby
from posixpath import dirname

from app.errors import NotFoundError
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.project import Project
from app.values.files import Folder, FolderEntry, Readme
from indexer.model.stages import Stage
from indexer.store.parts import File

MAX_README_CHARACTERS = 30_000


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
        raise NotFoundError(
            f"there is no file or folder {project.name}/{path}", awaits=(Stage.TEXT,)
        )
    return files[first:end]


def list_folder(catalog: Catalog, path: str) -> Folder:
    if not path.strip("/"):
        projects = catalog.projects.values()
        return Folder("", [_entry(each, each.name, True, each.index.files) for each in projects])
    project, inner = catalog.split(path)
    files = files_under(project, inner)
    folder = dirname(inner) if inner in project.index.file_by_path else inner
    skipped = len(folder) + 1 if folder else 0
    whole = f"{project.name}/{folder}".rstrip("/")
    entries = [
        _entry(project, f"{whole}/{name}", bool(slash), list(group))
        for (name, slash), group in groupby(files, lambda f: f.path[skipped:].partition("/")[:2])
    ]
    return Folder(whole, sorted(entries, key=lambda each: (not each.is_folder, each.name.lower())))


def readme_of(catalog: Catalog, folder: Folder) -> Readme | None:
    for entry in folder.entries:
        if entry.lines and not entry.is_folder and entry.name.lower().partition(".")[0] == "readme":
            text = catalog.stored(entry.path)[1].text
            return Readme(
                entry.path, text[:MAX_README_CHARACTERS], len(text) > MAX_README_CHARACTERS
            )
    return None


def _entry(project: Project, path: str, is_folder: bool, files: list[File]) -> FolderEntry:
    return FolderEntry(
        path,
        None if is_folder else files[0].language,
        len(files),
        sum(file.size for file in files),
        sum(file.lines for file in files),
        max(file.modified_ns for file in files),
        [finding for file in files for finding in project.findings.get(file, ())],
        all(file.id in project.paths.ignored_ids for file in files),
    )
