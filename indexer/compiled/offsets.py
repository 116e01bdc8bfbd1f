"""From the compiler's offsets, which count bytes, to those of the decoded text."""

import re
from bisect import bisect_right

_SHRINKING = re.compile(rb"\A\xef\xbb\xbf|\r\n|[\x80-\xff]+")


class Offsets:
    def __init__(self, content: bytes) -> None:
        self._ends: list[int] = []
        self._lost = [0]
        """How many more bytes than characters lie before each end."""
        if content.isascii() and b"\r" not in content:
            return
        for run in _SHRINKING.finditer(content):
            text = run[0].decode("utf-8" if run.start() else "utf-8-sig", "surrogateescape")
            self._ends.append(run.end())
            self._lost.append(self._lost[-1] + len(run[0]) - len(text.removeprefix("\r")))

    def in_text(self, offset: int) -> int:
        return offset - self._lost[bisect_right(self._ends, offset)]
