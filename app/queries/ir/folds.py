"""The lines of an IR file, and the parts of lines, that a reader may fold away."""

import re
from enum import StrEnum, auto

from app.queries.document import Document
from app.queries.ir.checks import DocumentChecks
from indexer.model import Role


class Fold(StrEnum):
    DEBUG = auto()
    METADATA = auto()
    CHECKS = auto()


_DEBUG_LINE = re.compile(
    r"[ \t]*(?:#dbg_|(?:(?:tail )?call|declare) [^@;]*@llvm\.dbg\.|!llvm\.dbg\.)"
)
_NODE = re.compile(r"[ \t]*![\w.$\\-]+\s*=\s*(?:distinct\s+)?(!DI)?")
_ATTACHMENT = re.compile(r"(?:,[ \t]*| )!([A-Za-z_][\w.]*) !\d+")


def folds_of_line(document: Document, line: int) -> tuple[Fold, ...]:
    """Any one of them hides it."""
    extent = document.lines.extent(line)
    if node := _NODE.match(document.text, *extent):
        is_debug = node[1] or _DEBUG_LINE.match(document.text, *extent)
        return (Fold.DEBUG, Fold.METADATA) if is_debug else (Fold.METADATA,)
    if _DEBUG_LINE.match(document.text, *extent):
        return (Fold.DEBUG,)
    return (Fold.CHECKS,) if document.derived(DocumentChecks).is_check(extent[0]) else ()


def attachments(document: Document, start: int, end: int) -> list[tuple[int, int, Fold]]:
    """Each with the comma before it."""
    return [
        (*each.span(), Fold.DEBUG if each[1] in ("dbg", "DIAssignID") else Fold.METADATA)
        for each in _ATTACHMENT.finditer(document.text, start, end)
        if (span := document.span_at(each.start(1))) is not None
        and document.spans.role[span] not in (Role.COMMENT, Role.STRING)
    ]
