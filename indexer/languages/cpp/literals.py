"""Clues to what a string literal is for, from the words around it."""

import re

_STATEMENT_CHARACTERS = 300
_STATEMENT_END = re.compile(r"[;{}]")
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_READS = re.compile(
    r"(?:[=!]=|\b(?:\w*(?:[Cc]ase|with|equals|contains)|(?:has|find|is|lookup)\w*"
    r"|get(?:Fn|Named|Module)?(?:Attribute|Function|Metadata|Global\w*|Value|Flag))\([^()]*)\s*$"
)
_BUILDS_IR = ("Builder", "BasicBlock", "LLVMContext", "GlobalVariable", "StructType")


def words_before(text: str, start: int) -> set[str]:
    """Of the literal's statement and the comment above it, in lower case. `getName` has two."""
    return {word.lower() for word in _WORD.findall(_statement_before(text, start))}


def is_only_read(text: str, start: int, end: int) -> bool:
    """Whether the literal is compared or looked up."""
    is_compared = text[end : end + 4].lstrip().startswith(("==", "!="))
    return is_compared or bool(_READS.search(_statement_before(text, start)))


def deals_in_ir(text: str) -> bool:
    return any(word in text for word in _BUILDS_IR)


def _statement_before(text: str, start: int) -> str:
    return _STATEMENT_END.split(text[max(start - _STATEMENT_CHARACTERS, 0) : start])[-1]
