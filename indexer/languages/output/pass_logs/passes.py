"""What the name in a banner tells of its pass."""

import re

_CLASS = re.compile(r"(?:\d+-)?(?:[^<]*::)?(\w*)")
_DESCRIBED = re.compile(r"(.*) \([\w.-]+\)")
_WORKS_OUTSIDE_LOOP = re.compile(r"Rotat|Unswitch|IndVar|Unroll|Delet|Idiom|Strength|Flatten")


def works_outside_loop(name: str) -> bool:
    """Tells whether a loop pass commonly changes more than the blocks that it prints."""
    return bool(_WORKS_OUTSIDE_LOOP.search(name))


def class_of(name: str) -> str:
    """It drops the namespace, any template arguments, and the number of -print-pass-numbers."""
    return found[1] if (found := _CLASS.match(name)) else ""


def description_of(name: str) -> str | None:
    """It is None for a pass of the new manager."""
    if found := _DESCRIBED.fullmatch(name):
        return found[1]
    return name if " " in name and "<" not in name and "::" not in name else None
