"""Makes the log of Optimize, in which every change has a dump, and hardly anything else has.

-print-changed prints nothing for a pass that deletes its loop. -print-after prints the whole module
then, but also a dump for each loop that the pass has left alone. So both are asked for.
"""

import re
from collections.abc import Iterable, Iterator

from indexer.languages.output.pass_logs import passes
from indexer.languages.output.pass_logs.banners import Outcome, is_echo
from indexer.languages.output.pass_logs.dumps import Dump, Form, read_dumps
from indexer.languages.output.pass_logs.views import Views

ENDING_LOOPS = {
    "loop-deletion": "LoopDeletionPass",
    "loop-unroll-full": "LoopFullUnrollPass",
    "loop-simplifycfg": "LoopSimplifyCFGPass",
    "simple-loop-unswitch": "SimpleLoopUnswitchPass",
}
"""The passes of the default pipelines that may delete their loop, and their classes."""

_BANNER = re.compile(r"(?<=\n)(?=(?:; )?\*\*\* IR )")


def condensed(output: Iterable[str]) -> Iterator[str]:
    """Takes what LLVM prints, in pieces of any size."""
    function = ""
    asked_for: tuple[str, Dump] | None = None
    for text in _dumps_in(output):
        if not (dumps := read_dumps(text.partition("\n")[0] + "\n")):
            yield text
            continue
        banner = dumps[0].banner
        if not asked_for and passes.class_of(banner.pass_name) in ENDING_LOOPS.values():
            asked_for = text, dumps[0]
            continue
        if asked_for:
            (earlier, dump), asked_for = asked_for, None
            if not is_echo(dump.banner, banner):
                yield _of_one_function(earlier, function)
            elif banner.outcome is Outcome.INVALIDATED:
                text = earlier
        if banner.unit and not (banner.is_on_loop or banner.unit.startswith(("[", "("))):
            function = banner.unit
        yield _of_one_function(text, function)
    if asked_for:
        yield asked_for[0]


def _dumps_in(output: Iterable[str]) -> Iterator[str]:
    """Yields each banner with all that follows it."""
    parts: list[str] = []
    unfinished = ""
    for piece in output:
        lines, line_end, rest = piece.rpartition("\n")
        if not line_end:
            unfinished += rest
            continue
        first, *others = _BANNER.split(f"\n{unfinished}{lines}\n")
        parts.append(first[1:])
        for each in others:
            yield "".join(parts)
            parts = [each]
        unfinished = rest
    yield "".join([*parts, unfinished])


def _of_one_function(text: str, last_function: str) -> str:
    """Where a pass on a function or a loop has printed the module, it leaves only that function."""
    if "\n; ModuleID = " not in text[:20_000]:
        return text
    dumps = read_dumps(text)
    views, unit = Views(text, dumps), dumps[0].banner.unit or "["
    if dumps[0].form is not Form.MODULE or unit[0] in "[(":
        return text
    view = views.of(0, next(iter(views.subjects[0]), last_function))
    return f"{text[: dumps[0].banner.end]}{view.text(text)}\n" if view else text
