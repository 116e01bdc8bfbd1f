"""What the rules give, and what they share."""

from dataclasses import dataclass

import numpy as np

from app.queries.symbols.subject import Subject
from app.queries.symbols.symbol import Symbol
from app.queries.workspace.document import Document
from app.queries.workspace.positions import Position, TextRange
from app.query_language import tree
from app.values.places import Location
from app.values.symbols import Related
from indexer.caching import cached
from indexer.languages.lit.test import LitTest, may_have_runs
from indexer.model.records import NOWHERE, Resolution
from indexer.registry import C_FAMILY, IR

IN_IR = tree.InLanguage(IR.name)
IN_CPP = tree.Or(tuple(map(tree.InLanguage, C_FAMILY)))


@dataclass(frozen=True)
class Join:
    relation: str
    """Read as: the subject is `emitted_by` this."""
    position: Position
    symbol: Symbol | None = None
    resolution: Resolution = Resolution.EXACT
    label: str | None = None
    """A few words on what is there."""
    length: int = 0
    """The length of the text that is meant, or 0 if that is one span."""
    folder: str | None = None
    """A path. If it is set, the folder is meant, and `position` only says why."""

    @staticmethod
    def to(relation: str, symbol: Symbol, resolution: Resolution = Resolution.EXACT) -> "Join":
        return Join(relation, symbol.home, symbol, resolution)

    def as_value(self) -> Related:
        location = Location(self.folder, 1, 1) if self.folder else self.position.location
        about = self.symbol.as_ref() if self.symbol else None, self.resolution, self.label or ""
        return Related(self.relation, location, bool(self.folder), *about)


def ir_symbol(subject: Subject) -> Symbol | None:
    return subject.symbol if subject.symbol and subject.symbol.language == IR.name else None


def cpp_token(subject: Subject) -> TextRange | None:
    return subject.token if subject.at and subject.at.file.language in C_FAMILY else None


def names_in(document: Document, start: int, end: int) -> list[int]:
    """Gives the targets in a range, with those of the names that macros paste there."""
    spans = document.spans
    first, stop = spans.start.searchsorted(np.array([start, end], np.int32))
    return [each for each in dict.fromkeys(spans.target[first:stop].tolist()) if each != NOWHERE]


def is_in_ir(subject: Subject) -> bool:
    return bool(subject.at and subject.at.file.language == IR.name)


@cached
def lit_test(document: Document) -> LitTest:
    """It needs only the text, which matters where thousands of tests are asked."""
    return LitTest(document.text)


@cached
def is_test(document: Document) -> bool:
    """Any IR counts, and any other file that has a RUN line."""
    if document.repeats:  # It is a long log.
        return False
    if document.language is IR:
        return True
    return may_have_runs(document.text) and bool(lit_test(document).runs)


def exactly(text: str) -> tree.Text:
    return tree.Text(text, match_case=True)


def regex(pattern: str) -> tree.Text:
    return tree.Text(pattern, is_regex=True, match_case=True)
