"""A checkout's commits, whatever project looks at them. Names are git's."""

from functools import lru_cache
from pathlib import Path

from app.queries.history.commits import REGULAR_MODES, Logged, read_log
from app.values.history import Commit
from indexer.caching import cached
from indexer.tree.git import Git, GitError, GitUnavailableError

SECONDS = 30


class Clone:
    """What git says about commits. No edit of the tree changes that, so generations share it."""

    def __init__(self, top: Path) -> None:
        self.git = Git(top, SECONDS)
        self.commit = lru_cache(maxsize=64)(self._commit)
        self.log = lru_cache(maxsize=64)(self._log)
        self.renames = lru_cache(maxsize=64)(self._renames)
        self.precedes = lru_cache(maxsize=256)(self._precedes)
        self.files = lru_cache(maxsize=2)(self._files)

    def _log(self, *arguments: str) -> list[Logged]:
        return read_log(self.git, "--raw", *arguments)

    def log_of_file(self, name: str, count: int, *revisions: str) -> list[Logged]:
        """Gives the commits that changed what has this name, merges too."""
        flags = f"-n{count}", "--no-renames", "--diff-merges=combined"
        return self.log(*flags, *revisions, "--", *filter(None, [name]))

    def _renames(self, old: str, new: str) -> dict[str, str]:
        """Maps each name in one commit to the other that the file has in another."""
        flags = "-r", "-z", "-M", "--diff-filter=R", "--name-status"
        records = self.git.records("diff-tree", *flags, old, new, "--")
        return dict(zip(records[1::3], records[2::3], strict=True))

    def _files(self, hash: str) -> list[str]:
        """Gives the names of a commit's files, in order."""
        records = self.git.records("ls-tree", "-rz", hash)
        return sorted(e.partition("\t")[2] for e in records if e.startswith(REGULAR_MODES))

    def _precedes(self, hash: str, later: str) -> bool:
        return self.answer("merge-base", "--is-ancestor", hash, later) is not None

    def answer(self, *arguments: str) -> str | None:
        """Gives None if git says no."""
        try:
            return self.git.line(*arguments)
        except GitUnavailableError:
            raise
        except GitError:
            return None

    @cached
    def is_shallow(self) -> bool:
        return self.git.line("rev-parse", "--is-shallow-repository") == "true"

    def _commit(self, hash: str) -> Commit:
        return read_log(self.git, "-1", hash, "--")[0].commit
