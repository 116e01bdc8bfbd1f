"""Recognizes IR by content, where a file's name does not tell."""

import re

_STARTS_MODULE = re.compile(
    r"""(?:\s++|;[^\n]*+)*+
    (?: (?:define|declare)\s[^@=;]{0,300}+@(?:[-\w$.]++|"[^"\n]*+")\(
      | attributes[ ]\#\d+[ ]=[ ]\{ | module[ ]asm[ ]" | ![\w.]++[ ]=[ ](?:distinct[ ])?!
      | target[ ](?:triple|datalayout)[ ]?=[ ]?" | source_filename[ ]?=[ ]?"
      | %\S++[ ]=[ ]type[ ] | \$\S++[ ]=[ ]comdat[ ]
      | @\S++[ ]=[ ](?:[\w()]++[ ])*?(?:global|constant|alias)[ ] | \*\*\*[ ]IR[ ]Dump[ ])""",
    re.VERBOSE,
)
_ALIVE_PAIR = re.compile(r"\n\}\n=>\n\s*+(?:define |declare |@)")


def is_ir(text: str, *, has_other_language: bool) -> bool:
    if has_other_language:
        return bool(_STARTS_MODULE.match(text)) and not text.startswith(("@", "%", "$"))
    return bool(_STARTS_MODULE.match(text)) or is_alive_report(text)


def is_alive_report(text: str) -> bool:
    """Alive2 prints a function, `=>`, and what it has become, in an IR of its own."""
    return "\n=>\n" in text and bool(_ALIVE_PAIR.search(text))
