"""The RUN lines of a test, with their continuations joined and their DEFINEs put in."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from indexer.caching import cached
from indexer.languages.lit.shell import Command, Text, read_commands

MAX_CHARACTERS = 20_000
"""The most that are read of a RUN or a CHECK line. Some patterns take quadratic time."""

# It starts at the colon and looks back, since `re` finds one character far faster than a choice.
_LINE = re.compile(
    rf":(?:(?<=\b(RUN):)|(?<=\b(DEFINE):)|(?<=\b(REDEFINE):))(.{{0,{MAX_CHARACTERS}}})"
)
_DEFINITION = re.compile(r"\s*(%\{[\w:-]+\})\s*=\s*")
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


def script_lines(text: str) -> list[ScriptLine]:
    found = ((each[1] or each[2] or each[3], each) for each in _LINE.finditer(text))
    return [ScriptLine(word, each.start() - len(word), *each.span(4)) for word, each in found]


def read_runs(text: str, lines: list[ScriptLine]) -> list[Run]:
    runs = []
    substitutions: dict[str, Text] = {}
    for first, body in _joined(text, lines):
        if first.keyword == "RUN":
            runs.append(Run(first.start, _expanded(body, substitutions)))
        elif definition := _DEFINITION.match(body.text):
            substitutions[definition[1]] = body.cut(definition.end())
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


def _expanded(body: Text, substitutions: dict[str, Text]) -> Text:
    """As in lit, the latest is applied first, so that it may use those before it."""
    for name, value in reversed(substitutions.items()):
        growth = body.text.count(name) * len(value.text)
        if name in body.text and len(body.text) + growth <= MAX_CHARACTERS:
            body = _substituted(body, name, value)
    return body


def _substituted(body: Text, name: str, value: Text) -> Text:
    return body.replaced(re.compile(re.escape(name)), lambda *_: value)


def _without_condition(body: Text, condition: re.Match[str]) -> Text:
    return Text.at(
        ";" if condition[0].startswith("%else") else " ", body.offsets[condition.start()]
    )
