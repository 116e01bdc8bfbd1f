"""The RUN and CHECK lines of a lit test."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import re2

from indexer.caching import cached

MAX_PATTERN = 20_000
"""Characters that are read of a directive. Unclosed `{{` and `[[` take quadratic time."""

_RUN = re.compile(r"\bRUN:[ \t]*(.*)")
_PREFIXES = re.compile(r"""--?check-prefix(?:es)?[= ]\s*["']?([\w,-]+)""")
_SUFFIXES = "NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-[0-9]+"
_PATTERN_PIECE = re.compile(r"\{\{(.+?\}*)\}\}|\[\[(.+?\]*)\]\]|([ \t]+)|([^{[ \t]+|.)")
_OWN_LINE = re.compile(r"#?\s*@LINE\s*(?:([+-])\s*(\d{1,9}))?\s*")

QUIET_RE2 = re2.Options()
QUIET_RE2.log_errors = False


@dataclass(frozen=True)
class Run:
    line: int
    command: str
    """With its continuation lines."""

    @property
    def prefixes(self) -> set[str]:
        """Those that its FileChecks enable."""
        found = set()
        for call in re.findall(r"FileCheck\b[^|]*", self.command):
            found.update(",".join(_PREFIXES.findall(call) or ["CHECK"]).split(","))
        return found - {""}


@dataclass(frozen=True)
class Directive:
    line: int
    suffix: str
    """Such as "NEXT", or empty."""
    pattern: str
    is_literal: bool = False

    def matches(self, text: str) -> bool:
        """Variables match anything, since their values come from output that is not at hand."""
        if self.is_literal:
            return self.pattern in text
        if self._longest_word not in text:
            return False
        try:
            regex = re2.compile(_PATTERN_PIECE.sub(self._as_regex, self.pattern), QUIET_RE2)
        except re2.error:
            return False
        return bool(regex.search(text))

    @cached
    def _longest_word(self) -> str:
        """Looking for it spares compiling nearly all of a test's thousands of patterns."""
        return max(
            (piece[4] or "" for piece in _PATTERN_PIECE.finditer(self.pattern)), key=len, default=""
        )

    def _as_regex(self, piece: re.Match[str]) -> str:
        regex, variable, blank, literal = piece.groups()
        if variable:
            if own := _OWN_LINE.fullmatch(variable):
                return str(self.line + int((own[1] or "") + (own[2] or "0")))
            regex = r"\w+" if variable[0] == "#" else variable.partition(":")[2] or ".*"
        return f"(?:{regex})" if regex else r"[ \t]+" if blank else str(re2.escape(literal))


def runs(text: str) -> list[Run]:
    found: list[Run] = []
    for line, match in _numbered(text, _RUN):
        if found and found[-1].command.endswith("\\"):
            found[-1] = Run(found[-1].line, found[-1].command[:-1] + match[1].strip())
        else:
            found.append(Run(line, match[1].strip()))
    return found


def directives(text: str, prefixes: set[str]) -> list[Directive]:
    names = "|".join(map(re.escape, sorted(prefixes)))
    pattern = re.compile(rf"(?<![\w-])(?:{names})(?:-({_SUFFIXES}))?(\{{LITERAL\}})?:(.*)")
    return [
        Directive(line, match[1] or "", match[3][:MAX_PATTERN].strip(), bool(match[2]))
        for line, match in (_numbered(text, pattern) if prefixes else ())
    ]


def _numbered(text: str, pattern: re.Pattern[str]) -> Iterator[tuple[int, re.Match[str]]]:
    line, position = 1, 0
    for match in pattern.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        yield line, match
