"""Comparing the findings in a test with what its RUN and CHECK lines expect."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from indexer.caching import cached
from indexer.findings import Finding, Placement, Severity, Stage
from indexer.languages import lit
from indexer.languages.ir import Module, Nature

_EXPECTS_FAILURE = re.compile(r"(?:^|[|&;]\s*)not\s")
_GREP = re.compile(r"""\|\s*grep\s+(?:-\w+\s+)*(?:"([^"]+)"|'([^']+)'|(\S+))""")
_MUST_REJECT = re.compile(
    r"""not\s+(?:--crash\s+)?(?:llvm-as|opt)
    (?:\s+(?:<|-S|-verify|--?passes=['"]?verify['"]?|-disable-output|-o[\s=]*\S+|\d?>\s*\S+
          |<?(?P<input>%[st]\S*)))+
    \s*(?:\||$)""",
    re.VERBOSE,
)
_TOOLS_OWN_LINES = {
    Severity.ERROR: (
        "llvm-as: assembly parsed, but does not verify as correct!",
        "opt: <stdin>: error: input module is broken!",
        "LLVM ERROR: Broken module found, compilation aborted!",
    ),
    Severity.WARNING: ("warning: ignoring invalid debug info in <stdin>",),
}
_WORDS_OF_A_MESSAGE = 3


class Expectations:
    def __init__(self, path: str, text: str) -> None:
        self._path = path
        self._text = text

    @cached
    def _runs(self) -> list[lit.Run]:
        return lit.runs(self._text)

    @cached
    def _failing_runs(self) -> list[lit.Run]:
        return [run for run in self._runs if _EXPECTS_FAILURE.search(run.command)]

    @cached
    def _checks(self) -> list[lit.Directive]:
        """Those that could be about a message. A word or two of a test's output could be chance."""
        prefixes = {prefix for run in self._runs for prefix in run.prefixes} or {"CHECK"}
        sees_messages = not self._runs or any("2>" in run.command for run in self._runs)
        sees_messages |= bool(self._failing_runs)
        checks = [
            check
            for check in lit.directives(self._text, prefixes)
            if check.suffix not in ("NOT", "EMPTY")
            and re.search(r"[A-Za-z]{3}", check.pattern)
            and (sees_messages or len(check.pattern.split()) >= _WORDS_OF_A_MESSAGE)
        ]
        for run in self._failing_runs:
            for quoted in _GREP.findall(run.command):
                checks.append(lit.Directive(run.line, "", "{{" + "".join(quoted) + "}}"))
        return checks

    @cached
    def _checks_a_message(self) -> bool:
        own_lines = [line for lines in _TOOLS_OWN_LINES.values() for line in lines]
        return any(not any(map(check.matches, own_lines)) for check in self._checks)

    def compare(self, module: Module, findings: list[Finding], version: str) -> list[Finding]:
        """One module's findings with `expected_by` set, and notes where the test is let down."""
        if not findings and not re.search(r"RUN:[ \t]*not ", self._text):
            return []
        first_line = self._text.count("\n", 0, module.start)
        matching: dict[str, list[int]] = {}
        compared = []
        for finding in findings:
            printed = self._as_printed(finding, first_line, module)
            if printed not in matching:
                matching[printed] = self._matching(printed, finding)
            nearest = min(matching[printed], key=lambda n: _distance(n, finding), default=None)
            compared.append(replace(finding, expected_by=nearest))
        return [*compared, *self._disappointments(module, compared, version)]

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
        return lines or [run.line for run in self._failing_runs if is_error]

    def _disappointments(
        self, module: Module, findings: list[Finding], version: str
    ) -> Iterator[Finding]:
        if any(finding.stage is Stage.CRASH for finding in findings):
            return
        run = next((run for run in self._failing_runs if _must_reject(run, module)), None)
        errors = [finding for finding in findings if finding.severity is Severity.ERROR]
        if run is None or any(error.expected for error in errors):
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
            line=run.line,
            related=related,
        )


def _must_reject(run: lit.Run, module: Module) -> bool:
    """Whether the command fails only if this module does not parse or verify."""
    found = _MUST_REJECT.match(run.command)
    read = found["input"] if found else None
    if module.nature is Nature.PART:
        return bool(read and read.endswith(f"/{module.title}"))
    return read == "%s"


def _distance(check_line: int, finding: Finding) -> tuple[int, bool]:
    return abs(check_line - finding.line), check_line > finding.line
