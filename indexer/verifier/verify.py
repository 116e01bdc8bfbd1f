"""From a file of IR to its findings: what is judged, by which LLVM, and what its test expects."""

from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from indexer.caching import cached
from indexer.languages.ir.demangled import demangled_names
from indexer.languages.ir.fragments import is_flex, is_fragment
from indexer.languages.ir.modules import MEMBER_TITLE, Module, Nature
from indexer.languages.ir.recognition import is_alive_report
from indexer.languages.lit.replay import Source
from indexer.languages.lit.test import LitTest
from indexer.model.findings import Finding, Severity
from indexer.model.records import Analyzed
from indexer.processes.child import Failure
from indexer.verifier import bitcode, lfs
from indexer.verifier.choosing import Choice, assembler_for, installed
from indexer.verifier.expectations import Expectations, Judged, source_of
from indexer.verifier.ir_file import IrFile
from indexer.verifier.logs import LogVerification
from indexer.verifier.reporting import MAX_FINDINGS, Report, Reporter
from indexer.verifier.rewriting import Rewriting
from indexer.verifier.skew import Skew
from indexer.verifier.verdict import read_reply

MAX_PASTED_INTO = 2**22
"""A longer log is not tried as one module."""
SKIPPED_SUMMARIES = "Its summary entries were not checked: give --llvm an llvm-as"


class Verifier:
    def __init__(self, choice: Choice, stated: int | None = None) -> None:
        """`stated` is the major version that the tree says it is for."""
        self.choice, self.stated = choice, stated
        self.reporter = Reporter(choice.start(), choice.version)
        self._fallbacks: list[Reporter] | None = None if choice.is_bundled else []

    def fallbacks(self) -> list[Reporter]:
        """The installed LLVMs stand in for the bundled one, but not for one that was asked for."""
        if self._fallbacks is None:
            self._fallbacks = [Reporter(each.start(), each.version) for each in installed()]
        return self._fallbacks

    @cached
    def assembler(self) -> Reporter | None:
        """An `llvm-as` that stands in for a library, which cannot read summary entries."""
        found = assembler_for(self.choice)
        return Reporter(found.start(), found.version) if found else None

    def close(self) -> None:
        for each in (self.reporter, *(self._fallbacks or ())):
            each.llvm.close()

    def verify(
        self, path: str, content: bytes, file: Analyzed, modules: Sequence[Module] = ()
    ) -> list[Finding]:
        """`content` is the file as it is on disk. Another language knows its own `modules`."""
        if lfs.is_pointer(file.text):
            return [replace(self.reporter.note(lfs.MESSAGE), severity=Severity.ERROR, text="")]
        findings = _Verification(self, path, IrFile(file, content, modules)).findings()
        # A fault is met again at each use, and in each part that a test joins to its own.
        distinct: dict[Finding, Finding] = {}
        for each in sorted(findings, key=lambda finding: finding.expected):
            distinct.setdefault(replace(each, expected_by=None), each)
        return sorted(distinct.values(), key=lambda finding: (finding.line, finding.column))

    def disassemble(self, content: bytes) -> tuple[str, list[Finding]]:
        """The text, which is empty if there is none to be had, and what LLVM said on the way."""
        texts, said = zip(
            *map(self._disassemble, bitcode.modules_in(content) or [content]), strict=True
        )
        findings = [each for some in said for each in some][:MAX_FINDINGS]
        if len(texts) == 1:
            return texts[0], findings
        titled = (MEMBER_TITLE.format(n, len(texts)) + text for n, text in enumerate(texts, 1))
        return "\n".join(titled), findings

    def _disassemble(self, content: bytes) -> tuple[str, list[Finding]]:
        reporter = self.reporter
        reply = reporter.llvm.ask(("disassemble", content))
        verdict = read_reply(reply)
        findings = [reporter.crash(verdict.crash)] if verdict.crash else []
        for each in verdict.diagnostics:
            finding = reporter.diagnostic(each)
            if each.is_error:
                message, hint = bitcode.explain(content, each.message, reporter.version)
                finding = replace(finding, message=message, hint=hint)
            findings.append(finding)
        severity = Severity.ERROR if verdict.ended_process else Severity.WARNING
        findings += [reporter.complaint(each, severity) for each in verdict.while_parsing]
        text = "" if isinstance(reply.answer, Failure) else reply.answer.text
        return text, findings


class _Verification:
    def __init__(self, verifier: Verifier, path: str, file: IrFile) -> None:
        self._verifier, self._file = verifier, file
        self._test = LitTest("" if file.is_log else file.text)
        self._expectations = Expectations(path, self._test)
        self._rewritten: set[Source] = set()

    @cached
    def _skew(self) -> Skew:
        return Skew(self._file.text, self._verifier.stated, self._verifier.choice.is_bundled)

    def findings(self) -> Iterator[Finding]:
        modules, note = self._file.structure.modules, self._verifier.reporter.note
        whole = Module(0, len(self._file.text), Nature.FILE)
        if self._file.is_log:
            yield from (replace(each, hint=self._skew.hint(each)) for each in self._of_log(whole))
            return
        if is_flex(self._file.text):
            yield _unjudged(note, "a Flex source")
            return
        if modules and modules[0].nature is Nature.APPENDED:
            if Report(self._verifier.reporter, self._file, whole).verdict.is_parse_error:
                message = f"This is {len(modules)} modules, so each was verified alone"
                yield replace(note(message), is_unjudged=True)
            else:
                modules = [whole]
        is_split = any(each.nature is Nature.PART for each in modules)
        modules = [each for each in modules if self._expectations.is_meant_as_ir(each)]
        if is_split and self._expectations.is_read_whole():
            modules.append(whole)
        if not modules and self._expectations.splits_file():
            yield _unjudged(note, "a test with no part of IR")
        elif not modules:
            yield _unjudged(note, "no module of IR")
        for finding in (each for module in modules for each in self._of_module(module)):
            yield replace(finding, hint=self._skew.hint(finding))

    def _of_log(self, whole: Module) -> list[Finding]:
        """A module into which someone has pasted a banner looks like a log, but parses as one."""
        assert self._file.log
        found = list(
            LogVerification(self._verifier.reporter, self._file, self._file.log).findings()
        )
        if whole.end <= MAX_PASTED_INTO and all(each.is_unjudged for each in found):
            report = Report(self._verifier.reporter, self._file, whole)
            if report.verdict.is_rejected and not report.verdict.is_parse_error:
                return list(report.findings())
        return found

    def _of_module(self, module: Module) -> Iterator[Finding]:
        file, source = self._file, source_of(module)
        report = Report(self._verifier.reporter, file, module)
        if report.verdict.is_parse_error and module.nature is Nature.DUMP:
            yield _unjudged(report.note, "a pass's log of less than a whole module")
        elif (
            report.verdict.is_parse_error
            and not self._test.runs
            and is_fragment(file.text[module.start : module.end])
        ):
            yield _unjudged(report.note, "a fragment of a module")
        elif report.verdict.is_parse_error and (what := self._other_notation(module)):
            yield _unjudged(report.note, what)
        else:
            yield from self._of_forms(report, self._expectations.forms_of(source))
            if report.skips_summaries and report.verdict.is_accepted:
                yield report.note(SKIPPED_SUMMARIES)

    def _other_notation(self, module: Module) -> str | None:
        text = "" if self._test.runs else self._file.text[module.start : module.end]
        if is_alive_report(text):
            return "a report of Alive2"
        return "IR with demangled names" if demangled_names(text, 0, len(text)) else None

    def _of_forms(self, as_written: Report, forms: list[Source]) -> Iterator[Finding]:
        if as_written.verdict.is_rejected and all(each.is_derived for each in forms):
            yield as_written.note("This was verified as the test's sed or cat leaves it")
        said: set[tuple[int, str, bool]] = set()
        for form in forms:
            if not form.is_derived:
                found = self._compared(as_written, form)
            elif form not in self._rewritten:
                self._rewritten.add(form)
                rewriting = Rewriting(self._file, form)
                report = Report(self._verifier.reporter, rewriting.file, rewriting.module)
                found = self._compared(report, form, rewriting.in_test)
            else:
                continue
            yield from (e for e in found if (e.line, e.message, e.expected) not in said)
            said |= {(each.line, each.message, each.expected) for each in found}

    def _compared(
        self, report: Report, source: Source, moved: Callable[[Finding], Finding] = lambda f: f
    ) -> list[Finding]:
        crashes = []
        if report.verdict.crash:
            # A parse error from another LLVM most likely says only that its version differs.
            others = map(report.by, self._verifier.fallbacks())
            usable = (e for e in others if not (e.verdict.crash or e.verdict.is_parse_error))
            if other := next(usable, None):
                crashes, report = [moved(_crash_beside(next(report.findings()), other))], other
        findings = list(map(moved, report.findings()))
        judged = Judged(source, report.verdict, findings, report.reporter.version)
        return crashes + self._expectations.compare(judged)


def _unjudged(note: Callable[[str], Finding], what: str) -> Finding:
    return replace(note(f"This is {what}, so it was not verified"), is_unjudged=True)


def _crash_beside(crash: Finding, instead: Report) -> Finding:
    """An LLVM without assertions may accept what is broken, so then the crash still fails."""
    head = f"LLVM {crash.llvm_version} crashed here, and LLVM {instead.reporter.version}"
    if instead.verdict.is_rejected:
        return replace(crash, severity=Severity.NOTE, message=f"{head} judged instead")
    major = instead.reporter.version.partition(".")[0]
    return replace(
        crash, message=f"{head} accepts the module: to rely on that, pass --llvm {major}"
    )
