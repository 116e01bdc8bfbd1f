"""What an editor asks about one file: a symbol's places in it, its folds, and a new name."""

from collections.abc import Iterator
from itertools import groupby, pairwise

import numpy as np

from app.errors import BadQueryError
from app.queries.files.control_flow import basic_blocks
from app.queries.files.outline import function_lines
from app.queries.symbols.subject import Subject
from app.queries.workspace.document import Document
from app.values.files import Mark, Region
from app.values.places import Location
from indexer.languages.syntax import Fold
from indexer.model.records import Role


def _mark(document: Document, start: int, end: int, role: int) -> Mark:
    return Mark(*document.lines.position(start), end - start, Role(role))


def token_mark(document: Document, at: Location) -> Mark | None:
    if (offset := document.lines.offset(at.line, at.column)) is None:
        return None
    spans = document.view_for(offset).spans
    if (span := spans.at(offset)) is None:
        return None
    return _mark(document, *(each.item(span) for each in (spans.start, spans.end, spans.role)))


def marks(subject: Subject) -> list[Mark]:
    """Gives each place in the position's file, or in its dump of a log, that has the same name."""
    if not (at := subject.at):
        return []
    document = at.document.view_for(at.offset)
    if (target := document.target_at(at.offset)) is None:
        return []
    targets = {target, *(subject.symbol.targets_in(document) if subject.symbol else ())}
    spans = document.spans
    own = np.flatnonzero(document.pointing_to(targets) & (spans.start < spans.end))
    columns = (each[own].tolist() for each in (spans.start, spans.end, spans.role))
    return [_mark(document, *each) for each in zip(*columns, strict=True)]


def renamed(subject: Subject, name: str) -> list[tuple[Mark, str]]:
    at = subject.at
    if not at or not at.document.syntax.can_rename:
        raise BadQueryError("names can be changed only in a module of IR")
    if (target := at.document.target_at(at.offset)) is None:
        raise BadQueryError("no value and no label is here")
    edits = at.document.syntax.renaming(target, name)
    return [(_mark(at.document, start, end, Role.TEXT), text) for start, end, text in edits]


def regions(document: Document) -> list[Region]:
    everything = range(1, document.lines.count + 1)
    functions = (Region(a, b, name or "") for a, b, name in function_lines(document, everything))
    sections = document.syntax.sections if document.language.syntax.HAS_SECTIONS else ()
    if not sections:
        return [*functions, *_blocks(document), *_foldable(document)]
    starts = [*(document.lines.line_of(each.start) for each in sections), everything.stop]
    return [*functions, *(Region(first, stop - 1) for first, stop in pairwise(starts))]


def _blocks(document: Document) -> Iterator[Region]:
    """An entry without a label starts with an instruction, and folds with its function alone."""
    line_of = document.lines.line_of
    for function in document.scopes if document.language.syntax.HAS_CONTROL_FLOW else ():
        for block in basic_blocks(document, function) or ():
            if block.instructions and block.start < block.instructions[0][0]:
                yield Region(line_of(block.start), line_of(block.instructions[-1][1] - 1))


def _foldable(document: Document) -> Iterator[Region]:
    """Yields the runs of CHECK lines, and those of metadata."""
    found, line_of = (
        list(document.syntax.foldable_lines(0, len(document.text))),
        document.lines.line_of,
    )
    for fold in Fold.CHECKS, Fold.METADATA:
        own = (each for each in found if fold in each.folds)
        lines = sorted({n for e in own for n in range(line_of(e.start), line_of(e.end - 1) + 1)})
        for _, run in groupby(enumerate(lines), lambda each: each[1] - each[0]):
            numbers = [line for _, line in run]
            yield Region(numbers[0], numbers[-1], is_comment=fold is Fold.CHECKS)
