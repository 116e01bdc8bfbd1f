"""A checkout's commits, whatever project looks at them. Names are git's."""

from functools import lru_cache
from pathlib import Path

from app.queries.history.commits import REGULAR_MODES, Logged, read_log
from app.values.history import Commit
from indexer.caching import cached
from indexer.tree.git import Git, GitError, GitUnavailableError

SECONDS = 30
MAX_DELETED = 1000
"""If a commit deletes more files, a rename is sought among all that it changes."""


class Clone:
    """What git says about commits. No edit of the tree changes that, so generations share it."""

    def __init__(self, top: Path) -> None:
        self.git = Git(top, SECONDS)
        self.commit = lru_cache(maxsize=64)(self._commit)
        self.log = lru_cache(maxsize=64)(self._log)
        self.name_before = lru_cache(maxsize=256)(self._name_before)
        self.precedes = lru_cache(maxsize=256)(self._precedes)
        self.files = lru_cache(maxsize=2)(self._files)

    def _log(self, *arguments: str) -> list[Logged]:
        return read_log(self.git, "--raw", *arguments)

    def log_of_file(self, name: str, count: int, *revisions: str) -> list[Logged]:
        """Gives the commits that changed what has this name, merges too."""
        flags = f"-n{count}", "--no-renames", "--diff-merges=combined"
        return self.log(*flags, *revisions, "--", *filter(None, [name]))

    def _name_before(self, name: str, parent: str, hash: str) -> str | None:
        """As for blame, a new file comes from the deleted one that is most like it."""
        flags, ends = ("-r", "-z", "--name-status"), (parent, hash, "--")
        deleted = self.git.records("diff-tree", *flags, "--diff-filter=D", *ends)[1::2]
        if not deleted:
            return None
        among = [name, *deleted] if len(deleted) <= MAX_DELETED else []
        records = self.git.records("diff-tree", *flags, "-M", "--diff-filter=R", *ends, *among)
        return dict(zip(records[2::3], records[1::3], strict=True)).get(name)

    def _files(self, hash: str) -> list[str]:
        """Gives the names of a commit's files, in order."""
        records = self.git.records("ls-tree", "-rz", hash)
        return sorted(e.partition("\t")[2] for e in records if e.startswith(REGULAR_MODES))

    def _precedes(self, hash: str, later: str) -> bool:
        return self.answer("merge-base", "--is-ancestor", hash, later) is not None

    def commit_named(self, name: str) -> str | None:
        return self.answer("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")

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
