"""Comparing the findings in a test with what its RUN and CHECK lines expect."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from indexer.caching import cached
from indexer.findings import Finding, Placement, Severity, Stage
from indexer.languages.ir.modules import Module, Nature
from indexer.languages.lit import tools
from indexer.languages.lit.patterns import Pattern
from indexer.languages.lit.script import Run
from indexer.languages.lit.test import LitTest
from indexer.lines import Lines

_TOOLS_OWN_LINES = {
    Severity.ERROR: (
        "llvm-as: assembly parsed, but does not verify as correct!",
        "opt: <stdin>: error: input module is broken!",
        "LLVM ERROR: Broken module found, compilation aborted!",
    ),
    Severity.WARNING: ("warning: ignoring invalid debug info in <stdin>",),
}
_WORDS_OF_A_MESSAGE = 3
_HAS_WORD = re.compile(r"[A-Za-z]{3}")


class Expectations:
    def __init__(self, path: str, test: LitTest) -> None:
        self._path = path
        self._test = test

    @cached
    def _lines(self) -> Lines:
        return Lines(self._test.text)

    @cached
    def _failing_runs(self) -> dict[int, Run]:
        """The runs that expect a command to fail, by their lines."""
        runs = filter(tools.expects_failure, self._test.runs)
        return {self._lines.line_of(run.start): run for run in runs}

    @cached
    def _checks(self) -> list[Pattern]:
        """The patterns that could be about a message. A word or two might match by chance."""
        test = self._test
        prefixes = test.prefixes or {"CHECK"}
        sees_messages = not test.runs or any(map(tools.captures_errors, test.runs))
        sees_messages |= bool(self._failing_runs)
        checks = [
            Pattern(pattern, self._lines.line_of(each.start), each.is_literal)
            for each in test.directives
            if each.prefix in prefixes
            and each.suffix not in ("NOT", "EMPTY")
            and _HAS_WORD.search(pattern := test.text[each.pattern_start : each.end].strip())
            and (sees_messages or len(pattern.split()) >= _WORDS_OF_A_MESSAGE)
        ]
        for line, run in self._failing_runs.items():
            checks += (Pattern("{{" + regex + "}}", line) for regex in tools.grep_patterns(run))
        return checks

    @cached
    def _checks_a_message(self) -> bool:
        own_lines = [line for lines in _TOOLS_OWN_LINES.values() for line in lines]
        return any(not any(map(check.matches, own_lines)) for check in self._checks)

    def compare(self, module: Module, findings: list[Finding], version: str) -> list[Finding]:
        """Sets `expected_by` in a module's findings, and adds a note if it fails otherwise."""
        if not findings and not (self._test.may_expect_failure and self._failing_runs):
            return []
        first_line = self._lines.line_of(module.start) - 1
        matching: dict[str, list[int]] = {}
        compared = []
        for finding in findings:
            printed = self._as_printed(finding, first_line, module)
            if printed not in matching:
                matching[printed] = self._matching(printed, finding)
            nearest = min(matching[printed], key=lambda n: _distance(n, finding), default=None)
            compared.append(replace(finding, expected_by=nearest))
        return [*compared, *self._unmet_expectations(module, compared, version)]

    def _as_printed(self, finding: Finding, first_line: int, module: Module) -> str:
        if finding.stage is not Stage.PARSE:
            return finding.message
        said = f"{finding.severity.label}: {finding.message}"
        lines = [f"LLVM ERROR: {finding.message}", f"{said} in <stdin>", f"{said} in {self._path}"]
        for name in ("<stdin>", module.title or self._path):
            for line in {finding.line, finding.line - first_line}:
                lines.append(f"llvm-as: {name}:{line}:{finding.column}: {said}")
        return "\n".join(lines)

    def _matching(self, printed: str, finding: Finding) -> list[int]:
        if finding.stage is Stage.CRASH or finding.severity is Severity.NOTE:
            return []
        lines = [
            check.line for check in self._checks if any(map(check.matches, printed.split("\n")))
        ]
        if lines or self._checks_a_message:
            return lines
        own_lines = _TOOLS_OWN_LINES[finding.severity]
        lines = [check.line for check in self._checks if any(map(check.matches, own_lines))]
        is_error = finding.severity is Severity.ERROR
        return lines or [line for line in self._failing_runs if is_error]

    def _unmet_expectations(
        self, module: Module, findings: list[Finding], version: str
    ) -> Iterator[Finding]:
        if any(finding.stage is Stage.CRASH for finding in findings):
            return
        runs = self._failing_runs.items()
        line = next((line for line, run in runs if _must_reject(run, module)), None)
        errors = [finding for finding in findings if finding.severity is Severity.ERROR]
        if line is None or any(error.expected for error in errors):
            return
        if errors:
            message = "This test fails for another reason than it expects"
            detail = f"LLVM {version} says: {errors[0].message}"
        else:
            message = "This test expects to be rejected, and is not"
            detail = f"LLVM {version} accepts it."
        related = tuple((error.line, error.column) for error in errors[:1])
        yield Finding(
            *(Severity.NOTE, Stage.VERIFY, message, detail, version, Placement.MODULE),
            line=line,
            related=related,
        )


def _must_reject(run: Run, module: Module) -> bool:
    """Whether the command fails only if this module does not parse or verify."""
    read = tools.rejected_input(run)
    if module.nature is Nature.PART:
        return bool(read and read.endswith(f"/{module.title}"))
    return read == "%s"


def _distance(check_line: int, finding: Finding) -> tuple[int, bool]:
    return abs(check_line - finding.line), check_line > finding.line
