"""Finds what Windows PowerShell adds to a program's standard error under `2>`.

It puts the program's name before the first line and an error record after it, and wraps every
line at the width of the console, within a word or after a space.
"""

import re
from itertools import pairwise

from indexer.languages.output.carriers.carried import Cut

MIN_WIDTH = 60
_RECORD_LINES = 40

_LAST_OF_RECORD = "+ FullyQualifiedErrorId : NativeCommandError"
_EMPTY_LINE = re.compile(r"^System\.Management\.Automation\.RemoteException$", re.MULTILINE)
_PROGRAM = re.compile(r"\S[^:]*(?::\\[^:]*)? :(?: |$)")
_STRING = re.compile(r'"[^"]*"')


def find(text: str, line_start: re.Pattern[str]) -> list[Cut]:
    if _LAST_OF_RECORD not in text:
        return []
    lines, starts = text.split("\n"), [0]
    for line in lines:
        starts.append(starts[-1] + len(line) + 1)
    cuts = [each.span() for each in _EMPTY_LINE.finditer(text)]
    in_records: set[int] = set()
    for number, line in enumerate(lines):
        if _LAST_OF_RECORD in line and (found := _record_up_to(lines, number)):
            first, name_length, record = found
            cuts.append((starts[first], starts[first] + name_length))
            cuts.append((starts[record.start], min(starts[record.stop], len(text))))
            in_records.update(record)
    width, whole = max(map(len, lines)), ""
    for number, (line, following) in enumerate(pairwise(lines), 1):
        whole += line
        is_output = number not in in_records and number - 1 not in in_records
        if (
            is_output
            and _is_full(line, following, width)
            and _goes_on(whole, following, line_start)
        ):
            cuts.append((starts[number] - 1, starts[number]))
        else:
            whole = ""
    return sorted(cuts)


def _record_up_to(lines: list[str], last: int) -> tuple[int, int, range] | None:
    """Gives the first line of output, the length of the name before it, and the record's lines.

    The line that tells the command's position is in the user's language, and may be missing.
    """
    start = last
    for number in reversed(range(max(last - _RECORD_LINES, 0), last)):
        line = lines[number]
        if line.startswith("+ "):
            start = number - 1
        elif line.lstrip().startswith("+ CategoryInfo"):
            start = number
        elif number < start and start != last and (name := _PROGRAM.match(line)):
            is_spaced = lines[last + 1 : last + 2] in ([" "], [""])
            return number, name.end(), range(start, last + 1 + is_spaced)
    return None


def _is_full(line: str, following: str, width: int) -> bool:
    if width < MIN_WIDTH or not following:
        return False
    next_word = following.lstrip().partition(" ")[0]
    return len(line) == width or (line.endswith(" ") and len(line) + len(next_word) >= width)


def _goes_on(whole: str, following: str, line_start: re.Pattern[str]) -> bool:
    """A line may also happen to be exactly as long as the console is wide."""
    code = _STRING.sub("", whole).rstrip().removesuffix("{").removesuffix("[")
    is_open = '"' in code or any(code.count(a) > code.count(b) for a, b in ("()", "[]", "{}"))
    is_one_name = " " not in code and not code.endswith(":")
    return is_open or is_one_name or not line_start.match(following)
