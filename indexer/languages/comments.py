"""The prose of a doc comment."""

import re
from textwrap import dedent

_MARKS = re.compile(r"^[ \t]*(?://[/!]?<?|/\*[*!]?<?|\*(?!/)|;+)|\*+/[ \t]*$", re.MULTILINE)
_RULER = re.compile(r"^[ \t]*//=+-{5,}=+//[ \t]*$", re.MULTILINE)


def without_comment_marks(comment: str) -> str:
    return dedent(_MARKS.sub("", _RULER.sub("", comment))).strip()
