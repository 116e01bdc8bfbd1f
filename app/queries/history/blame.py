"""The commit that last changed each line."""

import codecs
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, groupby
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from app.queries.history.clone import Clone
from app.queries.history.commits import read_date, text_of
from app.queries.history.repository import Repository
from app.values.history import BlameHunk, Commit
from indexer.languages.output.sequences import runs_of
from indexer.tree.sources import decode

_HASH = re.compile(rb"^\s*([0-9a-fA-F]{40}|[0-9a-fA-F]{64})\b", re.MULTILINE)


class Attribution(NamedTuple):
    """What git says of one line. The names and the number are git's."""

    commit: Commit
    name: str
    line: int
    previous: tuple[str, str] | None
    """A parent that has the file, and its name there."""


class _Origin(NamedTuple):
    commit: Commit
    line: int
    path: str


def blame(repository: Repository, path: str, hash: str, content: bytes) -> list[BlameHunk]:
    """`content` is the file in that commit."""
    return _hunks(_origins(repository, path, hash, content))


def blame_edited(repository: Repository, path: str, text: str) -> list[BlameHunk]:
    """`text` differs from the indexed commit's file, and its other lines are not committed."""
    hash = repository.checkout.commit
    content = repository.content(path, hash) if repository.has_file(path, hash) else b""
    origins = _origins(repository, path, hash, content) if content else []
    lines: list[_Origin | None] = []
    for is_same, old, new in runs_of(_lines(decode(content) or ""), _lines(text)):
        lines += origins[old.start : old.stop] if is_same else [None] * len(new)
    return _hunks(lines)


def _hunks(lines: Sequence[_Origin | None]) -> list[BlameHunk]:
    def run_of(numbered: tuple[int, _Origin | None]) -> object:
        number, origin = numbered
        return origin and (origin.commit.hash, origin.path, origin.line - number)

    hunks = []
    for _, run in groupby(enumerate(lines, 1), run_of):
        (first, origin), *rest = run
        hunks.append(BlameHunk(first, 1 + len(rest), *origin or (None, 0, "")))
    return hunks


def _lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def _ignored(repository: Repository) -> bytes:
    """Git would refuse the whole file for one bad line, so it gets only the hashes."""
    with suppress(OSError):
        file = repository.git.folder / ".git-blame-ignore-revs"
        return b"\n".join(_HASH.findall(file.read_bytes())) if file.is_file() else b""
    return b""


def _origins(repository: Repository, path: str, hash: str, content: bytes) -> list[_Origin]:
    """Gives the origin of each line, as LLXR counts them."""
    if (text := decode(content)) is None:
        return []
    said = attributions(repository.clone, repository.to_git(path), (hash,), _ignored(repository))
    paths = {name: repository.from_git(name) or "" for name in {e.name for e in said.values()}}
    own = (said[number] for number in numbers_in_git(content, text) if number in said)
    return [_Origin(each.commit, each.line, paths[each.name]) for each in own]


def numbers_in_git(content: bytes, text: str) -> list[int]:
    """Git ends a line at each byte 10, also within a character of UTF-16, and at no lone CR."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        heights = (1 + line.encode("utf-16-le").count(b"\n") for line in _lines(text))
        return list(accumulate(heights, initial=1))[:-1]
    counts = (len(line.splitlines()) or 1 for line in content.split(b"\n"))
    return [number for number, count in enumerate(counts, 1) for _ in range(count)]


@lru_cache(maxsize=16)
def attributions(
    clone: Clone, name: str, arguments: tuple[str, ...], ignored: bytes = b""
) -> dict[int, Attribution]:
    """The arguments name the revisions. `ignored` lists the commits that are passed over."""
    with NamedTemporaryFile() as file:
        file.write(ignored)
        file.flush()
        flags = (
            "--incremental",
            "--no-textconv",
            "--no-ignore-revs-file",  # It forgets those that the checkout configures.
            f"--ignore-revs-file={file.name}",
        )
        return _read(clone.git.run("blame", *flags, *arguments, "--", name))


def _read(said: bytes) -> dict[int, Attribution]:
    """Each run of lines has a heading, a commit's details the first time, and a file's name."""
    commits: dict[str, Commit] = {}
    found, lines = {}, iter(said.split(b"\n"))
    for heading in filter(None, lines):
        hash, then, now, count = heading.decode().split()
        about: dict[bytes, bytes] = {}
        while b"filename" not in about:
            key, _, value = next(lines).partition(b" ")
            about[key] = value
        if hash not in commits:
            date = read_date(text_of(about[b"author-time"] + b" " + about[b"author-tz"]))
            commits[hash] = Commit(
                hash, text_of(about[b"author"]), date, text_of(about[b"summary"])
            )
        parent, _, earlier = about.get(b"previous", b"").partition(b" ")
        previous = (parent.decode(), _unquoted(earlier)) if earlier else None
        name = _unquoted(about[b"filename"])
        for step in range(int(count)):
            found[int(now) + step] = Attribution(commits[hash], name, int(then) + step, previous)
    return found


def _unquoted(name: bytes) -> str:
    """Git writes an unusual name as a C string."""
    return os.fsdecode(codecs.escape_decode(name[1:-1])[0] if name.startswith(b'"') else name)
