"""Tells whether an index is that of a tree, which may have been moved or cloned again."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from indexer.errors import DamagedIndexError, UserError
from indexer.store.open import open_index
from indexer.store.parts import File, digest_of, root_digest
from indexer.store.reader import Index
from indexer.tree import sources
from indexer.tree.checkout import Checkout
from indexer.tree.git import Git, GitError

SAMPLE_FILES = 200
"""About so many of the index's files are compared with the tree's."""


def index_among(indexes: Iterable[Path], root: Path) -> Path | None:
    """Finds the tree's own index. One made elsewhere must bear its name, or it may be a fork's."""
    moved = None
    for db in indexes:
        with suppress(UserError):
            index = open_index(db)
            if index.settings.root == root_digest(root):
                return db
            if index.project == default_name(root) and is_index_of(index, root):
                moved = db
    return moved


def default_name(root: Path) -> str:
    """A single file gives its name up to the first dot."""
    name = Path(os.path.abspath(root)).name
    return name.lstrip(".").partition(".")[0] if root.is_file() else name


def is_index_of(index: Index, root: Path) -> bool:
    if index.settings.root == root_digest(root):
        return not _is_another_repository(index, root)
    if root.is_file():
        only = [file.path for file in index.files] == [sources.printable_name(root.name)]
        return only and _is_in(root.parent, index.files[0])
    with suppress(DamagedIndexError):
        if _descends_from(index.summaries.checkout, root):
            return True
    return _has_most_of(index, root)


def _descends_from(checkout: Checkout, root: Path) -> bool:
    """A checkout of another release's branch has the indexed commit too, but not as an ancestor."""
    git = Git(root)
    with suppress(GitError):
        if checkout.commit and git.line("rev-parse", "--show-prefix") == checkout.prefix:
            git.run("merge-base", "--is-ancestor", "--end-of-options", checkout.commit, "HEAD")
            return True
    return False


def _is_another_repository(index: Index, root: Path) -> bool:
    """A folder may be used again, by a checkout with no file and no commit of the last."""
    if root.is_file() or any(_is_in(root, file) for file in _sample_of(index)):
        return False
    git = Git(root)
    with suppress(GitError, DamagedIndexError):
        if commit := index.summaries.checkout.commit:
            git.run("rev-parse", "--verify", "HEAD")
            return not git.run("rev-list", "--ignore-missing", "-1", "--end-of-options", commit)
    return False


def _sample_of(index: Index) -> list[File]:
    return index.files[:: max(len(index.files) // SAMPLE_FILES, 1)]


def _has_most_of(index: Index, root: Path) -> bool:
    sample = _sample_of(index)
    return 2 * sum(_is_in(root, file) for file in sample) > len(sample)


def _is_in(folder: Path, file: File) -> bool:
    with suppress(OSError, ValueError):
        path = folder / sources.name_on_disk(file.path)
        if os.path.isfile(path) and path.stat().st_size == file.size:
            return digest_of(path.read_bytes()) == file.digest
    return False
