"""One LLVM's verdict on one module, as findings on their lines."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from indexer.caching import cached
from indexer.languages.ir.modules import Module, Nature
from indexer.languages.ir.structure import Contents
from indexer.model.findings import Finding, Placement, Severity, Stage
from indexer.processes.child import FAULT
from indexer.verifier import narrowing
from indexer.verifier.ir_file import IrFile
from indexer.verifier.llvm import Judge
from indexer.verifier.mark import mark, take_node_list, without_fences
from indexer.verifier.messages import Complaint, without_repeats
from indexer.verifier.place import Place, Placer, head_of
from indexer.verifier.verdict import Diagnostic, Verdict, judge, without_debug_info

MAX_FINDINGS = 1000
"""The most findings that are kept of one module."""
MAX_DETAIL = 4000
CUT_SHORT = f"Only the first {MAX_FINDINGS:,} findings of a module are kept"


@dataclass(frozen=True)
class Reporter:
    """An LLVM, and its words as findings that have no place yet."""

    llvm: Judge
    version: str

    def crash(self, cause: Complaint) -> Finding:
        what = FAULT if cause.message.startswith(FAULT) else "LLVM crashed or hung"
        message, detail = f"{what}, and gave no verdict", cause.text[:MAX_DETAIL]
        return Finding(Severity.WARNING, Stage.CRASH, message, detail, self.version)

    def diagnostic(self, diagnostic: Diagnostic) -> Finding:
        severity = Severity.ERROR if diagnostic.is_error else Severity.WARNING
        message = diagnostic.message[:MAX_DETAIL]
        return Finding(severity, Stage.PARSE, message, message, self.version)

    def complaint(self, complaint: Complaint, severity: Severity) -> Finding:
        texts = complaint.message[:MAX_DETAIL], complaint.text[:MAX_DETAIL]
        return Finding(severity, Stage.VERIFY, *texts, self.version)

    def note(self, message: str) -> Finding:
        return Finding(Severity.NOTE, Stage.PARSE, message, message, self.version)


class Report:
    def __init__(self, reporter: Reporter, file: IrFile, module: Module) -> None:
        self.reporter, self._file, self._module = reporter, file, module
        self._text = file.text if reporter.llvm.reads_summaries else file.without_summaries
        self._whole = Place(Placement.MODULE, (module.start, module.start))
        self._encoded = self._text[module.start : module.end].encode()
        self.verdict = judge(reporter.llvm, self._encoded)
        is_recoded = module.nature is Nature.FILE and file.text.encode() != file.content
        if self.verdict.is_parse_error and is_recoded:
            # Decoding changes the length of a string that holds a CR or a byte of Latin-1.
            as_saved = judge(reporter.llvm, file.content)
            if not as_saved.is_parse_error:
                self.verdict, self._encoded = as_saved, file.content

    @cached
    def _contents(self) -> Contents:
        return self._file.structure.contents(self._module)

    @property
    def skips_summaries(self) -> bool:
        own = slice(self._module.start, self._module.end)
        return self._text is not self._file.text and self._text[own] != self._file.text[own]

    def by(self, reporter: Reporter) -> "Report":
        return Report(reporter, self._file, self._module)

    def note(self, message: str) -> Finding:
        return self._file.placed(self.reporter.note(message), self._whole)

    def findings(self) -> Iterator[Finding]:
        """They come in the order in which LLVM printed them."""
        reporter, verdict, placed = self.reporter, self.verdict, self._file.placed
        if verdict.crash:
            yield placed(reporter.crash(verdict.crash), self._place_crash())
        for each in verdict.diagnostics:
            place = self._place_diagnostic(each) if each.line else self._whole
            yield placed(reporter.diagnostic(each), place)
        if verdict.errors or verdict.while_parsing:
            yield from self._complaints()

    def _judge(self, text: str) -> Verdict:
        return judge(self.reporter.llvm, text[self._module.start : self._module.end].encode())

    def _place_crash(self) -> Place:
        def crashes(text: str) -> bool | None:
            verdict = self._judge(text)
            return None if verdict.is_parse_error else bool(verdict.crash)

        if self.verdict.hangs:  # Each trial could take as long again.
            return self._whole
        if not (found := narrowing.culprit(self._text, self._contents, crashes)):
            return self._whole
        return Place(Placement.FUNCTION if found.blocks else Placement.EXACT, head_of(found))

    def _place_diagnostic(self, diagnostic: Diagnostic) -> Place:
        lines, module = self._file.lines, self._module
        line = lines.line_of(module.start) + diagnostic.line - 1
        last_line = lines.line_of(max(module.end - 1, module.start))
        start, end = lines.extent(min(line, last_line))
        before = self._file.text[start:end].encode()[: diagnostic.byte_column - 1]
        offset = end if line > last_line else start + len(before.decode(errors="ignore"))
        spans = self._file.analyzed.spans
        token_ends = spans.end[(spans.start == offset) & (spans.end > offset)].tolist()
        return Place(Placement.EXACT, (offset, min([*token_ends, offset + 1][0], end)))

    def _complaints(self) -> Iterator[Finding]:
        verdict, errors = self.verdict, self.verdict.errors
        if verdict.ended_process:
            # Its complaints are of both kinds. The errors are those that outlast the debug info.
            stripped = judge(self.reporter.llvm, without_debug_info(self._encoded))
            errors = stripped.errors or verdict.while_parsing
        remaining = {error.message for error in errors}
        complaints = without_repeats(verdict.complaints)

        def kept(found: list[Complaint]) -> list[Complaint]:
            """Where some must go, the warnings go first."""
            if len(complaints) <= MAX_FINDINGS:
                return found
            return sorted(found, key=lambda each: each.message not in remaining)[:MAX_FINDINGS]

        for complaint, place in self._places(complaints, kept, fenced=bool(errors)):
            severity = Severity.ERROR if complaint.message in remaining else Severity.WARNING
            yield self._file.placed(self.reporter.complaint(complaint, severity), place)
        if len(complaints) > MAX_FINDINGS:
            yield self.note(CUT_SHORT)

    def _places(
        self,
        complaints: list[Complaint],
        kept: Callable[[list[Complaint]], list[Complaint]],
        fenced: bool,
    ) -> Iterator[tuple[Complaint, Place]]:
        """Each complaint is placed through its twin about the marked copy.

        Twins are paired in order, and only if their message comes equally often in both.
        """
        marked = mark(self._file.without_summaries, self._file.analyzed, self._contents, fenced)
        verdict = judge(self.reporter.llvm, marked.text.encode())
        # From one run of the verifier only: stripping debug info renumbers the nodes.
        twins = without_repeats(without_fences(verdict.while_parsing or verdict.errors))
        nodes = take_node_list(marked, twins)
        by_message: defaultdict[str, deque[Complaint]] = defaultdict(deque)
        for twin in kept(twins):
            by_message[twin.message].append(twin)
        counts = Counter(complaint.message for complaint in kept(complaints))
        paired = {message for message, count in counts.items() if len(by_message[message]) == count}
        placer = Placer(self._file.analyzed, self._contents, marked)
        for complaint in kept(complaints):
            if complaint.message in paired:
                yield complaint, placer.place(by_message[complaint.message].popleft(), nodes)
            else:
                yield complaint, placer.place(complaint, {})
