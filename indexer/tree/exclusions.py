"""The patterns of `--exclude`."""

import fnmatch
import glob
import os
import re
from collections.abc import Iterable
from pathlib import Path


class Exclusions:
    """Globs in fnmatch's syntax, not git's. One may match a whole path, or any tail of it."""

    def __init__(self, globs: Iterable[str] = ()) -> None:
        self._patterns = {each: _pattern(each) for each in globs}
        self.matched: set[str] = set()
        """The globs that have matched a path so far."""

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def match(self, path: str) -> bool:
        matching = [each for each, pattern in self._patterns.items() if pattern.match(path)]
        self.matched.update(matching)
        return bool(matching)


def _pattern(glob: str) -> re.Pattern[str]:
    glob = glob.removeprefix("./").removeprefix("**/")
    forms = glob.strip("/"), "*/" + glob.rstrip("/")
    return re.compile("|".join(map(fnmatch.translate, forms)))


def globs_meant_by(typed: str, root: Path) -> tuple[str, ...]:
    """Reads a pattern both as a glob within the tree and as a path that the shell has completed.

    With the tree `t`, `t/private/` also gives `/private`, and `/home/me/t/private` only that.
    """
    is_named_so = os.path.lexists(typed) or os.path.lexists(root / typed.lstrip("/"))
    if is_named_so and glob.escape(typed) != typed:  # A real name may have brackets.
        return (*_globs_of(glob.escape(typed), root), *_globs_of(typed, root))
    return _globs_of(typed, root)


def _globs_of(typed: str, root: Path) -> tuple[str, ...]:
    anchored = _from_root(typed, root)
    if anchored is None:
        return (typed,)
    if os.path.isabs(typed) and not (root / Path(typed).parts[1]).exists():
        return (anchored,)
    return typed, anchored


def _from_root(typed: str, root: Path) -> str | None:
    path = Path(os.path.normpath(os.path.join(glob.escape(os.getcwd()), typed)))
    if os.path.isabs(typed) or typed.startswith("../") or not _is_in(Path.cwd(), root):
        for folder in reversed(path.parents):
            if _is_same(folder, root):
                return "/" + path.relative_to(folder).as_posix()
    return None


def _is_in(folder: Path, root: Path) -> bool:
    return folder.is_relative_to(root.resolve())


def _is_same(folder: Path, root: Path) -> bool:
    """`folder` may have been escaped for a glob."""
    real = root.resolve()
    return folder.resolve() == real or str(folder) == glob.escape(str(real))
