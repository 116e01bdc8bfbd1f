"""Single lines of a text that may have been edited, and so has no records."""

import re


def code_of(line: str) -> str:
    """It leaves off a `//` comment, and what is left keeps its columns."""
    code = line.partition("//")[0]
    return (line if '"' in code or "*/" in line else code).rstrip()


def places_of(word: str, line: str) -> list[int]:
    """Gives the columns at which it stands alone."""
    return [each.start() + 1 for each in re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", line)]
