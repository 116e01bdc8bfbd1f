"""FileCheck's patterns: their regexes and variables, and what they match."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import re2

from indexer.caching import cached

# A variable's regex may hold a class, and that a named class: `[[X:[[:alpha:]_]+]]`.
_CLASS = r"\[(?:[^\[\]\\]|\\.|\[[^\]]*+\])*+\]"
_BLOCK = re.compile(rf"\{{\{{(.*?)\}}\}}|\[\[(?!\[)((?:[^\[\]\\]++|\\.|{_CLASS})++)\]\]")
_STRING_VARIABLE = re.compile(r"(\$?[A-Za-z_]\w*)(:|$)")
_NUMERIC_VARIABLE = re.compile(r"(?<![\w@%.])(\$?[A-Za-z_]\w*+)(?!\s*\()\s*(:?)")
_OWN_LINE = re.compile(r"#?\s*@LINE\s*(?:([+-])\s*(\d{1,9}))?\s*")
_BLANKS = re.compile(r"[ \t]+")

_QUIET = re2.Options()
_QUIET.log_errors = False

Name = tuple[int, int, bool]
"""A variable's start and end, and whether it is defined there. A test may have 100,000."""


def blocks(text: str, start: int, end: int) -> Iterator[tuple[int, int, list[Name]]]:
    """The start and end of each `{{regex}}` and `[[substitution]]`, with the variables in it."""
    for block in _BLOCK.finditer(text, start, end):
        if block[2] is None:
            found = []
        elif block[2].startswith("#"):
            found = list(_NUMERIC_VARIABLE.finditer(text, *block.span(2)))
        else:
            found = [name] if (name := _STRING_VARIABLE.match(text, *block.span(2))) else []
        yield *block.span(), [(*name.span(1), bool(name[2])) for name in found]


@dataclass(frozen=True)
class Pattern:
    text: str
    line: int
    """What `@LINE` stands for."""
    is_literal: bool = False

    def matches(self, output: str) -> bool:
        """Variables match anything, since their values come from output that is not at hand."""
        if self.is_literal:
            return self.text in output
        if self._longest_word not in output:
            return False
        try:
            return bool(re2.compile("".join(self._regexes()), _QUIET).search(output))
        except re2.error:
            return False

    @cached
    def _longest_word(self) -> str:
        """Looking for it spares compiling nearly all of a test's thousands of patterns."""
        return max(_BLOCK.sub(" ", self.text).split(), key=len, default="")

    def _regexes(self) -> Iterator[str]:
        position = 0
        for block in _BLOCK.finditer(self.text):
            yield _literal(self.text[position : block.start()])
            yield f"(?:{self._substitution(block[2]) if block[2] else block[1]})"
            position = block.end()
        yield _literal(self.text[position:])

    def _substitution(self, written: str) -> str:
        if own := _OWN_LINE.fullmatch(written):
            return str(self.line + int((own[1] or "") + (own[2] or "0")))
        return r"\w+" if written.startswith("#") else written.partition(":")[2] or ".*"


def _literal(text: str) -> str:
    return r"[ \t]+".join(map(re2.escape, _BLANKS.split(text)))
