"""Decides when a tree that is being followed needs another run, and how much of it to look at."""

import math
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from time import monotonic

from indexer.errors import UserError
from indexer.stages.plan import Plan
from indexer.stages.tables import IndexAt
from indexer.store.chain import Stamp, layer_after, stamp_of
from indexer.tree.exclusions import Exclusions
from indexer.tree.git import Git, GitError
from indexer.tree.ignored import RULES_FILE, KeptIgnored
from indexer.tree.walk import admits
from indexer.tree.watching import Watch

FEW_PATHS = 50
"""More changes than this at once are a switch of branch or a build, and not an edit."""
QUIET_SECONDS = 0.5
MAX_WAIT_SECONDS = 10
"""Such a burst is left to end before the tree is read, but not for longer than this."""
TICK_SECONDS = 1
RETRY_SECONDS = 30
"""A run that has failed is tried again after so long, even if nothing changes."""


class Follower:
    def __init__(self, root: Path, watch: Watch, every: float | None) -> None:
        """The whole tree is also walked after `every` seconds, for events that never come."""
        self._root, self._watch, self._every = root, watch, every or math.inf
        self._of_git = list(_files_of_git(root))
        self._git_stamps = self._stamps_of_git()
        self._walked = monotonic()

    def _stamps_of_git(self) -> list[Stamp]:
        return list(map(stamp_of, self._of_git))

    def next_change(self, plan: Plan | None) -> set[str] | None:
        """Waits for one. It gives the edited paths, or None if the whole tree must be walked.

        `plan` is that of the last run, or None if that has failed.
        """
        pause = self._every if plan else min(self._every, RETRY_SECONDS)
        self._walked = self._walked if plan else monotonic()
        while True:
            paths = self._relevant(self._watch.take(min(TICK_SECONDS, pause)), plan)
            if len(paths) > FEW_PATHS:
                self._await_quiet(plan)
            stamps, is_due = self._stamps_of_git(), monotonic() - self._walked >= pause
            if is_due or stamps != self._git_stamps or _needs_walk(paths, plan, self._root):
                self._git_stamps, self._walked = stamps, monotonic()
                return None
            if paths:
                return paths

    def _await_quiet(self, plan: Plan | None) -> None:
        end = monotonic() + MAX_WAIT_SECONDS
        while monotonic() < end and self._relevant(self._watch.take(QUIET_SECONDS), plan):
            pass

    @staticmethod
    def _relevant(paths: set[str], plan: Plan | None) -> set[str]:
        excluded = Exclusions(plan.options.globs if plan else ())
        relevant = {path for path in paths if admits(_without_rules_file(path), excluded)}
        if plan and plan.options.keeps_ignored is KeptIgnored.NONE:
            return {path for path in relevant if path not in plan.selection.ignored}
        return relevant


def _without_rules_file(path: str) -> str:
    folder, name = posixpath.split(path)
    return folder if name == RULES_FILE else path


def _needs_walk(paths: set[str], plan: Plan | None, root: Path) -> bool:
    if len(paths) > FEW_PATHS or any(posixpath.basename(e) in ("", RULES_FILE) for e in paths):
        return True
    return bool(paths and root.is_file()) or bool(plan and _has_newer_inputs(plan))


def _has_newer_inputs(plan: Plan) -> bool:
    """Tells whether a used index or the compilation database has changed."""
    for index in plan.used:
        is_continued = index.location and stamp_of(layer_after(index.location, index.generation))
        if is_continued and index.location and _generation_at(index.location) != index.generation:
            return True
    return any(stamp_of(path) != stamp for path, stamp in plan.inputs.items())


def _generation_at(db: Path) -> str | None:
    with suppress(UserError):
        return IndexAt(db).open().generation
    return None


def _files_of_git(root: Path) -> Iterator[Path]:
    """A commit, a new branch or another rule changes one of these, and no file of the tree."""
    with suppress(GitError):
        for name in ("HEAD", "logs/HEAD", "index", "info/exclude") if root.is_dir() else ():
            yield root / Git(root).line("rev-parse", "--git-path", name)
