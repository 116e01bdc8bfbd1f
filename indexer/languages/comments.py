"""The prose of a doc comment."""

import re
from textwrap import dedent

_MARKS = re.compile(r"^[ \t]*(?://[/!]?<?|/\*[*!]?<?|\*(?!/)|;+)|\*+/[ \t]*$", re.MULTILINE)


def without_comment_marks(comment: str) -> str:
    return dedent(_MARKS.sub("", comment)).strip()
