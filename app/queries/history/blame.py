"""The commit that last changed each line."""

import codecs
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import accumulate, groupby
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from app.queries.history.repository import REGULAR_MODES, Clone, Repository, read_date
from app.values.history import BlameHunk, Commit, Version
from indexer.languages.output.sequences import runs_of
from indexer.tree.sources import decode

_HASH = re.compile(rb"^\s*([0-9a-fA-F]{40}|[0-9a-fA-F]{64})\b", re.MULTILINE)


class _Origin(NamedTuple):
    commit: Commit
    before: Version | None
    line: int
    path: str


def blame(repository: Repository, path: str, hash: str, content: bytes) -> list[BlameHunk]:
    """`content` is the file in that commit."""
    return _hunks(_origins(repository, path, hash, content))


def blame_edited(repository: Repository, path: str, text: str) -> list[BlameHunk]:
    """`text` differs from the indexed commit's file, and its other lines are not committed."""
    hash = repository.checkout.commit
    entry = repository.entry(path, hash)
    content = repository.content(path, hash) if entry and entry[0] in REGULAR_MODES else b""
    origins = _origins(repository, path, hash, content) if content else []
    lines: list[_Origin | None] = []
    for is_same, old, new in runs_of(_lines(decode(content) or ""), _lines(text)):
        lines += origins[old.start : old.stop] if is_same else [None] * len(new)
    return _hunks(lines)


def _hunks(lines: Sequence[_Origin | None]) -> list[BlameHunk]:
    def run_of(numbered: tuple[int, _Origin | None]) -> object:
        number, origin = numbered
        return origin and (origin.commit.hash, origin.before, origin.line - number)

    hunks = []
    for _, run in groupby(enumerate(lines, 1), run_of):
        (first, origin), *rest = run
        hunks.append(BlameHunk(first, 1 + len(rest), *origin or (None, None, 0, "")))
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
    said = _blamed(repository.clone, repository.to_git(path), hash, _ignored(repository))
    by_line = _read(repository, said)
    return [by_line[number] for number in _numbers_in_git(content, text) if number in by_line]


def _numbers_in_git(content: bytes, text: str) -> list[int]:
    """Git ends a line at each byte 10, also within a character of UTF-16, and at no lone CR."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        heights = (1 + line.encode("utf-16-le").count(b"\n") for line in _lines(text))
        return list(accumulate(heights, initial=1))[:-1]
    counts = (len(line.splitlines()) or 1 for line in content.split(b"\n"))
    return [number for number, count in enumerate(counts, 1) for _ in range(count)]


@lru_cache(maxsize=16)
def _blamed(clone: Clone, name: str, hash: str, ignored: bytes) -> str:
    with NamedTemporaryFile() as file:
        file.write(ignored)
        file.flush()
        flags = (
            "--incremental",
            "--no-textconv",
            "--no-ignore-revs-file",  # It forgets those that the checkout configures.
            f"--ignore-revs-file={file.name}",
        )
        said = clone.git.run("blame", *flags, hash, "--", name)
    return said.decode(errors="replace")


def _read(repository: Repository, said: str) -> dict[int, _Origin]:
    """Each run of lines has a heading, a commit's details the first time, and a file's name."""
    commits: dict[str, Commit] = {}
    origins, lines = {}, iter(said.split("\n"))
    for heading in filter(None, lines):
        hash, then, now, count = heading.split()
        about: dict[str, str] = {}
        while "filename" not in about:
            key, _, value = next(lines).partition(" ")
            about[key] = value
        if hash not in commits:
            date = read_date(f"{about['author-time']} {about['author-tz']}")
            commits[hash] = Commit(hash, about["author"], date, about["summary"])
        parent, _, name = about.get("previous", "").partition(" ")
        path = repository.from_git(_unquoted(name)) if name else None
        before = Version(path, parent) if path else None
        own = repository.from_git(_unquoted(about["filename"])) or ""
        before = before if own else None
        for step in range(int(count)):
            origins[int(now) + step] = _Origin(commits[hash], before, int(then) + step, own)
    return origins


def _unquoted(name: str) -> str:
    """Git writes an unusual name as a C string."""
    if not name.startswith('"'):
        return name
    return codecs.escape_decode(name[1:-1].encode())[0].decode(errors="surrogateescape")
