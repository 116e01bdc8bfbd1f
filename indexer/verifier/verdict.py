"""What `llvm-as` would say about one module.

The parser itself verifies a module that has debug info. If only the debug info is broken, it
prints the complaints, strips it and goes on. If anything else is, it prints them and ends the
process. So the verdict is put together from the answer, from standard error, and from how the
child died. That works with every LLVM, which the option that turns the stripping off does not.
"""

import re
from dataclasses import dataclass, field

from indexer.processes.child import NO_ANSWER, Failure
from indexer.verifier.llvm import Judge, Reply
from indexer.verifier.messages import Complaint, split_complaints

NAME = "<string>"
"""What LLVM calls the module."""

_DIAGNOSTIC = re.compile(r"^<string>:(\d+):(\d+): (error|warning): (.*)", re.MULTILINE)
_FATAL = re.compile(r"^LLVM ERROR: (?!out of memory)(.*)", re.MULTILINE)
_WARNING = re.compile(r"^warning: (.*?)(?: in (?:<string>)?)?$\n?", re.MULTILINE)
_BROKEN_MODULE = "Broken module found"
_STRIPPED = "ignoring invalid debug info"


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning from LLVM's parser."""

    message: str
    is_error: bool
    line: int = 0
    """0 where LLVM gave none."""
    byte_column: int = 0


@dataclass
class Verdict:
    diagnostics: list[Diagnostic] = field(default_factory=list)
    errors: list[Complaint] = field(default_factory=list)
    """The verifier's complaints about the module that the parser produced."""
    while_parsing: list[Complaint] = field(default_factory=list)
    """The parser's own complaints. Unless `ended_process`, they are about debug info."""
    ended_process: bool = False
    crash: Complaint | None = None
    printed: str = ""
    """All that LLVM said, without what a tool would put around it."""
    aborts: bool = False
    """A fatal error ended the process by a signal, which to `not` is no ordinary failure."""

    @property
    def hangs(self) -> bool:
        return bool(self.crash and self.crash.message.startswith(NO_ANSWER))

    @property
    def is_rejected(self) -> bool:
        return bool(self.is_parse_error or self.errors or self.ended_process)

    @property
    def is_accepted(self) -> bool:
        return not (self.is_rejected or self.crash)

    @property
    def complaints(self) -> list[Complaint]:
        """A fault that outlasts the stripping of debug info is met twice, and given once."""
        met = {complaint.message for complaint in self.while_parsing}
        return self.while_parsing + [each for each in self.errors if each.message not in met]

    @property
    def is_parse_error(self) -> bool:
        return any(diagnostic.is_error for diagnostic in self.diagnostics)


def judge(llvm: Judge, ir: bytes) -> Verdict:
    return read_reply(llvm.ask(("verify", ir)))


def read_reply(reply: Reply) -> Verdict:
    verdict = Verdict()
    answer, stderr = reply.answer, reply.stderr
    if isinstance(answer, Failure):
        fatal = _FATAL.search(stderr)
        verdict.printed, verdict.aborts = stderr, "SIG" in answer.reason
        if not fatal:
            verdict.crash = Complaint(answer.reason, stderr.strip().splitlines()[-5:])
        elif fatal[1].startswith(_BROKEN_MODULE):
            verdict.while_parsing = split_complaints(stderr[: fatal.start()])
            verdict.ended_process = True
        else:
            verdict.diagnostics.append(Diagnostic(fatal[1], is_error=True))
        return verdict
    verdict.errors = split_complaints(answer.verify_error)
    verdict.printed = stderr + answer.parse_error + answer.verify_error
    if answer.parse_error:
        verdict.diagnostics = _diagnostics(answer.parse_error) or [
            Diagnostic(answer.parse_error.rpartition("error: ")[2].strip(), is_error=True)
        ]
    verdict.diagnostics += _diagnostics(stderr)
    warnings = _WARNING.findall(stderr)
    if _STRIPPED in warnings:
        verdict.while_parsing = split_complaints(_WARNING.sub("", stderr))
    verdict.diagnostics += [Diagnostic(each, False) for each in warnings if each != _STRIPPED]
    return verdict


def _diagnostics(output: str) -> list[Diagnostic]:
    return [
        Diagnostic(message, severity == "error", int(line), int(column))
        for line, column, severity, message in _DIAGNOSTIC.findall(output)
    ]


def without_debug_info(ir: bytes) -> bytes:
    """The parser strips, unverified, the debug info of a module that names no version of it."""
    return ir.replace(b'"Debug Info Version"', b'"Debug Info Ignored"')
