"""What FileCheck makes of a tool's output."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import NamedTuple

from indexer.languages.lit.patterns import Pattern
from indexer.languages.lit.shell import Command

VALUED_FLAGS = (
    *("check-prefix", "check-prefixes", "comment-prefixes", "implicit-check-not", "input-file"),
    *("dump-input", "dump-input-context", "dump-input-filter", "D"),
)
_FLAGS = {
    *VALUED_FLAGS,
    *("allow-deprecated-dag-overlap", "allow-empty", "allow-unused-prefixes", "color", "v", "vv"),
    *("enable-var-scope", "ignore-case", "match-full-lines", "strict-whitespace"),
    "dump-input-on-failure",
}
_BLANKS = re.compile(r"[ \t]+")
_DEFINITION = re.compile(r"-D(?:#(?:%[^,]*,)?)?(\$?\w+)=(.*)")


class Check(NamedTuple):
    suffix: str
    text: str
    line: int
    """Its line in the test."""
    own_line: int
    """Its line in the file that FileCheck is given, which may be a part of the test."""
    is_literal: bool = False


class Match(NamedTuple):
    check_line: int
    output_lines: range
    """They count from 0."""


@dataclass
class Outcome:
    failed_line: int | None = None
    """The first check that does not hold."""
    matches: list[Match] = field(default_factory=list)
    """Matching goes on past a failure, for the sake of output that is known only in part."""


def run_filecheck(
    command: Command, line: int, checks: Sequence[Check], output: str, path: str
) -> Outcome:
    """`line` is the command's own, which is blamed for what no check can be. `path` is `%s`."""
    if not checks or not (output or command.has_flag("allow-empty")) or _is_misspelled(command):
        return Outcome(line)
    first = next((each for each in checks if each.suffix not in ("DAG", "NOT")), None)
    if first and first.suffix in ("NEXT", "SAME", "EMPTY"):  # It has nothing to follow.
        return Outcome(first.line)
    return _Matcher(command, line, output, path).run(checks)


def _is_misspelled(command: Command) -> bool:
    """It goes by nearness, since a newer FileCheck may have more flags than are listed."""
    flags = (word.text.lstrip("-") for word in command.arguments if word.text.startswith("-"))
    unknown = {flag.partition("=")[0] for flag in flags if not flag.startswith("D")} - _FLAGS
    return any(get_close_matches(each, _FLAGS, 1, cutoff=0.85) for each in unknown)


class _Matcher:
    def __init__(self, command: Command, line: int, output: str, path: str) -> None:
        self._is_strict = command.has_flag("strict-whitespace")
        self._fills_lines = command.has_flag("match-full-lines")
        self._ignores_case = command.has_flag("ignore-case")
        self._has_scopes = command.has_flag("enable-var-scope")
        self._may_overlap = command.has_flag("allow-deprecated-dag-overlap")
        self._output = output if self._is_strict else _BLANKS.sub(" ", output)
        definitions = (_DEFINITION.fullmatch(word.text) for word in command.arguments)
        self._variables = {each[1]: each[2].replace("%s", path) for each in definitions if each}
        forbidden = command.options("implicit-check-not")
        self._forbidden = [Check("NOT", pattern.text, line, line) for _, pattern in forbidden]
        self._outcome = Outcome()

    def run(self, checks: Sequence[Check]) -> Outcome:
        """The labels are found first, and bound the checks between them."""
        start, block = 0, []
        for check in checks:
            block.append(check)
            if check.suffix != "LABEL":
                continue
            if label := self._find(check, start, len(self._output)):
                self._run_block(block, start, label[1])
                start, block = label[1], []
                if self._has_scopes:
                    self._variables = {k: v for k, v in self._variables.items() if k[0] == "$"}
        self._run_block([*block, None], start, len(self._output))
        return self._outcome

    def _run_block(self, checks: Sequence[Check | None], position: int, end: int) -> None:
        """None stands for the end of the output."""
        unordered = list(self._forbidden)
        for check in checks:
            if check and check.suffix in ("DAG", "NOT"):
                unordered.append(check)
                continue
            position, forbidden = self._run_unordered(unordered, position, end)
            found = self._run_ordered(check, position, end) if check else (end, end)
            if found:
                self._forbid(forbidden, position, found[0])
                position = found[1]
            unordered = list(self._forbidden)

    def _run_ordered(self, check: Check, position: int, end: int) -> tuple[int, int] | None:
        count = int(check.suffix[6:][:9]) if check.suffix.startswith("COUNT-") else 1
        found: list[tuple[int, int]] = []
        while len(found) < min(count, end + 1):
            if not (each := self._find(check, found[-1][1] if found else position, end)):
                break
            found.append(each)
        breaks = {"NEXT": 1, "EMPTY": 1, "SAME": 0}.get(check.suffix)
        is_whole = found and len(found) == count
        if not is_whole or breaks not in (None, self._output.count("\n", position, found[0][0])):
            self._fail(check)
            return None
        for each in found:
            self._record(check, each)
        return found[0][0], found[-1][1]

    def _run_unordered(
        self, checks: list[Check], position: int, end: int
    ) -> tuple[int, list[Check]]:
        """Gives the end of the last group of DAGs, and the NOTs that follow that group."""
        forbidden: list[Check] = []
        taken: list[tuple[int, int]] = []
        for check, following in zip(checks, [*checks[1:], None], strict=False):
            if check.suffix == "NOT":
                forbidden.append(check)
                continue
            if found := next(self._free_matches(check, position, end, taken), None):
                taken.append(found)
                self._record(check, found)
            else:
                self._fail(check)
            if taken and (following is None or following.suffix == "NOT"):
                self._forbid(forbidden, position, min(taken)[0])
                position, forbidden, taken = max(last for _, last in taken), [], []
        return position, forbidden

    def _free_matches(
        self, check: Check, position: int, end: int, taken: list[tuple[int, int]]
    ) -> Iterator[tuple[int, int]]:
        while found := self._find(check, position, end):
            ends = [last for first, last in taken if first < found[1] and found[0] < last]
            if self._may_overlap or not ends:
                yield found
            position = min(ends, default=found[1])

    def _forbid(self, checks: list[Check], start: int, end: int) -> None:
        for check in checks:
            if self._find(check, start, end):
                self._fail(check)

    def _find(self, check: Check, start: int, end: int) -> tuple[int, int] | None:
        if check.suffix == "EMPTY":
            at = f"{self._output}\n".find("\n\n", start, end + 1)
            return (at + 1, at + 1) if at >= 0 else None
        text = check.text if self._is_strict else _BLANKS.sub(" ", check.text)
        text = text if self._is_strict and self._fills_lines else text.strip()
        fills_line = self._fills_lines and check.suffix != "NOT"
        pattern = Pattern(text, check.own_line, check.is_literal, self._ignores_case, fills_line)
        found = pattern.find(self._output[start:end], self._variables) if text else None
        return found and (start + found[0], start + found[1])

    def _record(self, check: Check, found: tuple[int, int]) -> None:
        first = self._output.count("\n", 0, found[0])
        lines = range(first, first + self._output.count("\n", *found) + 1)
        self._outcome.matches.append(Match(check.line, lines))

    def _fail(self, check: Check) -> None:
        self._outcome.failed_line = self._outcome.failed_line or check.line
