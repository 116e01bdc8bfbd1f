"""How far a text has moved away from its indexed file."""

from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from app.queries.workspace.document import Document
from app.values.files import Drift
from indexer.languages.edits import code_of, declared_by, is_directive
from indexer.languages.output.sequences import runs_of
from indexer.model.records import Linkage


def drift(document: Document, lines: Sequence[str]) -> Drift:
    """An edit in a function puts that in doubt, and a new declaration the lines with its names.

    Any other edit puts the whole file in doubt.
    """
    now, then = list(map(code_of, lines)), list(map(code_of, document.text.split("\n")))
    same: dict[int, int] = {}
    doubtful: set[int] = set()
    names: set[str] = set()
    added: list[str] = []
    for is_same, own, read in runs_of(now, then):
        new, old = ([text[n] for n in run if text[n]] for text, run in ((now, own), (then, read)))
        if is_same:
            same.update(zip(own, read, strict=True))
        elif new or old:
            added += new
            body = _body_around(document, read)
            declared = None if old or body else declared_by(new)
            if any(map(is_directive, new + old)) or (not body and declared is None):
                body = range(len(then))
            doubtful.update(body or ())
            names |= declared or set()
    return Drift(same, doubtful | _lines_naming(document, names), added)


def _body_around(document: Document, edited: range) -> range | None:
    """Gives the lines of the outermost function whose braces hold those, counting from 0."""
    scopes, line_of = document.scopes, document.lines.line_of
    for scope in scopes[: bisect_right(scopes, edited.start, key=lambda e: line_of(e.start))]:
        last = line_of(scope.end - 1)
        brace = document.text.find("{", scope.start, scope.end) if edited.stop < last else -1
        if brace >= 0 and line_of(brace) <= edited.start:
            return range(line_of(scope.start) - 1, last)
    return None


def _lines_naming(document: Document, names: set[str]) -> set[int]:
    own = (number for name in names for number in document.stored_targets.named(name))
    shared = [n for n in own if document.targets[n].linkage is Linkage.LINKED]
    starts = document.spans.start[np.flatnonzero(document.pointing_to(shared))]
    return set((document.lines.lines_of(starts) - 1).tolist())
