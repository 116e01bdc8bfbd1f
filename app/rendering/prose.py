"""Numbers, sizes and comments as people read them."""

import re
from textwrap import dedent

_COMMENT_MARKS = re.compile(r"^[ \t]*(?://[/!]?<?|/\*[*!]?<?|\*(?!/)|;+)|\*+/[ \t]*$", re.MULTILINE)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def readable_size(size: float) -> str:
    for unit in ("B", "kB", "MB"):
        if size < 1000:
            return f"{size:.{0 if unit == 'B' or size >= 100 else 1}f} {unit}"
        size /= 1000
    return f"{size:.1f} GB"


def without_comment_marks(comment: str) -> str:
    return dedent(_COMMENT_MARKS.sub("", comment)).strip()
