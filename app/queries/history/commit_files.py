"""The files that one commit changed."""

from collections import deque
from collections.abc import Iterator

from app.queries.history.commits import REGULAR_MODES, read_changes
from app.queries.history.repository import Repository
from app.values.history import Commit, Version


def has_page(repository: Repository, hash: str) -> bool:
    """A commit that changes nothing of the project is not shown, and nor is its message."""
    return any(map(any, changes(repository, repository.commit(hash), finds_renames=False)))


def changes(
    repository: Repository, commit: Commit, *, finds_renames: bool = True
) -> Iterator[tuple[Version | None, Version | None]]:
    """Yields each file before and after, or None for a side that the project does not show.

    A merge is compared with its first parent.
    """
    ends = [*commit.parents[:1], commit.hash]
    flags = ["-r", "-z", "--root", "--no-commit-id", "--no-ext-diff", "--no-textconv"]
    flags.append("-M" if finds_renames else "--no-renames")
    said = repository.git.run("diff-tree", *flags, *ends, "--")

    def version(name: str, mode: str, hash: str) -> Version | None:
        path = repository.from_git(name) if mode in REGULAR_MODES else None
        return Version(path, hash) if path else None

    pairs = [
        (version(e.name_before, e.modes_before[0], ends[0]), version(e.name, e.mode, commit.hash))
        for e in read_changes(deque(said.split(b"\0")))
    ]
    gone = repository.moved_out({e.path for pair in pairs for e in pair if e}, ends[0])
    for pair in pairs:
        old, new = (None if each and each.path in gone else each for each in pair)
        yield old, new
