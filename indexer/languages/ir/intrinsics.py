"""From an intrinsic's name in IR to its id, which is its name in C++: `init_trampoline`."""

import re

_NAME = re.compile(r"llvm(\.\w+)+", re.ASCII)
_MENTION = re.compile(r'@"?(llvm\.[\w.]+)')
_TYPE_SUFFIX = re.compile(r"(?:\.(?:(?:nx)?v\d+|[pa]\d+|i\d+|b?f\d+|ppcf\d+|sl?_)\w*)+$")


def plain_id(name: str) -> str | None:
    """All of the name but what reads as the types of an overload. None if it is no intrinsic's."""
    if not _NAME.fullmatch(name):
        return None
    return _TYPE_SUFFIX.sub("", name).partition(".")[2].replace(".", "_")


def possible_names(name: str) -> list[str]:
    """The starts of the name that `possible_ids` stand for."""
    return [name[: len("llvm.") + len(id)] for id in possible_ids(name)]


def possible_ids(name: str) -> list[str]:
    """The longest first. Only types follow an id, but a named struct's may hold any words."""
    words, plain = name.split(".")[1:], plain_id(name) or ""
    ids = ("_".join(words[:count]) for count in range(len(words), 0, -1))
    return [id for id in ids if len(id) >= len(plain) or ".s_" in name or ".p0s_" in name]


def intrinsics_between(text: str, start: int, end: int) -> tuple[str, ...]:
    """Gives each name once."""
    return tuple(dict.fromkeys(_MENTION.findall(text, start, end)))
