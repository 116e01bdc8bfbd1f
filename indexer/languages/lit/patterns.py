"""FileCheck's patterns: their regexes and variables, and what they match."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import re2

# A variable's regex may hold a class, and that a named class: `[[X:[[:alpha:]_]+]]`.
_CLASS = r"\[(?:[^\[\]\\]|\\.|\[[^\]]*+\])*+\]"
BLOCK = re.compile(rf"\{{\{{(.*?)\}}\}}|\[\[(?!\[)((?:[^\[\]\\]++|\\.|{_CLASS})++)\]\]")
_STRING_VARIABLE = re.compile(r"(\$?[A-Za-z_]\w*)(:|$)")
_NUMERIC_VARIABLE = re.compile(r"(?<![\w@%.])(\$?[A-Za-z_]\w*+)(?!\s*\()\s*(:?)")
_NUMERIC = re.compile(r"#?(?:%[#.\d]*([udxX]),)?(?:(\$?\w+):)?(?:==)?(.*)")
_TERM = re.compile(r"([+-]?)(@LINE|\$?\w{1,100})")
_NEGATED_CLASS = re.compile(r"(?<!\\)\[\^\]?")

_POSIX = re2.Options()
_POSIX.log_errors = False
_POSIX.longest_match = True

Name = tuple[int, int, bool]
"""A variable's start and end, and whether it is defined there. A test may have 100,000."""


def blocks(text: str, start: int, end: int) -> Iterator[tuple[int, int, list[Name]]]:
    """The start and end of each `{{regex}}` and `[[substitution]]`, with the variables in it."""
    for block in BLOCK.finditer(text, start, end):
        if block[2] is None:
            found = []
        elif block[2].startswith("#"):
            found = list(_NUMERIC_VARIABLE.finditer(text, *block.span(2)))
        else:
            found = [name] if (name := _STRING_VARIABLE.match(text, *block.span(2))) else []
        yield *block.span(), [(*name.span(1), bool(name[2])) for name in found]


def search(regex: str, text: str) -> "re2._Match | None":
    """Searches with a POSIX extended regex. One that is not valid matches nothing."""
    within_lines = _NEGATED_CLASS.sub(lambda head: head[0] + r"\n", regex)
    try:
        return re2.compile(f"(?m){within_lines}", _POSIX).search(text)
    except re2.error:
        return None


@dataclass(frozen=True)
class Pattern:
    text: str
    line: int
    """What `@LINE` stands for."""
    is_literal: bool = False
    ignores_case: bool = False
    fills_line: bool = False

    def find(self, output: str, variables: dict[str, str]) -> tuple[int, int] | None:
        """Gives the extent of the first match, and sets the variables that it defines."""
        if not self.ignores_case and self._longest_word() not in output:
            return None
        defined: dict[str, _Definition] = {}
        regex = "".join(self._regexes(variables, defined))
        regex = f"^ *{regex} *$" if self.fills_line else regex
        if not (found := search("(?i)" * self.ignores_case + regex, output)):
            return None
        for name, (group, _, base) in defined.items():
            value = found[group] or ""
            variables[name] = str(int(value, base)) if base and value else value
        return found.start(), found.end()

    def _longest_word(self) -> str:
        """Looking for it spares compiling nearly all of a test's thousands of patterns."""
        literal = self.text if self.is_literal else BLOCK.sub(" ", self.text)
        return max(literal.split(), key=len, default="")

    def _regexes(self, variables: dict[str, str], defined: "_Definitions") -> Iterator[str]:
        position = 0
        for block in () if self.is_literal else BLOCK.finditer(self.text):
            yield re2.escape(self.text[position : block.start()])
            if block[2] is None:
                yield f"(?:{block[1]})"
            elif block[2].startswith(("#", "@")):
                yield self._number(block[2].replace(" ", ""), variables, defined, block.start())
            else:
                yield _string(block[2], variables, defined, block.start())
            position = block.end()
        yield re2.escape(self.text[position:])

    def _number(
        self, written: str, variables: dict[str, str], defined: "_Definitions", at: int
    ) -> str:
        """An expression other than a sum matches any number."""
        parts = _NUMERIC.fullmatch(written)
        assert parts
        format, name, expression = parts[1] or "d", parts[2], parts[3]
        is_hex = format in "xX"
        regex = "[0-9a-fA-F]{1,16}" if is_hex else "-?[0-9]{1,20}"
        if expression and not _TERM.sub("", expression):
            known = variables | {"@LINE": str(self.line)}
            terms = (sign + known.get(term, term) for sign, term in _TERM.findall(expression))
            with suppress(ValueError):
                total = sum(int(term, 0) for term in terms)
                regex = f"{total:{format if is_hex else 'd'}}"
        if not name:
            return regex
        defined[name] = f"at{at}", regex, 16 if is_hex else 10
        return f"(?P<at{at}>{regex})"


_Definition = tuple[str, str, int]
"""A variable's group, its regex, and its base if it is a number."""
_Definitions = dict[str, _Definition]


def _string(written: str, variables: dict[str, str], defined: _Definitions, at: int) -> str:
    """RE2 has no back-references, so a use on the defining line matches that line's regex."""
    name, defines, regex = written.partition(":")
    if defines:
        defined[name] = f"at{at}", regex, 0
        return f"(?P<at{at}>{regex})"
    if name in defined:
        return f"(?:{defined[name][1]})"
    return re2.escape(variables[name]) if name in variables else r"\b\B"
