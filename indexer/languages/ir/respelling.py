"""Text of IR in another spelling that means the same, and the attribute groups that it needs."""

import re
from collections.abc import Iterator

_STRING_OR_NUMBERED = re.compile(
    r'"[^"]*"|;.*|(?P<name>[%!#@]\d+)|^[ \t]*(?P<label>\d+)(?=:)', re.M
)
_GROUP = re.compile(r"#\d+")
_GROUP_DEFINITION = re.compile(r"^[ \t]*attributes\s+(#\d+)\s*=", re.MULTILINE)
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_TRIPLE = re.compile(r'^[ \t]*target[ \t]+triple[ \t]*=[ \t]*"(.*?)"', re.MULTILINE)


def in_ascii(module: bytes) -> str:
    """Takes a valid module, which has other bytes only in its strings and its comments."""
    return _NOT_ASCII.sub(lambda byte: b"\\%02X" % byte[0][0], without_nuls(module)).decode()


def triple_of(module: str) -> str:
    return found[1] if (found := _TRIPLE.search(module)) else ""


def renumbered(code: str) -> str:
    """Numbers what is unnamed in the order of its first mention, which no edit elsewhere shifts."""
    numbers: dict[str, int] = {}

    def renumber(found: re.Match[str]) -> str:
        if not found.lastgroup:
            return found[0]
        name = found["name"] or f"%{found['label']}"
        return f"{name[0]}{numbers.setdefault(name, len(numbers))}"

    return _STRING_OR_NUMBERED.sub(renumber, code)


def groups_named(code: str) -> list[str]:
    return list(dict.fromkeys(_GROUP.findall(code)))


def group_definitions(text: str) -> Iterator[tuple[str, int]]:
    """Yields the name of each, and where that stands."""
    return ((head[1], head.start(1)) for head in _GROUP_DEFINITION.finditer(text))


def without_nuls(ir: bytes) -> bytes:
    """llvmlite would take a NUL for the end. To LLVM it is a blank, except in a string."""

    def spelled(found: re.Match[bytes]) -> bytes:
        return found[0].replace(b"\0", rb"\00" if found[0].startswith(b'"') else b" ")

    return re.sub(rb'"[^"]*"|;[^\r\n]*|\0', spelled, ir) if b"\0" in ir else ir
