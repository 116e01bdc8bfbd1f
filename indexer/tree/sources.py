"""The files of a tree, and reading them as text."""

import io
import logging
import os
import re
from dataclasses import dataclass
from typing import NamedTuple

from msgspec import Struct

MAX_FILE_BYTES = 256 * 2**20
MAX_LINE_CHARACTERS = 16 * 2**20

_HEAD_CHARACTERS = 8192
"""This much of a file's start decides whether it is binary."""
_ENCODINGS = ("utf-8", "windows-1252", "latin-1")
"""Tried in turn where no byte-order mark decides. The last reads any bytes, so none is guessed."""
_VERSION_CONTROL = {"CVS", "_darcs"}
_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
_ESCAPE = re.compile(rb"\\x([0-9a-f]{2})")
_UNPRINTABLE = re.compile(rb"[\x00-\x1f\x7f]|\\(?=x[0-9a-f]{2})")

# Beautiful Soup would warn of each empty file that it had to replace characters.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


class Source(Struct, frozen=True, gc=False):
    path: str
    """Relative to the tree's root, with "/" between names that `printable_name` has spelled."""
    location: str
    """The absolute path on disk."""
    size: int
    modified_ns: int
    changed_ns: int
    """The system's own time of the last change, which no copy or `touch` can set back."""


@dataclass(frozen=True)
class Skip:
    """An entry of the tree that is not indexed."""

    path: str
    reason: str


def is_hidden(name: str) -> bool:
    return name.startswith(".") or name in _VERSION_CONTROL


def printable_name(name: str) -> str:
    """Escapes each control character, and each byte that is not UTF-8, as in `\\xe9`.

    A backslash that could be taken for such an escape is escaped too, so names stay distinct.
    """
    if name.isascii() and name.isprintable() and "\\" not in name:
        return name
    spelled = _UNPRINTABLE.sub(lambda found: b"\\x%02x" % found[0][0], os.fsencode(name))
    return spelled.decode(errors="backslashreplace")


def name_on_disk(printable: str) -> str:
    """Undoes `printable_name`."""
    return os.fsdecode(_ESCAPE.sub(lambda byte: bytes([int(byte[1], 16)]), printable.encode()))


def read(source: Source, at_most: int = -1) -> bytes | Skip:
    # The file may have become a link or a pipe since the walk.
    flags = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
    try:
        with open(os.open(source.location, flags), "rb") as file:
            return file.read(at_most) or b""
    except OSError as error:
        return Skip(source.path, f"unreadable: {error.strerror}")


class Decoded(NamedTuple):
    characters: str
    """Line ends are as in the file."""
    encoding: str
    mark_bytes: int
    """The length of the byte-order mark, which is not among the characters."""


def decoded(content: bytes) -> Decoded:
    from bs4.dammit import UnicodeDammit  # It is slow to import, and many commands lack text.

    found = UnicodeDammit(content, user_encodings=_ENCODINGS)
    assert found.unicode_markup is not None
    assert found.original_encoding
    return Decoded(found.unicode_markup, found.original_encoding, len(content) - len(found.markup))


def decode(content: bytes) -> str | None:
    """The text, with "\\n" for every line end, or None if the content is binary."""
    characters = decoded(content).characters
    return None if _is_binary(characters[:_HEAD_CHARACTERS]) else with_plain_line_ends(characters)


def with_plain_line_ends(characters: str) -> str:
    return io.IncrementalNewlineDecoder(None, translate=True).decode(characters, final=True)


def _is_binary(head: str) -> bool:
    """A stray NUL in a string or a comment does not make a source file binary."""
    return "\0" in head and sum(c < "\t" or "\r" < c < " " for c in head) * 200 > len(head)


def without_colours(text: str) -> str:
    """Removes a terminal's colour codes."""
    return _COLOUR.sub("", text) if "\x1b" in text else text


def overlong_line(text: str) -> int | None:
    """The number of the first line with more than MAX_LINE_CHARACTERS."""
    start = 0
    while len(text) - start > MAX_LINE_CHARACTERS:
        last_break = text.rfind("\n", start, start + MAX_LINE_CHARACTERS + 1)
        if last_break < 0:
            return text.count("\n", 0, start) + 1
        start = last_break + 1
    return None
