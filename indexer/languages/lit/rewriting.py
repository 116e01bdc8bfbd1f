"""The text that a tool reads, where a test joins its parts or edits them first."""

import re

from indexer.languages.lit.parts import Part, split_parts
from indexer.languages.lit.replay import Source
from indexer.model.lines import Lines

_RUN_LINE = re.compile(r"^[ \t]*+;[; \t]*+RUN:.*", re.MULTILINE)


def rewritten(test: str, source: Source) -> tuple[str, list[int]]:
    """Gives the text, and for each of its lines the number of the test's that it came from."""
    by_name, lines = {each.name: each for each in split_parts(test)}, Lines(test)
    parts = [by_name[name] for name in source.parts if name in by_name]
    text, numbers = "", list[int]()
    for part in parts or [Part("", 0, len(test))]:
        own = test[part.start : part.end].removesuffix("\n") + "\n"
        first = lines.line_of(part.start)
        numbers += range(first, first + own.count("\n"))
        text += own
    # A script that is applied to its own RUN line may multiply it many times over.
    text = _RUN_LINE.sub(";", text) if source.edits else text
    for edit in source.edits:
        text = edit.apply(text)
    return text, numbers
