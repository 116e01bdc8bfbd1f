"""Whether a log has every pass that ran.

`-print-after=a,b` on a long pipeline prints just what `-passes=a,b -print-after-all` does, so this
goes by what else the log has.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

from indexer.languages.output.pass_logs import passes
from indexer.languages.output.pass_logs.banners import Moment, Outcome
from indexer.languages.output.pass_logs.dumps import Dump, Form

MANY_PASSES = 8
"""With so many different ones, of which each has changed something, a log lists only changes."""

_ASKS_FOR_SOME = re.compile(r" --?print-(?:after|before)(?:-pass-number)?[= ]")
_ASKS_FOR_ALL = re.compile(r"-print-(?:after|before)-all")
_RUNNING = re.compile(r"Running pass(?::| \d+) (\S+)")
_HEADING = re.compile(r"^define .*", re.MULTILINE)


class Coverage(Enum):
    EVERY_PASS = auto()
    """Each has a banner, if only to say that it was filtered out."""
    CHANGES = auto()
    """-print-changed=quiet has no start, and says nothing of a pass that deletes its loop."""
    SOME_PASSES = auto()
    UNKNOWN = auto()
    """Nothing speaks for either, so it is taken to have all."""


def coverage_of(text: str, dumps: Sequence[Dump]) -> Coverage:
    banners = [each.banner for each in dumps]
    names = {each.pass_name for each in banners}
    if any(e.moment is Moment.START or e.outcome is Outcome.UNCHANGED for e in banners):
        return Coverage.EVERY_PASS
    if any(map(passes.is_never_chosen, names)) and len(names) >= MANY_PASSES:
        return Coverage.EVERY_PASS
    if _lists_only_changes(dumps, names):
        return Coverage.CHANGES
    if _ASKS_FOR_SOME.search(text) or _names_unprinted_pass(text, names):
        return Coverage.SOME_PASSES
    if _ASKS_FOR_ALL.search(text) or _RUNNING.search(text):
        return Coverage.EVERY_PASS
    return Coverage.SOME_PASSES if _is_cut_from_pipeline(text, dumps, names) else Coverage.UNKNOWN


def _lists_only_changes(dumps: Sequence[Dump], names: set[str]) -> bool:
    if any(each.form is Form.DIFF for each in dumps):
        return True
    after = [each for each in dumps if each.banner.moment is Moment.AFTER]
    repeats = any(a.original == b.original for a, b in pairwise(after))
    is_plain = bool(after) and not any(each.banner.is_comment for each in dumps)
    return is_plain and len(names) >= MANY_PASSES and not repeats


def _names_unprinted_pass(text: str, names: set[str]) -> bool:
    """-print-pass-numbers and -debug-pass-manager name every pass."""
    ran = {passes.class_of(e) for e in set(_RUNNING.findall(text)) if not passes.is_manager(e)}
    return bool(ran - set(map(passes.class_of, names)))


def _is_cut_from_pipeline(text: str, dumps: Sequence[Dump], names: set[str]) -> bool:
    if any(e.banner.is_legacy or e.banner.pass_name[:1].isdigit() for e in dumps):
        return True  # A back end has a hundred passes.
    ran_on_loop = any(each.banner.is_on_loop for each in dumps)
    if ran_on_loop and "LCSSAPass" not in names:  # That runs before any pass on a loop.
        return True
    last: dict[tuple[str | None, Moment], str] = {}
    for dump in dumps:
        banner, heading = dump.banner, _HEADING.search(text, dump.start, dump.end)
        if heading and "local_unnamed_addr" in heading[0] and "GlobalOptPass" not in names:
            return True  # That pass has run, unprinted or earlier.
        if last.get((banner.unit, banner.moment)) == banner.pass_name:
            return True  # Nobody runs a pass twice in a row.
        last[banner.unit, banner.moment] = banner.pass_name
    return False
