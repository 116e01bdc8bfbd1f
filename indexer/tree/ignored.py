"""What git ignores: on disk, where git is asked, and in history, where its rules are applied."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from pathlib import Path

from msgspec import Struct
from pathspec import GitIgnoreSpec

from indexer.tree.git import Git, GitError
from indexer.tree.sources import decode, is_hidden, name_on_disk, printable_name

RULES_FILE = ".gitignore"


class KeptIgnored(StrEnum):
    """Which of the files that git ignores an index holds."""

    NONE = "none"
    ANALYZED = "analyzed"
    """People ignore their IR output and their keys alike, and only the first is analyzed."""
    ALL = "all"


def folders_above(path: str) -> Iterator[str]:
    """Yields "", "a/" and "a/b/" for "a/b/c"."""
    yield ""
    yield from (path[: end + 1] for end, mark in enumerate(path) if mark == "/")


def is_among(path: str, entries: set[str] | frozenset[str]) -> bool:
    """`entries` are paths, those of folders with a final slash."""
    return bool(entries) and (path in entries or not entries.isdisjoint(folders_above(path)))


class Ignored:
    """Grows during a walk, since each submodule or nested checkout must be asked by itself."""

    def __init__(self) -> None:
        self.entries: set[str] = set()
        """Paths in the tree, those of folders with a final slash."""
        self.whole: set[str] = set()
        """Folders that were asked about and lie in what git ignores, as a build folder does."""
        self.failures: dict[str, GitError] = {}
        """The folders in a checkout about which git could not be asked."""
        self._checkouts: set[str] = set()
        self._loose_rules = IgnoreMatcher(IgnoreRules())
        """Those of the folders that are in no checkout, as in a copy or a container's mount."""

    @property
    def has_met_checkout(self) -> bool:
        return bool(self._checkouts)

    def note_rules(self, folder: str, location: Path) -> None:
        """Takes a folder that has a file of rules, after `ask` was told of any checkout there."""
        if not is_among(folder, self._checkouts):
            self._loose_rules.add(folder, _text_of(location / RULES_FILE))

    def is_named_by_loose_rules(self, path: str) -> bool:
        return self._loose_rules.match(path)

    def ask(self, folder: str, location: Path) -> None:
        """`folder` is the path in the tree, with a final slash, or "" for its root."""
        if not any(map(_is_top_of_checkout, (location, *location.parents))):
            return
        self._checkouts.add(folder)
        flags = "--others", "--ignored", "--exclude-standard", "--directory"
        git = Git(location)
        try:
            if _is_ignored_itself(git):
                self.whole.add(folder)
            else:
                listed = git.records("ls-files", "-z", *flags)
                self.entries.update(folder + printable_name(e) for e in listed if e != "./")
        except GitError as error:
            self.failures[folder] = error

    def __contains__(self, path: str) -> bool:
        return is_among(path, self.entries)

    def may_hold_secrets(self, path: str) -> bool:
        """Where git could not tell, any file counts as ignored."""
        is_doubted = self.whole or self.failures
        return path in self or bool(
            is_doubted and is_among(path, self.whole | self.failures.keys())
        )


def _is_top_of_checkout(folder: Path) -> bool:
    """Git's own answer would not tell a plain folder from a checkout that it cannot read."""
    store = folder / ".git"
    if os.path.isdir(store):
        return os.path.exists(store / "objects") or not os.access(store, os.X_OK)
    return os.path.exists(store)


def _is_ignored_itself(git: Git) -> bool:
    """`ls-files --directory` fails deep within an ignored folder, so this is asked first."""
    if not git.line("rev-parse", "--show-prefix") or git.run("ls-files", "--", "."):
        return False
    return not git.run("ls-files", "--others", "--exclude-standard", "--directory")


class IgnoreRules(Struct, frozen=True):
    """What was ignored when the index was made. History is cut by it, even in a bare clone."""

    texts: dict[str, str] = {}
    """Each `.gitignore`, by its folder from the top of the checkout, with a final slash."""
    further: frozenset[str] = frozenset()
    """What git ignored for another reason, from the same top."""
    personal: str = ""
    """The user's own rules and then the checkout's, which yield to every `.gitignore`."""


class IgnoreMatcher:
    def __init__(self, rules: IgnoreRules) -> None:
        self._further = rules.further
        self._specs = {folder: _spec(text) for folder, text in rules.texts.items()}
        self.add("", f"{rules.personal}\n{rules.texts.get('', '')}")

    def add(self, folder: str, text: str) -> None:
        if text.strip():
            self._specs[folder] = _spec(text)

    def match(self, path: str) -> bool:
        """Takes a path from the top of the checkout. No rule can undo that of a folder above."""
        steps = [*folders_above(path), path][1:] if self._specs else []
        return is_among(path, self._further) or any(map(self._is_named_by_a_rule, steps))

    def _is_named_by_a_rule(self, path: str) -> bool:
        for folder in reversed(list(folders_above(path.rstrip("/")))):
            if spec := self._specs.get(folder):
                verdict = spec.check_file(path.removeprefix(folder)).include
                if verdict is not None:
                    return verdict
        return False


def _spec(text: str) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(filter(_is_valid, text.split("\n")), backend="simple")


def _is_valid(line: str) -> bool:
    """Git passes over a malformed rule, where pathspec refuses them all."""
    with suppress(ValueError):
        GitIgnoreSpec.from_lines([line], backend="simple")
        return True
    return False


def ignore_rules(root: Path, prefix: str, folders: list[str], ignored: Ignored) -> IgnoreRules:
    """`prefix` is the tree's folder in its checkout, and `folders` of the tree have rules."""
    texts, prefix = {}, printable_name(prefix)
    for folder in {*folders_above(prefix), *(prefix + each for each in folders)}:
        inner = name_on_disk(posixpath.relpath(f"/{folder}", f"/{prefix}"))
        file = Path(os.path.normpath(root.resolve() / inner), RULES_FILE)
        if not file.is_symlink() and (text := _text_of(file)):
            texts[folder] = text
    personal = "\n".join(map(_text_of, _personal_files(root)))
    matcher = IgnoreMatcher(IgnoreRules(texts, personal=personal))
    visible = (prefix + e for e in ignored.entries if not any(map(is_hidden, e.split("/"))))
    further = frozenset(each for each in visible if not matcher.match(each))
    return IgnoreRules(texts, further, personal)


def _personal_files(root: Path) -> list[Path]:
    git = Git(root)
    usual = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "git/ignore")
    with suppress(GitError):
        of_user = git.line("config", "--type=path", f"--default={usual}", "core.excludesFile")
        return [root / of_user, root / git.line("rev-parse", "--git-path", "info/exclude")]
    return []


def _text_of(file: Path) -> str:
    with suppress(OSError):
        if file.is_file():
            return decode(file.read_bytes()) or ""
    return ""
