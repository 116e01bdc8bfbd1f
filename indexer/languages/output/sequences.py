"""Where two sequences differ."""

import sys
import time
from collections.abc import Hashable, Sequence
from itertools import groupby

from diff_match_patch import diff_match_patch

SECONDS = 2
"""Past this, the rest counts as replaced. The difference is then still true, but not the least."""

Run = tuple[bool, range, range]
"""Whether the items are the same, and their places on each side."""


def runs_of(old: Sequence[Hashable], new: Sequence[Hashable], deadline: float = 0) -> list[Run]:
    # The library compares characters, so each distinct item becomes one.
    codes: dict[Hashable, int] = {}
    texts = (
        "".join(chr(codes.setdefault(e, len(codes)) % sys.maxunicode) for e in s)
        for s in (old, new)
    )
    differ = diff_match_patch()
    edits = differ.diff_main(*texts, False, deadline or time.time() + SECONDS)
    runs, before, after = [], 0, 0
    for is_same, some in groupby(edits, lambda edit: edit[0] == differ.DIFF_EQUAL):
        sizes = [(sign, len(text)) for sign, text in some]
        gone, come = (sum(n for sign, n in sizes if sign != other) for other in (1, -1))
        runs.append((is_same, range(before, before + gone), range(after, after + come)))
        before, after = before + gone, after + come
    return runs
