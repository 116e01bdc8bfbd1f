"""The one name behind each of its spellings."""

import re

Name = int | str
"""`%7` is a number and `%"7"` a string: LLVM keeps the two apart."""

ASSEMBLER_PREFIXES = ("\\01", "\\01L", "\\01L_", "\\01l_")

_MAX_DIGITS = 20
_ASSEMBLER_PREFIX = re.compile(r"^\\01(?:[Ll]_?)?")
_NUMERIC_SUFFIX = re.compile(r"\.?\d+$")
_INLINED = re.compile(r"(?:\.i\d*){1,20}$")
_ESCAPE = re.compile(rb"\\(\\|[0-9a-fA-F]{2})")
# Controls, bytes that are not UTF-8, and a backslash that would read as an escape.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f\udc80-\udcff]|\\(?=[0-9a-fA-F]{2})")


def read_name(spelling: str) -> Name:
    """`spelling` is a name as it is written, without its sigil or colon."""
    if '"' in spelling:
        return _unescape(spelling[1:].removesuffix('"'))
    if spelling.isdigit() and len(spelling) <= _MAX_DIGITS:
        return int(spelling)
    return _unescape(spelling) if "\\" in spelling else spelling


def printed_name(raw: str) -> str:
    """Takes a name as a banner or machine code has it, which escape nothing."""
    return _UNPRINTABLE.sub(_escape, raw)


def read_string(spelling: str) -> str:
    """`spelling` is a string as it is written, with its quotes."""
    return _bytes_of(spelling.strip('"')).decode(errors="replace")


def stems(name: str) -> list[str]:
    """The name, and then what a front end may have asked for.

    A numeric suffix is LLVM's, and a `\\01L_` prefix the assembler's. A `.i` is the inliner's so
    often that it is never taken for a part of the name.
    """
    name = _INLINED.sub("", name)
    bare = _ASSEMBLER_PREFIX.sub("", name)
    once = _NUMERIC_SUFFIX.sub("", bare)
    return list(dict.fromkeys([name, bare, once, _NUMERIC_SUFFIX.sub("", once)]))


def is_reserved(name: str) -> bool:
    """Whether a global's name is of a form that compilers and runtimes keep for themselves."""
    return name.startswith(("_", "objc_", "OBJC_")) or "." in name or "$" in name


def _unescape(spelling: str) -> str:
    return _UNPRINTABLE.sub(_escape, _bytes_of(spelling).decode(errors="surrogateescape"))


def _bytes_of(spelling: str) -> bytes:
    return _ESCAPE.sub(_escaped_byte, spelling.encode(errors="replace"))


def _escaped_byte(escape: re.Match[bytes]) -> bytes:
    return b"\\" if escape[1] == b"\\" else bytes([int(escape[1], 16)])


def _escape(character: re.Match[str]) -> str:
    return f"\\{ord(character[0]) & 0xFF:02X}"
