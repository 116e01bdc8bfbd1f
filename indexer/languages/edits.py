"""What the lines of an edit in C++ or TableGen can change. It errs towards saying that they can."""

import re
from collections.abc import Iterable

_WORD = re.compile(r"\w+")
_REACHES_FAR = re.compile(r"^\s*#|\b(?:using|namespace|include|let|defvar)\b|/\*|\*/")


def code_of(line: str) -> str:
    """It leaves off a `//` comment, and what is left keeps its columns."""
    code = line.partition("//")[0]
    return (line if '"' in code or "*/" in line else code).rstrip()


def is_directive(line: str) -> bool:
    return line.lstrip().startswith("#")


def declared_by(lines: Iterable[str]) -> set[str] | None:
    """Gives the words that a run of new lines has outside its own braces.

    It is None if the run may change the meaning of other words too.
    """
    words, depth = set(), 0
    for line in lines:
        if not depth:
            if _REACHES_FAR.search(line):
                return None
            words.update(_WORD.findall(line))
        depth += line.count("{") - line.count("}")
        if depth < 0:
            return None
    return None if depth else words


def places_of(word: str, line: str) -> list[int]:
    """Gives the columns at which it stands alone."""
    return [each.start() + 1 for each in re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", line)]
