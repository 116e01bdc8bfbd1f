"""What the readers of git's output promise of any commit. Git itself writes that output."""

import subprocess
from contextlib import suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import cast

from app.errors import NotFoundError
from app.queries.history.blame import blame
from app.queries.history.clone import Clone
from app.queries.history.commit_files import changes
from app.queries.history.log import log
from app.queries.history.repository import Repository
from app.queries.workspace.paging import Window
from app.queries.workspace.project import Project
from indexer.tree.checkout import Checkout
from indexer.tree.git import GitError
from indexer.tree.sources import printable_name

_CONTENT = b"one\ntwo\n"


@cache
def _folder() -> TemporaryDirectory[str]:
    folder = TemporaryDirectory()
    subprocess.run(["git", "init", "--quiet", "--bare", folder.name], check=True)
    return folder


def _stored(kind: str, content: bytes) -> str:
    """It skips git's checks, as the tools that wrote many old repositories did."""
    command = ["git", "-C", _folder().name, "hash-object", "-w", "--literally", "--stdin", "-t"]
    ran = subprocess.run([*command, kind], input=content, capture_output=True, check=True)
    return ran.stdout.decode().strip()


@cache
def _blob() -> bytes:
    return bytes.fromhex(_stored("blob", _CONTENT))


def check_history(text: str) -> None:
    """The lines are a file's name, a commit's author and date, and its message."""
    name, author, message = [*text.split("\n", 2), "", ""][:3]
    name = "a" + name.replace("/", "_")
    tree = _stored("tree", f"100644 {name}\0".encode() + _blob())
    commit = f"tree {tree}\nauthor {author}\ncommitter {author}\n\n{message}"
    hash = _stored("commit", commit.encode())
    project = cast(Project, SimpleNamespace(name="p", checkout=Checkout(hash), has=lambda _: False))
    repository, path = Repository(project, Clone(Path(_folder().name))), f"p/{printable_name(name)}"
    with suppress(GitError, NotFoundError):
        (entry,) = log(repository, path, hash, Window.first(5)).items
        assert (entry.commit.hash, entry.paths) == (hash, [path])
        ((old, new),) = changes(repository, repository.commit(hash))
        assert (old, new and new.path) == (None, path)
        (hunk,) = blame(repository, path, hash, _CONTENT)
        assert hunk.commit
        assert hunk.commit.hash == hash
        for each in (hunk.commit, entry.commit):
            datetime.fromisoformat(each.date)
