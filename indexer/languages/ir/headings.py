"""The signature and the doc comment of a top-level entity."""

import re

from indexer.languages.ir.grammar import Skeleton
from indexer.languages.ir.tokens import Tokens
from indexer.model.records import NOWHERE, Heading, Kind

_MAX_DOC = 2000
_MAX_SIGNATURE = 2000
"""An initializer can run to megabytes."""

# A line for lit or FileCheck, a `split-file` separator, or a banner.
_NOT_PROSE = re.compile(r"[;\s]*+(?:[A-Z][-A-Z0-9_]++[-\w]*+(?:\{LITERAL\})?:|--- |\*\*\* IR )")


_HEADED = frozenset({Kind.FUNCTION, Kind.GLOBAL, Kind.ALIAS, Kind.IFUNC, Kind.TYPE, Kind.COMDAT})


def find_headings(text: str, tokens: Tokens, skeleton: Skeleton) -> dict[int, Heading]:
    """Maps the offset of each name to its heading. A function's signature stops before its body."""
    bodies = {body.function.name: body for body in skeleton.bodies if body.function}
    headings = {}
    for statement, stop in skeleton.extents():
        if statement.kind not in _HEADED:
            continue
        if statement.name in bodies and not statement.declares:
            code = bodies[statement.name].code
            stop = stop if code == NOWHERE else code
            brace = tokens.category.rfind("{", statement.name, stop)
            stop = stop if brace == NOWHERE else brace
        last = max(statement.name, stop - 1)
        headings[tokens.start.item(statement.name)] = _heading(text, tokens, statement.first, last)
    return headings


def _heading(text: str, tokens: Tokens, first: int, last: int) -> Heading:
    start = tokens.start.item(first)
    end = min(tokens.end.item(last), start + _MAX_SIGNATURE)
    above = tokens.end.item(first - 1) if first else 0
    return Heading(start, end, *_doc(text, max(above, start - _MAX_DOC), start))


def _doc(text: str, floor: int, start: int) -> tuple[int, int]:
    """The lines of prose directly above `start`. Only comments lie between it and `floor`."""
    if text.find(";", floor, start) == NOWHERE:
        return 0, 0
    end = top = text.rfind("\n", floor, start)
    while top > floor:
        line = text.rfind("\n", floor, top) + 1
        if not line and floor:
            break
        if not text[line:top].lstrip().startswith(";") or _NOT_PROSE.match(text, line, top):
            break
        top = line - 1
    return (top + 1, end) if top < end else (0, 0)
