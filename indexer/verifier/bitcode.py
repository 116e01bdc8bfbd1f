"""Recognizing bitcode, and saying why it cannot be read."""

import re

_MAGIC = b"BC\xc0\xde"
_WRAPPER_MAGIC = b"\xde\xc0\x17\x0b"
_ENTER_BLOCK = 1
_VERSIONS = re.compile(r"Producer: '\D*(\d+)[^']*' Reader: '\D*(\d+)")


def is_bitcode(content: bytes) -> bool:
    return content.startswith((_MAGIC, _WRAPPER_MAGIC))


def explain(content: bytes, error: str, version: str) -> tuple[str, str | None]:
    """The message, and a hint."""
    if not is_bitcode(content):
        return "This is not LLVM bitcode", None
    if _is_cut_short(content):
        return "The bitcode is cut short", None
    versions = _VERSIONS.search(error)
    if (versions and int(versions[1]) > int(versions[2])) or "Incompatible epoch" in error:
        return (
            f"The bitcode is newer than LLVM {version}, which cannot read it",
            "To read it with a newer LLVM, pass --llvm.",
        )
    return f"The bitcode cannot be read: {error}", None


def _is_cut_short(content: bytes) -> bool:
    """Each top-level block begins with two 32-bit words, of which the second is its length."""

    def word(offset: int) -> int:
        return int.from_bytes(content[offset : offset + 4], "little")

    if content.startswith(_WRAPPER_MAGIC):
        return len(content) < max(20, word(8) + word(12))
    position, blocks = len(_MAGIC), 0
    while position < len(content) and word(position) & 3 == _ENTER_BLOCK:
        position += 8 + 4 * word(position + 4)
        blocks += 1
    return position > len(content) or (position == len(content) and blocks < 2)
