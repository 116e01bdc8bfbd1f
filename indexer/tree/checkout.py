"""What an index records of the git checkout that its tree is in."""

import hashlib
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from msgspec import Struct, structs

from indexer.tree import sources
from indexer.tree.git import Git, GitError
from indexer.tree.ignored import IgnoreRules, KeptIgnored, is_among
from indexer.tree.sources import Source, printable_name

_REMOTE = re.compile(
    r"(?:([a-z+]+)://)?(?:[^/]*@)?([\w.-]+)(?:(:\d+)/|[:/])/*([\w./~-]+?)(?:\.git)?/*"
)
_SSH_ALIAS = re.compile(r"(?<=\.[a-z]{3})[-_][^.]*$")
"""People tell their keys apart by names such as `github.com-work`."""
_STAMP = re.compile(r"mtime: (\d+):(\d+)\n.*\n.*\n *size: (\d+)")


class Checkout(Struct, frozen=True):
    """Paths are those of the index."""

    commit: str = ""
    """It is empty if the tree is in no checkout, or in one without commits."""
    prefix: str = ""
    """The tree's folder within the checkout, with a final slash."""
    remote: str = ""
    """The host and the path of `origin`, without a scheme or credentials."""
    excludes: tuple[str, ...] = ()
    differing: frozenset[str] = frozenset()
    """The files that the commit lacks or has otherwise, but for the ignored."""
    ignored: frozenset[str] = frozenset()
    submodules: tuple[str, ...] = ()
    ignore_rules: IgnoreRules = IgnoreRules()
    keeps_ignored: KeptIgnored = KeptIgnored.ALL


def describe(
    root: Path, found: Sequence[Source], ignored: frozenset[str], excludes: Sequence[str]
) -> Checkout:
    """`ignored` are the paths of those of the files that git ignores."""
    git = Git(root)
    with suppress(GitError):
        commit = git.line("rev-parse", "--verify", "HEAD^{commit}")
        listed = (each.split("\t", 1) for each in git.records("ls-tree", "-rz", commit))
        tracked = {printable_name(path): about.split() for about, path in listed}
        if tracked:
            inner = {f"{path}/" for path, about in tracked.items() if about[1] == "commit"}
            own = [e for e in found if e.path not in ignored and not is_among(e.path, inner)]
            differing = _differing(git, own, {path: about[2] for path, about in tracked.items()})
            about = commit, git.line("rev-parse", "--show-prefix"), _remote(git), tuple(excludes)
            return Checkout(*about, differing, ignored, tuple(sorted(inner)))
    return Checkout(ignored=ignored)


def after_edits(root: Path, checkout: Checkout, edited: Sequence[Source]) -> Checkout:
    """Takes files that were there before, and have been written to."""
    inner = set(checkout.submodules)
    own = [e for e in edited if e.path not in checkout.ignored and not is_among(e.path, inner)]
    if not (checkout.commit and own):
        return checkout
    names = [sources.name_on_disk(each.path) for each in own]
    listed = (
        e.split("\t", 1) for e in Git(root).records("ls-tree", "-z", checkout.commit, "--", *names)
    )
    blobs = {printable_name(path): about.split()[2] for about, path in listed}
    same = {each.path for each in own if _has_content_of(each, blobs.get(each.path))}
    return structs.replace(checkout, differing=(checkout.differing | {e.path for e in own}) - same)


def _has_content_of(file: Source, blob: str | None) -> bool:
    content = sources.read(file) if blob else None
    if not blob or not isinstance(content, bytes):
        return False
    whole = b"blob %d\0%b" % (len(content), content)
    return hashlib.new("sha1" if len(blob) == 40 else "sha256", whole).hexdigest() == blob


def _remote(git: Git) -> str:
    with suppress(GitError):
        if found := _REMOTE.fullmatch(git.line("config", "--get", "remote.origin.url")):
            scheme, host, port, path = found.groups("")
            return (
                f"{host}{port}/{path}"
                if scheme == "https"
                else f"{_SSH_ALIAS.sub('', host)}/{path}"
            )
    return ""


def _differing(git: Git, files: Sequence[Source], blobs: dict[str, str]) -> frozenset[str]:
    """`git status` would run the checkout's filters. So this trusts git's times, or else hashes."""
    unchanged = {}
    pieces = os.fsdecode(git.run("ls-files", "-z", "--stage", "--debug")).split("\0")
    for head, tail in pairwise(pieces):
        entry = re.search(r"(?:^|\n)\d{6} (\w+) \d\t(.*)", head, re.DOTALL)
        if entry and (stamp := _STAMP.search(tail)):
            seconds, nanoseconds, size = map(int, stamp.groups())
            unchanged[printable_name(entry[2]), seconds * 10**9 + nanoseconds, size] = entry[1]

    def is_committed(file: Source) -> bool:
        blob = blobs.get(file.path)
        is_as_staged = blob and unchanged.get((file.path, file.modified_ns, file.size)) == blob
        return bool(is_as_staged) or _has_content_of(file, blob)

    return frozenset(each.path for each in files if not is_committed(each))
