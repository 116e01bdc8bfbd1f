"""Takes off what carried a compiler's output: a runner's prefixes, or PowerShell's wrapping.

It knows no compiler. Its caller describes the lines that the compiler prints.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from indexer.languages.output.carriers import powershell, prefixes
from indexer.languages.output.carriers.carried import Carried


@dataclass(frozen=True)
class Printing:
    """What is known of the lines of one sort of output."""

    landmarks: Callable[[str], Iterable[int]]
    """Given a text, it finds where lines such as banners began, when they were printed."""
    line_start: re.Pattern[str]
    """It matches at the start of a line, and seldom within one."""
    code: re.Pattern[str]
    """It is found in any line that counts, whatever stands before that."""


def take_off(text: str, printing: Printing) -> Carried:
    carried = Carried(text)
    carried = carried.without(prefixes.find(text, list(printing.landmarks(text)), printing.code))
    return carried.without(powershell.find(carried.text, printing.line_start))
