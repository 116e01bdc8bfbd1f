"""The commits that changed a file or a folder, and the files that one commit changed."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice, takewhile

from app.errors import NotFoundError
from app.queries.history.repository import (
    COMMIT_FIELDS,
    COMMIT_FLAGS,
    COMMIT_FORMAT,
    FOLDER_MODE,
    REGULAR_MODES,
    Clone,
    Repository,
    read_commit,
)
from app.queries.workspace.paging import Window
from app.values.history import Commit, LogEntry, Version
from app.values.places import Page

_RENAMES_IN = 1000
"""This many of a file's commits are searched for its earlier names."""


def log(repository: Repository, path: str, hash: str, window: Window) -> Page[LogEntry]:
    """A file is followed through renames, until it comes from where the index does not look.

    The page is `truncated` if older commits are missing for that reason, or from a shallow clone.
    """
    is_folder, count = _is_folder(repository, path, hash), window.stop + 1
    while True:
        read = _commits(repository.clone, repository.to_git(path), hash, count, not is_folder)
        found, is_cut = [], False
        for commit, names in read:
            paths = list(filter(None, map(repository.from_git, names)))
            if is_cut := bool(names and not paths and not is_folder):
                break
            if paths or not names:  # A merge names no file.
                found.append(LogEntry(commit, paths))
        if is_cut or len(read) < count or len(found) > window.stop:
            break
        count *= 2
    if not found:
        raise NotFoundError(f"no commit up to {hash[:12]} has {path}", awaits=())
    page = window.cut(found)
    if page.next or not (is_cut or repository.clone.is_shallow):
        return page
    why = (
        "the file came from where this project does not look" if is_cut else "the clone is shallow"
    )
    return replace(page, truncated=True, remarks=[f"Older commits are not shown: {why}."])


def path_at(repository: Repository, path: str, hash: str) -> str:
    """Gives the path that a file had in a commit, if it has since been renamed."""
    if not repository.entry(path, hash):
        with suppress(NotFoundError):
            entries = log(repository, path, repository.checkout.commit, Window.first(_RENAMES_IN))
            names = dict.fromkeys(name for each in entries.items for name in each.paths)
            if not _is_folder(repository, path, repository.checkout.commit):
                return next((name for name in names if repository.entry(name, hash)), path)
    return path


def nearest_shown(repository: Repository, hash: str) -> str | None:
    """Gives the commit, or the latest before it, that changes a file of the project."""
    with suppress(NotFoundError):
        return log(repository, repository.name, hash, Window.first(1)).items[0].commit.hash
    return None


def _is_folder(repository: Repository, path: str, hash: str) -> bool:
    """What the commit lacks is what it was when it was deleted."""
    if entry := repository.entry(path, hash):
        return entry[0] == FOLDER_MODE
    name = repository.to_git(path)
    return any(
        name not in names for _, names in _commits(repository.clone, name, hash, 1, False) if names
    )


@lru_cache(maxsize=32)
def _commits(
    clone: Clone, name: str, hash: str, count: int, follow: bool
) -> list[tuple[Commit, list[str]]]:
    flags = ["-z", "--name-only", *COMMIT_FLAGS, "--no-ext-diff", "--no-textconv", f"-n{count}"]
    flags += ["--follow" if follow else "--no-renames", f"--format=%x00{COMMIT_FORMAT}"]
    said = clone.git.run("log", *flags, hash, "--", *filter(None, [name]))
    # No name is empty, so an empty field after a commit's own starts the next, whatever they say.
    fields, found = iter(said.split(b"\0")[1:]), []
    while head := [each.decode(errors="replace") for each in islice(fields, COMMIT_FIELDS)]:
        names = [os.fsdecode(each) for each in takewhile(bool, fields)]
        if names:
            names[0] = names[0].removeprefix("\n")
        found.append((read_commit(head), names))
    return found


def changes(
    repository: Repository, commit: Commit
) -> Iterator[tuple[Version | None, Version | None]]:
    """Yields each file before and after, or None for a side that the project does not show.

    A merge is compared with its first parent.
    """
    ends = [*commit.parents[:1], commit.hash]
    flags = "-r", "-z", "-M", "--root", "--no-commit-id", "--no-ext-diff", "--no-textconv"
    records = iter(repository.git.records("diff-tree", *flags, *ends, "--"))
    for record in records:
        *modes, _, _, status = record.removeprefix(":").split()
        first = next(records)
        names = first, next(records) if status[0] in "RC" else first
        old, new = (
            Version(path, hash)
            if mode in REGULAR_MODES
            and (path := repository.from_git(name))
            and not repository.was_moved_out(path)
            else None
            for mode, name, hash in zip(modes, names, (ends[0], ends[-1]), strict=True)
        )
        yield old, new
