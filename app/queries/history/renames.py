"""Follows a file through its renames, as blame does: along every parent, and into no copy."""

from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge

from app.queries.history.commits import ABSENT, Logged
from app.queries.history.repository import Clone, Repository
from indexer.tree.git import GitError, GitUnavailableError

EVERY_COMMIT = 2**31 - 1

_CAME_FROM_OUTSIDE = "the file came from where this project does not look"
_LACKS_OBJECTS = "the clone lacks what would tell whether the file was renamed"


@dataclass(frozen=True)
class Lineage:
    commits: list[tuple[Logged, str]]
    """The newest first, each with git's name for the file then."""
    cuts: list[str]
    """Why older ones are missing."""


def lineage_of(repository: Repository, name: str, hash: str, count: int = EVERY_COMMIT) -> Lineage:
    """It has the newest `count` commits, and perhaps more."""
    starts, stretches, cuts = [(name, hash)], [], []
    for name, hash in starts:
        stretch = repository.clone.log_of_file(name, count, hash)
        for logged in list(stretch):
            try:
                sources = list(_sources(repository.clone, logged, name))
            except GitUnavailableError:
                raise
            except GitError:
                cuts.append(_LACKS_OBJECTS)
                continue
            for source in sources:
                if not repository.from_git(source[0]):
                    cuts.append(_CAME_FROM_OUTSIDE)
                elif source not in starts:
                    starts.append(source)
            if sources and not logged.commit.parents[1:] and logged is not stretch[-1]:
                # Whatever had this name before is another file.
                stretch = repository.clone.log_of_file(name, count, hash, f"^{sources[0][1]}")
                break
        stretches.append([(logged, name) for logged in stretch])
    commits: dict[str, tuple[Logged, str]] = {}
    for each in merge(*stretches, key=lambda each: -each[0].time):
        commits.setdefault(each[0].commit.hash, each)
    return Lineage(list(commits.values()), list(dict.fromkeys(cuts)))


def _sources(clone: Clone, logged: Logged, name: str) -> Iterator[tuple[str, str]]:
    """Yields the file's other name in each parent that has one, with that parent."""
    for change in (each for each in logged.changes if each.name == name):
        for parent, mode in zip(logged.commit.parents, change.modes_before, strict=False):
            renames = clone.renames(parent, logged.commit.hash) if mode == ABSENT else {}
            yield from ((old, parent) for old, new in renames.items() if new == name)


def path_at(repository: Repository, path: str, hash: str) -> str:
    """Gives the path that a file has in a commit, if it was renamed before that or since."""
    if repository.entry(path, hash):
        return path
    name = repository.to_git(path)
    earlier = (e for _, e in lineage_of(repository, name, repository.checkout.commit).commits)
    for other in dict.fromkeys([*repository.clone.later_names(name, hash), *earlier]):
        if (found := repository.from_git(other)) and repository.has_file(found, hash):
            return found
    return path
