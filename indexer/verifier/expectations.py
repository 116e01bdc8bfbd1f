"""Compares what LLVM says of a module with what its test expects, as lit would.

If LLVM's words reach a command whose result is unknown, such as `sort`, only the errors that a
CHECK line matches are expected. A build's features are unknown too, so the test must pass both when
the conditions of its `%if`s all hold and when none does.
"""

import re
from dataclasses import dataclass
from functools import partial
from posixpath import basename, splitext

from msgspec.structs import replace

from indexer.caching import cached
from indexer.languages.ir.modules import Module, Nature
from indexer.languages.lit import tools
from indexer.languages.lit.filecheck import Match
from indexer.languages.lit.replay import Printed, Replayed, Result, Source, Status, replay
from indexer.languages.lit.shell import Command
from indexer.languages.lit.test import LitTest
from indexer.model.findings import Finding, Placement, Severity, Stage
from indexer.model.lines import Lines
from indexer.verifier.verdict import NAME, Verdict

NOT_REJECTED = "This test expects to be rejected, and is not"

_ERROR_HEAD = re.compile(rf"^(?={NAME}:\d+:\d+: error: )", re.MULTILINE)
_ADDS_CHECKS = ("verify-noalias-scope-decl-dom",)
"""The flags that turn on more of LLVM's verifier than it runs by default."""
_READ_ONLY_IR = ("llvm-as", "opt", "llc", "lli", "llvm-link", "llvm-extract", "llvm-diff")
_VERIFY_PASS = re.compile(r"(?<![^,(])verify(?![^,)])")


@dataclass(frozen=True)
class Judged:
    source: Source
    verdict: Verdict
    findings: list[Finding]
    """They are in the order in which LLVM printed them."""
    version: str


def source_of(module: Module) -> Source:
    return Source((module.title,) if module.nature is Nature.PART else ())


class Expectations:
    def __init__(self, path: str, test: LitTest) -> None:
        self._test, self._name = test, basename(path)

    @cached
    def _lines(self) -> Lines:
        return Lines(self._test.text)

    @cached
    def _readers(self) -> list[tuple[Command, Source]]:
        return [each[1:] for each in replay(self._test, self._name, lambda *_: Result()).readers]

    def is_meant_as_ir(self, module: Module) -> bool:
        """MIR, C and expected output may all hold some, so a part with a suffix needs a reader."""
        suffix = splitext(module.title)[1]
        if module.nature is not Nature.PART or suffix in ("", ".ll"):
            return True
        programs = {
            command.program for command, read in self._readers if module.title in read.parts
        }
        return suffix != ".mir" and not programs.isdisjoint(_READ_ONLY_IR)

    def splits_file(self) -> bool:
        return any(command.program == "split-file" for command in self._test.commands)

    def is_read_whole(self) -> bool:
        """A tool may be given `%s` itself, though `split-file` cuts it into parts."""
        whole = (command for command, read in self._readers if read == Source())
        return any(command.program in _READ_ONLY_IR for command in whole)

    def forms_of(self, source: Source) -> list[Source]:
        """Gives what tools read of it: itself, or what `sed` and `cat` make of it."""
        if all(command.program not in ("sed", "cat") for command in self._test.commands):
            return [source]
        forms = dict.fromkeys(read for _, read in self._readers)
        own = [e for e in forms if e.parts == source.parts or set(e.parts) & set(source.parts)]
        return own or [source]

    def compare(self, judged: Judged) -> list[Finding]:
        """Sets `expected_by` in the findings, and adds a note if the test fails otherwise."""
        verdict, findings = judged.verdict, judged.findings
        if verdict.crash or not (findings or self._test.may_expect_failure):
            return findings
        if not verdict.is_rejected:
            return [*self._warnings(judged), *self._not_rejected(judged)]
        if (xfail := self._test.xfail) is not None:
            return _expected(findings, [self._lines.line_of(xfail)] * len(findings))
        replayed = self._replay(judged)
        allowing = [
            line
            for line, command, source in replayed.readers
            if source == judged.source and (command.is_negated or _skips_verifier(command, verdict))
        ]
        if allowing and not replayed.failed_line:
            lines = _matching_lines(judged, replayed.matches, within_values=True)
            if not replayed.is_sure:  # Then only what a check matches is expected.
                return _expected(findings, lines)
            unowned = (m.check_line for m in replayed.matches if m.check_line not in lines)
            rest = next(unowned, allowing[0])
            return _expected(findings, [line or rest for line in lines])
        if not any(tools.must_reject(c) for line, c, _ in replayed.readers if line in allowing):
            return findings
        first = next((each for each in findings if each.severity is Severity.ERROR), findings[0])
        message = "This test fails for another reason than it expects"
        note = _note(message, f"says: {first.message}", judged, replayed.failed_line or 1)
        return [*findings, replace(note, related=((first.line, first.column),))]

    def _replay(self, judged: Judged) -> Replayed:
        return replay(self._test, self._name, partial(_run_tool, judged))

    def _warnings(self, judged: Judged) -> list[Finding]:
        """The rest of the output is unknown, so a warning is expected if a check matches it."""
        if not judged.findings:
            return []
        matches = self._replay(judged).matches
        lines = _matching_lines(judged, matches, within_values=False)
        last = judged.verdict.printed.rstrip().count("\n")
        # One last line says that the debug info was dropped, and a test may check only that.
        summary = (m.check_line for m in matches if last in m.output_lines)
        rest = next(summary, None) if judged.verdict.while_parsing else None
        return _expected(judged.findings, [line or rest for line in lines])

    def _not_rejected(self, judged: Judged) -> list[Finding]:
        if not self._test.may_expect_failure or self._test.xfail is not None:
            return []
        return [
            _note(NOT_REJECTED, "accepts it.", judged, line)
            for line, command, source in self._replay(judged).readers
            if source == judged.source and tools.must_reject(command)
        ][:1]


def _note(message: str, detail: str, judged: Judged, line: int) -> Finding:
    detail, version = f"LLVM {judged.version} {detail}", judged.version
    return Finding(Severity.NOTE, Stage.VERIFY, message, detail, version, Placement.MODULE, line)


def _expected(findings: list[Finding], lines: list[int] | list[int | None]) -> list[Finding]:
    return [
        each if each.severity is Severity.NOTE else replace(each, expected_by=line)
        for each, line in zip(findings, lines, strict=True)
    ]


def _matching_lines(judged: Judged, matches: list[Match], within_values: bool) -> list[int | None]:
    """Gives the check that matches each finding's message, or else the IR that follows it."""
    printed, starts, position, line = judged.verdict.printed, [], 0, 0
    for finding in judged.findings:
        is_verbatim = finding.detail in printed
        if (
            found := printed.find(finding.detail if is_verbatim else finding.message, position)
        ) >= 0:
            line += printed.count("\n", position, found)
            position = found + 1
        starts.append(line)
    checks = {line: m.check_line for m in reversed(matches) for line in m.output_lines}
    stops = [*starts[1:], printed.count("\n")]
    return [
        next(
            filter(None, map(checks.get, range(start, max(stop * within_values, start + 1)))), None
        )
        for start, stop in zip(starts, stops, strict=False)
    ]


def _skips_verifier(command: Command, verdict: Verdict) -> bool:
    """A test that turns the verifier off means its IR to be broken."""
    pipelines = (pipeline.text for _, pipeline in command.options("passes", "p"))
    has_pass = command.has_flag("verify") or any(map(_VERIFY_PASS.search, pipelines))
    return not (verdict.is_parse_error or has_pass) and command.has_flag("disable-verify")


def _verifies_more(command: Command, verdict: Verdict) -> bool:
    """It may then print complaints that the judge did not."""
    return not verdict.is_parse_error and command.has_flag(*_ADDS_CHECKS)


def _run_tool(judged: Judged, command: Command, source: Source, file: str | None) -> Result:
    """Each of LLVM's tools puts its own name and a line or two around the same words."""
    verdict, tool = judged.verdict, command.program.lstrip("%")
    if source != judged.source:
        return Result()
    if _skips_verifier(command, verdict):
        return Result(stdout=source if tools.passes_on(command) else None)
    name, words, head = file or "<stdin>", verdict.printed, 0
    if verdict.is_parse_error:
        prefix = "llc: error: llc: " if tool == "llc" else f"{tool}: "
        words = _ERROR_HEAD.sub(lambda _: prefix, words)
    words = words.replace(NAME, name)
    if not verdict.is_rejected:
        return Result(stderr=Printed(words, 0, is_whole=False))
    if verdict.errors and tool == "llvm-as":
        words, head = f"llvm-as: assembly parsed, but does not verify as correct!\n{words}", 1
    elif verdict.errors and tool == "llc":
        words += f"llc: error: '{file or '-'}': input module cannot be verified\n"
    elif verdict.errors:
        words += f"{tool}: {file or '-'}: error: input module is broken!\n"
    status = Status.CRASH if verdict.aborts else Status.FAILURE
    return Result(status, Printed(""), Printed(words, head, not _verifies_more(command, verdict)))
