"""The files that `llxr check` is given: named, piped in, or found in a folder."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from indexer.errors import UserError
from indexer.tree import packed, sources
from indexer.tree.exclusions import Exclusions, globs_meant_by
from indexer.tree.walk import walk

STANDARD_INPUT = Path("-")
STANDARD_INPUT_NAME = "<stdin>"

_VERSION_CONTROL = {".git", ".hg", ".jj", ".svn", "CVS", "_darcs"}


@dataclass(frozen=True)
class Input:
    path: str
    """As it is shown."""
    content: bytes = b""
    location: Path | None = None
    """Where it is on disk, if it belongs to a tree that may state its LLVM."""
    folder: Path | None = None
    """The folder in which it was found. None if it was named itself."""
    why_unread: str | None = None
    """Set for what is IR by its name, or may hold some, and could not be read."""


def read_inputs(
    paths: Iterable[Path], excludes: Sequence[str], warn: Callable[[str], None]
) -> Iterator[Input]:
    """A file that is named is taken for IR. In a folder, only `.ll` and `.bc` files are."""
    patterns = _Patterns(excludes)
    for path in paths:
        if path == STANDARD_INPUT:
            yield Input(STANDARD_INPUT_NAME, sys.stdin.buffer.read() if sys.stdin else b"", path)
        elif path.is_dir():
            yield from _Search(path, patterns.within(path)).inputs()
        elif patterns.match_named(path):
            warn(f"excluded {_shown(path)}")
        else:
            try:
                yield Input(_shown(path), path.read_bytes(), path)
            except OSError as error:
                raise UserError(f"cannot read {_shown(path)}: {error.strerror}") from error
    for pattern in patterns.unmatched():
        warn(f"--exclude {pattern} matches nothing")


class _Patterns:
    """Those of `--exclude`, which each folder reads as the root of an index would."""

    def __init__(self, typed: Sequence[str]) -> None:
        self._typed = typed
        self._by_root: dict[Path, Exclusions] = {}

    def within(self, root: Path) -> Exclusions:
        if root not in self._by_root:
            globs = (glob for each in self._typed for glob in globs_meant_by(each, root))
            self._by_root[root] = Exclusions(globs)
        return self._by_root[root]

    def match_named(self, file: Path) -> bool:
        """The root of a named file is the current folder, if the file is in it."""
        if not self._typed:
            return False
        file = Path(os.path.abspath(file))
        root = Path.cwd() if file.is_relative_to(Path.cwd()) else Path(file.anchor)
        return _is_excluded(file.relative_to(root), self.within(root))

    def unmatched(self) -> Iterator[str]:
        for pattern in self._typed:
            if all(
                excluded.matched.isdisjoint(globs_meant_by(pattern, root))
                for root, excluded in self._by_root.items()
            ):
                yield pattern


def _is_excluded(relative: Path, excluded: Exclusions) -> bool:
    """Tells whether the path or a folder in it is excluded."""
    return any(excluded.match(_shown(each)) for each in (relative, *relative.parents[:-1]))


class _Search:
    """Goes on where an index stops: into what is hidden, and through links."""

    def __init__(self, folder: Path, excluded: Exclusions) -> None:
        self._folder, self._excluded = folder, excluded
        self._root = folder.resolve()
        self._linked_folders = [self._root]

    def inputs(self) -> Iterator[Input]:
        return self._among(self._folder, walk(self._folder, self._excluded))

    def _among(
        self, folder: Path, entries: Iterable[sources.Source | sources.Skip]
    ) -> Iterator[Input]:
        for entry in sorted(entries, key=lambda entry: entry.path):
            path = folder / sources.name_on_disk(entry.path)
            is_skipped = isinstance(entry, sources.Skip)
            is_folder = is_skipped and os.path.isdir(path)
            # What cannot even be looked at may be a folder.
            is_unknown = is_skipped and not os.path.lexists(path)
            if not (is_folder or is_unknown or _has_suffix_of_ir(path)):
                continue
            if _is_excluded(path.relative_to(self._folder), self._excluded):
                continue
            yield from self._in_folder(path) if is_folder else [self._file(path)]

    def _in_folder(self, path: Path) -> Iterator[Input]:
        if path.name in _VERSION_CONTROL:
            return
        if path.is_symlink():
            real = path.resolve()
            if any(map(real.is_relative_to, self._linked_folders)):
                return
            if self._root.is_relative_to(real):
                yield self._unread(path, "a link to a folder that holds the one being checked")
                return
            self._linked_folders.append(real)
        try:
            os.scandir(path).close()
        except OSError as error:
            yield self._unread(path, f"unreadable: {error.strerror}")
        else:
            yield from self._among(path, walk(path))

    def _file(self, path: Path) -> Input:
        try:
            if path.stat().st_size > sources.MAX_FILE_BYTES:
                limit = f"{sources.MAX_FILE_BYTES >> 20} MiB"
                return self._unread(path, f"larger than {limit}, and was not named itself")
            if not path.is_file():
                return self._unread(path, "not a regular file")
            return Input(_shown(path), path.read_bytes(), path, self._folder)
        except OSError as error:
            link = "behind a link, and " if os.path.islink(path) else ""
            return self._unread(path, f"{link}unreadable: {error.strerror}")

    def _unread(self, path: Path, reason: str) -> Input:
        return Input(_shown(path), b"", path, self._folder, reason)


def _has_suffix_of_ir(path: Path) -> bool:
    return packed.inner_path(path.name).lower().endswith((".ll", ".bc"))


def _shown(path: Path) -> str:
    return sources.printable_name(str(path))
