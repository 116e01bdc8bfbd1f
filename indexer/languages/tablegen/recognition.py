"""Recognizes TableGen by content, where a text has no name."""

import re

_HEAD_CHARACTERS = 16_000

_STATEMENT = re.compile(
    r"""^[ \t]*+(?: defm?\b[ \t\w\#"]*+[:;{] | multiclass[ ]\w | include[ ]"[^"\n]+\.td"
        | (?:let|defvar|foreach)[ ]\w++[ ]*+= | class[ ]\w++<(?:bits?|string|dag|list)\b)""",
    re.VERBOSE | re.MULTILINE,
)


def is_tablegen_excerpt(text: str) -> bool:
    return bool(_STATEMENT.search(text[:_HEAD_CHARACTERS]))
