"""The commits at which files lost their names, and the names that they got."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from app.queries.history.clone import Clone
from app.queries.history.commits import Logged
from indexer.tree.git import GitError, GitUnavailableError

MAX_NAMES = 200
"""Git takes longer to match more names than to read all of the tree."""
COMMITS_AT_ONCE = 2000


class Departure(NamedTuple):
    logged: Logged
    new_name: str
    """It is empty if the file was deleted."""


class Departures:
    """It follows some of git's names through some revisions, with two calls for each rename."""

    def __init__(self, clone: Clone, names: Collection[str], *revisions: str) -> None:
        self._clone = clone
        self._of: dict[str, list[Departure]] = {}
        """The oldest comes first."""
        while names := sorted(set(names) - self._of.keys()):
            self._of |= {name: [] for name in names}
            self._read(names, revisions)
            names = [e.new_name for name in names for e in self._of[name] if e.new_name]

    def _read(self, names: list[str], revisions: tuple[str, ...]) -> None:
        wanted, paths = set(names), names if len(names) <= MAX_NAMES else []
        flags = "--diff-merges=1", "--no-renames", "--diff-filter=D", "--reverse"
        read = self._clone.log(*flags, *revisions, "--", *paths)
        deleting = [e for e in read if any(change.name in wanted for change in e.changes)]
        renamed: dict[tuple[str, str], str] = {}
        for start in range(0, len(deleting), COMMITS_AT_ONCE):
            hashes = (each.commit.hash for each in deleting[start : start + COMMITS_AT_ONCE])
            for logged in self._renames_in(*hashes):
                renamed |= {(logged.commit.hash, e.name_before): e.name for e in logged.changes}
        for logged in deleting:
            for name in (each.name for each in logged.changes if each.name in wanted):
                new_name = renamed.get((logged.commit.hash, name), "")
                self._of[name].append(Departure(logged, new_name))

    def _renames_in(self, *hashes: str) -> list[Logged]:
        """A partial clone lacks contents to compare, so it knows only renames without a change."""
        rest = "--no-walk", "--diff-merges=1", "--diff-filter=R", *hashes, "--"
        try:
            return self._clone.log("-M", *rest)
        except GitUnavailableError:
            raise
        except GitError:
            return self._clone.log("-M100%", *rest)

    def later_names(self, name: str) -> Iterator[str]:
        """Yields every name that any file of this name went on to have."""
        names = [name]
        for each in names:
            for new in (e.new_name for e in self._of[each] if e.new_name):
                if new not in names:
                    names.append(new)
                    yield new

    def names_since(self, name: str, logged: Logged) -> Iterator[str]:
        """Follows the file that had the name in that commit. An empty name is its deletion."""
        passed: set[str] = set()
        while name and (departure := self._first_since(name, logged, passed)):
            logged, name = departure
            passed.add(logged.commit.hash)
            yield name

    def _first_since(self, name: str, logged: Logged, passed: set[str]) -> Departure | None:
        """One on another branch counts too. Git is asked only where the times leave a doubt."""
        for each in self._of[name]:
            own, other = logged.commit.hash, each.logged.commit.hash
            is_later = own == other or each.logged.time > logged.time
            if other not in passed and (is_later or not self._clone.precedes(other, own)):
                return each
        return None
