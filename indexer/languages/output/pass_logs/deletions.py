"""What becomes of a function that the inliner has no more use for.

The inliner drops a function after its last call, and prints only the caller. The next dump of the
whole module shows that, if one follows.
"""

import re
from collections.abc import Iterator

from indexer.languages.output.pass_logs import passes
from indexer.languages.output.pass_logs.banners import Banner, Moment
from indexer.languages.output.pass_logs.steps import Inlining
from indexer.languages.output.pass_logs.views import View, Views

_DISCARDABLE = re.compile(
    r"^define (?:internal|private|linkonce|available_externally)", re.MULTILINE
)
_EMPTIED = re.compile(r"\{\n(?:[-\w$.]+:\n)?  unreachable\n\}\Z")


def inlinings_of(views: Views, function: str) -> Iterator[Inlining]:
    """Finds where an inliner left a caller without the calls that it had."""
    calling = views.callers(function)
    waiting: dict[str, Banner] = {}
    for place in views.places_of(*set[str]().union(*calling.values())):
        dump = views.dumps[place]
        callers = calling.get(dump.original, set())
        for name in [each for each in waiting if each in views.extents(dump)]:
            earlier = waiting.pop(name)
            banner = earlier if earlier.moment is Moment.BEFORE else dump.banner
            if name not in callers and passes.is_inliner(banner.pass_name):
                yield Inlining(banner, name)
        waiting |= dict.fromkeys(sorted(callers), dump.banner)


def may_be_dropped(text: str, view: View) -> bool:
    """Tells whether its linkage lets a pass delete it. A diff does not show that."""
    return bool(view.other_sign or _DISCARDABLE.search(text, view.start, view.end))


def is_emptied(text: str, view: View) -> bool:
    """Since LLVM 19, the inliner leaves this of a dead function until the whole module is done."""
    return bool(_EMPTIED.search(text, max(view.start, view.end - 200), view.end))


def lists_functions_after(views: Views, places: range) -> bool:
    """Tells whether, among these dumps, a pass on a function follows one on the module.

    The manager then goes through every function that is left.
    """
    has_left_sccs = False
    for place in places:
        subjects = views.subjects[place]
        if has_left_sccs and subjects == (views.dumps[place].banner.unit,):
            return True
        has_left_sccs = has_left_sccs or not subjects
    return False
