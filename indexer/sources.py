"""Walking a tree, and reading its files as text."""

import codecs
import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from indexer.errors import UserError

MAX_FILE_BYTES = 256 * 2**20
MAX_LINE_CHARACTERS = 16 * 2**20

_SNIFFED_BYTES = 8192
_VERSION_CONTROL = {"CVS", "_darcs"}
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),  # before UTF-16, whose mark it begins with
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_STRAY_BYTES_AS_LATIN_1 = {
    # Windows puts quotes and dashes where Latin-1 has control characters.
    0xDC00 + byte: bytes([byte]).decode("cp1252", errors="ignore") or chr(byte)
    for byte in range(0x80, 0x100)
}
_UNPRINTABLE = re.compile(rb"[\x00-\x1f\x7f]|\\(?=x[0-9a-f]{2})")


@dataclass(frozen=True)
class Source:
    path: str
    """Within the tree, with "/". See `printable_name`."""
    location: str
    size: int
    modified_ns: int
    changed_ns: int
    """The system's own time of the last change, which no copy or `touch` can set back."""


@dataclass(frozen=True)
class Skip:
    path: str
    reason: str


def walk(
    root: Path, excludes: Sequence[str] = (), own_files: Collection[Path] = ()
) -> Iterator[Source | Skip]:
    """Every entry under `root` that no glob excludes. No link is followed."""
    ignored = {str(path.resolve()) for path in own_files}
    folders = [("", str(root.resolve()))]
    while folders:
        prefix, location = folders.pop()
        try:
            entries = list(os.scandir(location))
        except OSError as error:
            if not prefix:
                raise UserError(f"cannot read the folder {root}: {error.strerror}") from error
            yield Skip(prefix.rstrip("/"), f"unreadable: {error.strerror}")
            continue
        if prefix and not entries:
            yield Skip(prefix.rstrip("/"), "an empty folder")
        for entry in entries:
            path = prefix + printable_name(entry.name)
            if entry.path in ignored or _is_excluded(path, excludes):
                continue
            if entry.name.startswith(".") or entry.name in _VERSION_CONTROL:
                yield Skip(path, "hidden")
            elif entry.is_dir(follow_symlinks=False):
                folders.append((path + "/", entry.path))
            else:
                yield _inspect(entry, path)


def printable_name(name: str) -> str:
    """A control character, or a byte that is not UTF-8, is spelled as in `\\xe9`.

    So is a backslash that could be taken for such a spelling, so that no two names become one.
    """
    spelled = _UNPRINTABLE.sub(lambda found: b"\\x%02x" % found[0][0], os.fsencode(name))
    return spelled.decode(errors="backslashreplace")


def _is_excluded(path: str, globs: Sequence[str]) -> bool:
    """A glob is matched against the whole path, and against each of its tails."""
    return any(
        fnmatchcase(path, glob.strip("/")) or fnmatchcase(path, "*/" + glob.rstrip("/"))
        for glob in (glob.removeprefix("./").removeprefix("**/") for glob in globs)
    )


def _inspect(entry: os.DirEntry[str], path: str) -> Source | Skip:
    if entry.is_symlink():
        return Skip(path, "a symbolic link")
    if not entry.is_file():
        return Skip(path, "not a regular file")
    try:
        status = entry.stat()
    except OSError as error:
        return Skip(path, f"unreadable: {error.strerror}")
    if status.st_size > MAX_FILE_BYTES:
        return Skip(path, f"larger than {MAX_FILE_BYTES >> 20} MiB")
    return Source(path, entry.path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def read(source: Source) -> bytes | Skip:
    # The file may have become a link or a pipe since the walk.
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    try:
        with open(os.open(source.location, flags), "rb") as file:
            return file.read() or b""
    except OSError as error:
        return Skip(source.path, f"unreadable: {error.strerror}")


def decode(content: bytes) -> str | None:
    """The text, with "\\n" for every line end, or None if the content is binary."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if content.startswith(mark):
            text = content.decode(encoding, errors="replace")
            break
    else:
        text = _decode_utf8(content.removeprefix(codecs.BOM_UTF8))
    if _is_binary(text[:_SNIFFED_BYTES]):
        return None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def overlong_line(text: str) -> int | None:
    """The number of the first line with more than MAX_LINE_CHARACTERS."""
    start = 0
    while len(text) - start > MAX_LINE_CHARACTERS:
        last_break = text.rfind("\n", start, start + MAX_LINE_CHARACTERS + 1)
        if last_break < 0:
            return text.count("\n", 0, start) + 1
        start = last_break + 1
    return None


def _decode_utf8(content: bytes) -> str:
    try:
        return content.decode()
    except UnicodeDecodeError:
        return content.decode(errors="surrogateescape").translate(_STRAY_BYTES_AS_LATIN_1)


def _is_binary(head: str) -> bool:
    """A stray NUL in a string or a comment does not make a source file binary."""
    if "\0" not in head:
        return False
    controls = sum(character < "\t" or "\r" < character < " " for character in head)
    return controls * 200 > len(head)
