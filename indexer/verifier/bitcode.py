"""Recognizing bitcode, and saying why it cannot be read."""

import re
from collections.abc import Iterator

CUT_SHORT = "The bitcode is cut short"
NOT_BITCODE = "This is not LLVM bitcode"

_MAGIC = b"BC\xc0\xde"
_WRAPPER_MAGIC = b"\xde\xc0\x17\x0b"
_OBJECTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\0asm", b"!<arch>\n", b"\x64\x86", b"\x64\xaa")
_ENTER_BLOCK = 1
_MODULE, _IDENTIFICATION, _STRINGS = 8, 13, 23
_START = _MAGIC + b"\x35\x14\0\0"
"""The magic number, and the head of the block that names the producer."""
_VERSIONS = re.compile(r"Producer: '\D*(\d+)[^']*' Reader: '\D*(\d+)")


def is_bitcode(content: bytes) -> bool:
    return content.startswith((_MAGIC, _WRAPPER_MAGIC))


def modules_in(content: bytes) -> list[bytes]:
    """Gives each module of bitcode, or of an object or an archive that embeds some, by itself."""
    if not (is_bitcode(content) or content.startswith(_OBJECTS)):
        return []
    modules: list[bytes] = []
    end = 0
    while (start := content.find(_START, end)) >= 0:
        end, waiting, head = start + len(_MAGIC), list[bytes](), b""
        for sort, block in _blocks(content, end):
            end += len(block)
            if sort == _MODULE:
                waiting.append(_MAGIC + head + block)
            elif sort == _STRINGS:  # It serves all the modules since the last one.
                modules, waiting = modules + [each + block for each in waiting], []
            head = block if sort == _IDENTIFICATION else b""
        modules += waiting
    return [content] if is_bitcode(content) and len(modules) < 2 else modules


def _blocks(content: bytes, position: int) -> Iterator[tuple[int, bytes]]:
    """Yields the id and the bytes of each whole top-level block."""
    while (head := _word(content, position)) & 3 == _ENTER_BLOCK:
        end = position + 8 + 4 * _word(content, position + 4)
        if end > len(content):
            return
        yield head >> 2 & 0xFF, content[position:end]
        position = end


def _word(content: bytes, offset: int) -> int:
    return int.from_bytes(content[offset : offset + 4], "little")


def explain(content: bytes, error: str, version: str) -> tuple[str, str | None]:
    """The message, and a hint."""
    if not is_bitcode(content):
        return NOT_BITCODE, None
    if _is_cut_short(content):
        return CUT_SHORT, None
    versions = _VERSIONS.search(error)
    if (versions and int(versions[1]) > int(versions[2])) or "Incompatible epoch" in error:
        return (
            f"The bitcode is newer than LLVM {version}, which cannot read it",
            "To read it with a newer LLVM, pass --llvm.",
        )
    return f"The bitcode cannot be read: {error}", None


def why_no_single_module(content: bytes) -> str | None:
    """LLVM's tools refuse a file of several modules, though each may be valid by itself."""
    if (count := len(modules_in(content))) < 2:
        return None
    if _is_cut_short(content[content.rfind(_START) :]):  # `modules_in` has left that one out.
        return CUT_SHORT
    return f"This file holds {count} modules, and LLVM expects a single module"


def _is_cut_short(content: bytes) -> bool:
    """Each top-level block begins with two 32-bit words, of which the second is its length."""
    if content.startswith(_WRAPPER_MAGIC):
        return len(content) < max(20, _word(content, 8) + _word(content, 12))
    lengths = [len(block) for _, block in _blocks(content, len(_MAGIC))]
    end = len(_MAGIC) + sum(lengths)
    return _word(content, end) & 3 == _ENTER_BLOCK or (end == len(content) and len(lengths) < 2)
