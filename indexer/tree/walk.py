"""Walking a tree."""

import os
import stat
from collections import deque
from collections.abc import Collection, Iterator
from pathlib import Path

from indexer.errors import UserError
from indexer.tree.exclusions import Exclusions
from indexer.tree.ignored import RULES_FILE, Ignored
from indexer.tree.sources import MAX_FILE_BYTES, Skip, Source, is_hidden, printable_name

LINK = "a symbolic link"
HIDDEN = "hidden"
IGNORED = "ignored by git"


def walk(
    root: Path,
    excluded: Exclusions | None = None,
    own_files: Collection[Path] = (),
    *,
    ignored: Ignored | None = None,
    skips_ignored: bool = False,
    follows_links: bool = False,
) -> Iterator[Source | Skip]:
    """Every entry under `root` that is not excluded or in `own_files`. A file is the only one.

    `ignored` learns of each checkout before its entries come. Links are followed last, and each
    folder is entered once, so there is no loop, and a folder of the tree keeps its own path.
    """
    if root.is_file():
        yield inspect(str(root.resolve()), printable_name(root.name))
        return
    top = root.resolve()
    own = {str(path.resolve()) for path in own_files}
    folders, entered = deque([("", str(top), True)]), set[str]()
    while folders:
        prefix, location, may_be_in_other_checkout = folders.pop()
        if location in entered:
            yield Skip(prefix.rstrip("/"), "a link to a folder that is indexed already")
            continue
        entered.add(location)
        try:
            entries = sorted(os.scandir(location), key=lambda entry: entry.name)
        except OSError as error:
            if not prefix:
                raise UserError(f"cannot read the folder {root}: {error.strerror}") from error
            yield Skip(prefix.rstrip("/"), f"unreadable: {error.strerror}")
            continue
        if prefix and not entries:
            yield Skip(prefix.rstrip("/"), "an empty folder")
        if ignored and (may_be_in_other_checkout or any(e.name == ".git" for e in entries)):
            ignored.ask(prefix, Path(location))
        if ignored and any(e.name == RULES_FILE and not e.is_symlink() for e in entries):
            ignored.note_rules(prefix, Path(location))
        for entry in entries:
            path, is_link = prefix + printable_name(entry.name), entry.is_symlink()
            real = os.path.realpath(entry.path) if is_link and follows_links else entry.path
            if real in own or (excluded and excluded.match(path)):
                continue
            if is_hidden(entry.name):
                yield Skip(path, HIDDEN)
            elif skips_ignored and ignored and (path in ignored or f"{path}/" in ignored):
                yield Skip(path, IGNORED)
            elif is_link and not follows_links:
                yield Skip(path, LINK)
            elif is_link and _is_left_out(Path(real), top, excluded or Exclusions()):
                yield Skip(path, "a link to what is hidden or excluded")
            elif is_link and os.path.isdir(real) and top.is_relative_to(real):
                yield Skip(path, "a link to a folder that holds the tree")
            elif is_link and os.path.isdir(real):
                folders.appendleft((path + "/", real, True))
            elif not is_link and entry.is_dir():
                folders.append((path + "/", real, False))
            else:
                yield inspect(real, path)


def path_in(root: Path, location: Path) -> str | None:
    """Both must be resolved. Gives None for what lies outside."""
    if not location.is_relative_to(root):
        return None
    return printable_name("/".join(location.relative_to(root).parts))


def _is_left_out(location: Path, root: Path, excluded: Exclusions) -> bool:
    return not admits(path_in(root, location) or "", excluded)


def admits(path: str, excluded: Exclusions) -> bool:
    """Tells whether neither the path nor a folder above it is hidden or excluded."""
    steps = path.split("/") if path else []
    folders = ("/".join(steps[: count + 1]) for count in range(len(steps)))
    return not (any(map(is_hidden, steps)) or any(map(excluded.match, folders)))


def inspect(location: str, path: str) -> Source | Skip:
    try:
        status = os.stat(location)
    except OSError as error:
        return Skip(path, f"unreadable: {error.strerror}")
    if not stat.S_ISREG(status.st_mode):
        return Skip(path, "not a regular file")
    if status.st_size > MAX_FILE_BYTES:
        return Skip(path, f"larger than {MAX_FILE_BYTES >> 20} MiB")
    return Source(path, location, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
