"""Follows a file through its renames, as blame does: along every parent, and into no copy."""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from itertools import chain

from app.queries.history.clone import Clone
from app.queries.history.commits import ABSENT, Logged
from app.queries.history.departures import Departures
from app.queries.history.repository import Repository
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
    is_whole: bool
    """No count has cut it short."""


def lineage_of(repository: Repository, name: str, hash: str, count: int = EVERY_COMMIT) -> Lineage:
    """It has the newest `count` commits, and perhaps more.

    A *stretch* is the log of one name. A clock may be wrong, so no commit counts as later than one
    that it precedes there, or than the rename that leads to its stretch.
    """
    starts, stretches, cuts, is_whole = [(name, hash)], [], list[str](), True
    latest = {(name, hash): math.inf}
    for name, hash in starts:
        stretch, time = repository.clone.log_of_file(name, count, hash), latest[name, hash]
        is_whole &= len(stretch) < count
        timed: list[tuple[float, Logged, str]] = []
        waiting = deque(stretch)
        while waiting:
            logged = waiting.popleft()
            timed.append((time := min(time, logged.time), logged, name))
            sources = _shown_sources(repository, logged, name, cuts)
            for source in (each for each in sources if each and each not in latest):
                starts.append(source)
                latest[source] = time
            if sources and waiting and not logged.commit.parents[1:]:
                # Whatever had this name before is another file.
                own = repository.clone.log_of_file(name, count, hash, f"^{logged.commit.hash}")
                kept = {each.commit.hash for each in own}
                waiting = deque(each for each in waiting if each.commit.hash in kept)
        stretches.append(timed)
    commits: dict[str, tuple[Logged, str]] = {}
    for _, logged, name in merge(*stretches, key=lambda each: -each[0]):
        commits.setdefault(logged.commit.hash, (logged, name))
    return Lineage(list(commits.values()), list(dict.fromkeys(cuts)), is_whole)


def _shown_sources(
    repository: Repository, logged: Logged, name: str, cuts: list[str]
) -> list[tuple[str, str] | None]:
    """A source that the project does not show is None, and its reason is added to the cuts."""
    try:
        sources = list(_sources(repository.clone, logged, name))
    except GitUnavailableError:
        raise
    except GitError:
        cuts.append(_LACKS_OBJECTS)
        return []
    shown = [each if repository.from_git(each[0]) else None for each in sources]
    if None in shown:
        cuts.append(_CAME_FROM_OUTSIDE)
    return shown


def _sources(clone: Clone, logged: Logged, name: str) -> Iterator[tuple[str, str]]:
    """Yields the file's other name in each parent that has one, with that parent."""
    for change in (each for each in logged.changes if each.name == name):
        for parent, mode in zip(logged.commit.parents, change.modes_before, strict=False):
            if mode == ABSENT and (old := clone.name_before(name, parent, logged.commit.hash)):
                yield old, parent


def path_at(repository: Repository, path: str, hash: str) -> str:
    """Gives the path that a file has in a commit, if it was renamed before that or since."""
    if repository.entry(path, hash):
        return path
    name, clone = repository.to_git(path), repository.clone
    lineage = lineage_of(repository, name, repository.checkout.commit)
    taken_in = {then: logged.commit.hash for logged, then in lineage.commits}
    earlier = (then for then, commit in taken_in.items() if clone.precedes(commit, hash))
    for other in chain(Departures(clone, [name], hash).later_names(name), earlier):
        if (found := repository.from_git(other)) and repository.has_file(found, hash):
            return found
    return path
