"""Tells which findings are new, whatever lines have moved."""

import re
from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

_RENUMBERED = re.compile(r"(?<=[%!#@])\d+|^\s*\d+(?=:)")
_COMMENT = re.compile(r';[^"]*$')
_STRING_OR_BLANK = re.compile(rb'("[^"]*"|;--- [^\r\n]*)|(?:\s|;(?!--- )[^\r\n]*)++')


def code_digest(content: bytes) -> str:
    """Of text, spacing and comments do not count, but for the dividers of a `split-file` test."""
    if b"\0" not in content:
        content = _STRING_OR_BLANK.sub(lambda found: found[1] or b" ", content).strip()
    return blake2b(content, digest_size=16).hexdigest()


class Identity(NamedTuple):
    """What stays the same of a finding while the lines around it change."""

    is_expected: bool
    severity: str
    message: str
    text: str | None
    """That of its line. None where it was not recorded."""
    scope: str | None
    hides: str | None = None
    """A `code_digest` of the code in which other faults may hide behind it."""

    def normalized(self) -> "Identity":
        text = self.text and "".join(_RENUMBERED.sub("", _COMMENT.sub("", self.text)).split())
        return self._replace(message=_RENUMBERED.sub("", self.message), text=text)


def new_among(now: Sequence[Identity], before: Sequence[Identity]) -> set[int]:
    """Both are of one file. Gives places in `now`.

    Each earlier finding stands for one only, so a copy of it is new.
    """
    left, new = Counter(each.normalized() for each in before), set()
    for place, each in enumerate(map(Identity.normalized, now)):
        fitting = (each, each._replace(text=None, scope=None))
        if known := next((key for key in fitting if left[key]), None):
            left[known] -= 1
        else:
            new.add(place)
    return new
