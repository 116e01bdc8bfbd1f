"""Finds what a runner has put before each line, such as a timestamp or the number of a test.

No runner is listed. What stands before a banner is a sample, and its numbers may be any others.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from indexer.languages.output.carriers.carried import Cut

MAX_PREFIX = 300
MAX_SAMPLES = 20_000
MAX_FORMS = 100
"""One log has several where the prefix names a job or a step."""

_VARYING_PARTS = (
    r" *+\b[\da-f]{6,}+\b",
    r" *+\d++",
    r"\b[A-Z][a-z]{2}\b",
    r"\b[A-Z]{4,}+\b",
)
"""An id in hex, a number with its padding, the name of a day or a month, and a level."""
_VARYING = re.compile(f"({'|'.join(_VARYING_PARTS)})")


def find(text: str, landmarks: list[int], code: re.Pattern[str]) -> list[Cut]:
    samples: Counter[str] = Counter()
    compiled: dict[str, re.Pattern[str]] = {}
    for landmark in landmarks[:MAX_SAMPLES]:
        earliest = max(landmark - MAX_PREFIX, 0)
        start = text.rfind("\n", earliest, landmark) + 1
        prefix = text[start:landmark] if start or not earliest else ""
        form = "" if _quotes(prefix) else _form_of(prefix)
        if form and form not in compiled and len(compiled) < MAX_FORMS:
            compiled[form] = re.compile(form, re.MULTILINE)
        is_shared = form in compiled and _is_on_next_line(text, landmark, compiled[form])
        samples[form if is_shared else ""] += 1
    # A banner may also follow an unfinished line, or another thread's output.
    if samples.pop("", 0) > samples.total() or not samples:
        return []
    forms = "|".join(sorted(samples, key=len, reverse=True))
    found = re.finditer(f"^(?:{forms})", text, re.MULTILINE)
    return list(_with_other_output(text, [each.span() for each in found if each[0]], code))


def _with_other_output(text: str, prefixes: list[Cut], code: re.Pattern[str]) -> Iterator[Cut]:
    """Lines without the prefix are those of another job, unless one of them may be code."""
    yield from prefixes[:1]
    for (_, end), (start, next_end) in pairwise(prefixes):
        others = text.index("\n", end) + 1
        is_kept = not text[others:start].strip() or code.search(text, others, start)
        yield start if is_kept else others, next_end


def _quotes(prefix: str) -> bool:
    """A comment or a string may quote a banner, and does not carry it."""
    return (
        prefix.lstrip().startswith((";", "//"))
        or prefix.count('"') % 2 == 1
        or prefix.endswith("'")
    )


def _form_of(prefix: str) -> str:
    """Gives a regex. On an empty line, the prefix may have lost its last spaces."""
    if not prefix:
        return ""
    words = prefix.rstrip()
    pieces = _VARYING.split(words)
    pieces[::2] = map(re.escape, pieces[::2])
    pieces[1::2] = map(_like, pieces[1::2])
    spaces = prefix[len(words) :]
    return "".join(pieces) + (f"(?:{re.escape(spaces)}|$)" if spaces else "")


def _like(part: str) -> str:
    """Gives the regex for what may stand in its place. A long number may be in hex."""
    found = next(each for each in _VARYING_PARTS if re.fullmatch(each, part))
    return r" *+[\da-f]++" if found == _VARYING_PARTS[0] else found


def _is_on_next_line(text: str, offset: int, form: re.Pattern[str]) -> bool:
    following = text.find("\n", offset) + 1
    return following > 0 and bool(form.match(text, following))
