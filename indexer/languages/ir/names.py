"""The one name behind each of its spellings."""

import re

Name = int | str
"""`%7` is a number and `%"7"` a string: LLVM keeps the two apart."""

_MAX_DIGITS = 20
_ESCAPE = re.compile(rb"\\(\\|[0-9a-fA-F]{2})")
# Controls, bytes that are not UTF-8, and a backslash that would read as an escape.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\udc80-\udcff]|\\(?=[0-9a-fA-F]{2})")


def read_name(spelling: str) -> Name:
    """From a name as written, without its sigil or colon."""
    if '"' in spelling:
        return _unescape(spelling[1:].removesuffix('"'))
    if spelling.isdigit() and len(spelling) <= _MAX_DIGITS:
        return int(spelling)
    return _unescape(spelling) if "\\" in spelling else spelling


def _unescape(spelling: str) -> str:
    raw = _ESCAPE.sub(_escaped_byte, spelling.encode(errors="replace"))
    return _UNPRINTABLE.sub(_escape, raw.decode(errors="surrogateescape"))


def _escaped_byte(escape: re.Match[bytes]) -> bytes:
    return b"\\" if escape[1] == b"\\" else bytes([int(escape[1], 16)])


def _escape(character: re.Match[str]) -> str:
    return f"\\{ord(character[0]) & 0xFF:02X}"
