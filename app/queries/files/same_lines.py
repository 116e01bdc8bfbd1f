"""Where the lines of an indexed file are in a text that was edited from it."""

from collections.abc import Sequence

from app.queries.workspace.document import Document
from indexer.languages.edits import code_of
from indexer.languages.output.sequences import runs_of


def same_lines(document: Document, lines: Sequence[str]) -> dict[int, int]:
    edited, indexed = list(map(code_of, lines)), list(map(code_of, document.text.split("\n")))
    same: dict[int, int] = {}
    for is_same, in_edited, in_indexed in runs_of(edited, indexed):
        if is_same:
            same.update(zip(in_edited, in_indexed, strict=True))
    return same
