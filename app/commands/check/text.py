"""A finding as a compiler would print it."""

import re
from collections.abc import Iterator

from app.commands.terminal import printable
from app.rendering.prose import counted
from indexer.check.files import Reported
from indexer.model.findings import Placement, Severity

SHOWN_BEFORE = 100
SHOWN_CHARACTERS = 240

_INEXACT = {
    Placement.FUNCTION: " (somewhere in this function)",
    Placement.MODULE: " (about the module)",
}


def diagnostic(reported: Reported) -> Iterator[str]:
    path, finding = reported.path, reported.finding
    place = f"{path}:{finding.line}:{finding.column}"
    if finding.expected:
        yield f"{place}: note: expected {finding.severity.label}: {finding.message}"
        return
    is_remark = finding.severity is Severity.NOTE or finding.is_unjudged
    inexact = "" if is_remark else _INEXACT.get(finding.placement, "")
    yield f"{place}: {finding.severity.label}: {finding.message}{inexact}"
    if finding.placement is not Placement.MODULE:
        text, offset = reported.line_text, finding.column - 1
        first = max(offset - SHOWN_BEFORE, 0)
        yield text[first : first + SHOWN_CHARACTERS]
        indent = re.sub(r"[^\t]", " ", printable(text[first:offset]))
        yield indent + "^".ljust(min(finding.length, SHOWN_CHARACTERS - offset + first), "~")
    if finding.calls:
        more = (
            f", and on {counted(len(finding.calls) - 1, 'more line')}" if finding.calls[1:] else ""
        )
        yield f"{path}:{finding.calls[0]}:1: note: called here{more}"
    yield from (f"{path}:{line}:{column}: note: related" for line, column in finding.related)
    if finding.hint:
        yield f"{place}: note: {finding.hint}"
