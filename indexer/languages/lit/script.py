"""The RUN lines of a test, with their continuations joined and their DEFINEs put in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from indexer.caching import cached
from indexer.languages.lit.shell import Command, Text, read_commands

MAX_CHARACTERS = 20_000
"""The most that are read of a RUN or a CHECK line. Some patterns take quadratic time."""
MAX_SUBSTITUTED = 200_000
"""The most characters that DEFINEs may put into all the RUN lines of a file."""

# It starts at the colon and looks back, since `re` finds one character far faster than a choice.
_LINE = re.compile(
    rf":(?:(?<=\b(RUN):)|(?<=\b(DEFINE):)|(?<=\b(REDEFINE):))(.{{0,{MAX_CHARACTERS}}})"
)
END = re.compile(r"END\.[ \t]*$", re.MULTILINE)
_SUBSTITUTION = re.compile(r"%\{[\w:-]+\}")
_DEFINITION = re.compile(rf"\s*({_SUBSTITUTION.pattern})\s*=\s*")
_MAX_NESTING = 10
_CONDITION = re.compile(r"%if\s[^%]*%\{|%else\s*%\{|%\}")


@dataclass(frozen=True)
class ScriptLine:
    """One line of the file, from its keyword on."""

    keyword: str
    start: int
    body_start: int
    end: int


@dataclass(frozen=True)
class Run:
    start: int
    """The offset of the keyword on its first line."""
    expanded: Text

    @cached
    def commands(self) -> list[Command]:
        """Every branch of an `%if` counts, since the features of a build are unknown."""
        return read_commands(self.expanded.replaced(_CONDITION, _without_condition))

    @property
    def is_conditional(self) -> bool:
        return bool(_CONDITION.search(self.expanded.text))

    def commands_if(self, conditions_hold: bool) -> list[Command]:
        """Those of a build in which the condition of every `%if` holds, or none does."""
        kept: list[Text] = []
        are_taken: list[bool] = []
        position = 0
        for mark in _CONDITION.finditer(self.expanded.text):
            if all(are_taken):
                kept.append(self.expanded.cut(position, mark.start()))
            if mark[0] == "%}":
                del are_taken[-1:]
            else:
                are_taken.append(mark[0].startswith("%if") == conditions_hold)
            position = mark.end()
        return read_commands(Text.joined([*kept, self.expanded.cut(position)]))


def script_lines(text: str) -> list[ScriptLine]:
    found = ((each[1] or each[2] or each[3], each) for each in _LINE.finditer(text))
    return [ScriptLine(word, each.start() - len(word), *each.span(4)) for word, each in found]


def read_runs(text: str, lines: list[ScriptLine]) -> list[Run]:
    runs = []
    substitutions = _Substitutions()
    if lines and (end := END.search(text, 0, lines[-1].start)):
        lines = [line for line in lines if line.start < end.start()]
    for first, body in _joined(text, lines):
        if first.keyword == "RUN":
            runs.append(Run(first.start, substitutions.expand(body).cut(0, MAX_CHARACTERS)))
        elif definition := _DEFINITION.match(body.text):
            substitutions.values[definition[1]] = body.cut(definition.end())
    return runs


def _joined(text: str, lines: list[ScriptLine]) -> Iterator[tuple[ScriptLine, Text]]:
    """Each directive's first line, and its body."""
    first = None
    parts: list[Text] = []
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        first = first or line
        body = text[line.body_start : line.end].rstrip()
        goes_on = body.endswith("\\") and following and following.keyword == line.keyword
        parts.append(Text.at(body[:-1] if goes_on else body, line.body_start))
        if not goes_on:
            yield first, Text.joined(parts).cut(0, MAX_CHARACTERS)
            first, parts = None, []


class _Substitutions:
    def __init__(self) -> None:
        self.values: dict[str, Text] = {}
        self._room = MAX_SUBSTITUTED

    def expand(self, body: Text) -> Text:
        """A value may use other substitutions. One that is too long stays as it is written."""
        for _ in range(_MAX_NESTING):
            if (expanded := body.replaced(_SUBSTITUTION, self._value)).text == body.text:
                break
            body = expanded
        return body

    def _value(self, body: Text, use: re.Match[str]) -> Text:
        value = self.values.get(use[0])
        if value is None or len(value.text) > self._room:
            return body.cut(*use.span())
        self._room -= len(value.text)
        return value


def _without_condition(body: Text, condition: re.Match[str]) -> Text:
    return Text.at(
        ";" if condition[0].startswith("%else") else " ", body.offsets[condition.start()]
    )
