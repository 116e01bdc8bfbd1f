"""From a file of IR to its findings."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator

from msgspec.structs import replace

from indexer.caching import cached
from indexer.findings import Finding, Placement, Severity, Stage
from indexer.languages.ir.modules import Module, Nature
from indexer.languages.ir.structure import Structure
from indexer.languages.lit.test import LitTest
from indexer.lines import Lines
from indexer.model import Analyzed, Kind
from indexer.processes.child import FAULT, Failure
from indexer.verifier import bitcode
from indexer.verifier.expectations import Expectations
from indexer.verifier.llvm import Choice, Llvm
from indexer.verifier.mark import mark, take_node_list, without_fences
from indexer.verifier.messages import Complaint
from indexer.verifier.place import Place, Placer
from indexer.verifier.skew import Skew
from indexer.verifier.verdict import Diagnostic, Verdict, judge, read_reply, without_debug_info

MAX_FINDINGS = 1000
"""The most findings that are kept of one module."""
MAX_DETAIL = 4000


class Verifier:
    def __init__(self, choice: Choice) -> None:
        self.llvm = Llvm(choice.library)
        self.version = choice.version

    def verify(self, path: str, content: bytes, file: Analyzed) -> list[Finding]:
        """`content` is the file as it is on disk."""
        return _File(self, path, content, file).findings()

    def disassemble(self, content: bytes) -> tuple[str, list[Finding]]:
        """The text, which is empty if there is none to be had, and what LLVM said on the way."""
        reply = self.llvm.ask(("disassemble", content))
        verdict = read_reply(reply)
        findings = [self.crash(verdict.crash)] if verdict.crash else []
        for each in verdict.diagnostics:
            finding = self.diagnostic(each)
            if each.is_error:
                message, hint = bitcode.explain(content, each.message, self.version)
                finding = replace(finding, message=message, hint=hint)
            findings.append(finding)
        severity = Severity.ERROR if verdict.ended_process else Severity.WARNING
        findings += [self.complaint(each, severity) for each in verdict.while_parsing]
        text = "" if isinstance(reply.answer, Failure) else reply.answer.text
        return text, findings[:MAX_FINDINGS]

    def crash(self, cause: Complaint) -> Finding:
        what = FAULT if cause.message.startswith(FAULT) else "LLVM crashed or hung"
        message = f"{what}, and gave no verdict"
        return Finding(Severity.WARNING, Stage.CRASH, message, cause.text, self.version)

    def diagnostic(self, diagnostic: Diagnostic) -> Finding:
        severity = Severity.ERROR if diagnostic.is_error else Severity.WARNING
        message = diagnostic.message[:MAX_DETAIL]
        return Finding(severity, Stage.PARSE, message, message, self.version)

    def complaint(self, complaint: Complaint, severity: Severity) -> Finding:
        texts = complaint.message[:MAX_DETAIL], complaint.text[:MAX_DETAIL]
        return Finding(severity, Stage.VERIFY, *texts, self.version)

    def note(self, message: str) -> Finding:
        return Finding(Severity.NOTE, Stage.PARSE, message, message, self.version)


class _File:
    def __init__(self, verifier: Verifier, path: str, content: bytes, file: Analyzed) -> None:
        self._verifier = verifier
        self._content = content
        self._file = file
        self._text = file.text
        self._structure = Structure(file)
        self._test = LitTest(file.text)
        self._expectations = Expectations(path, self._test)
        self._skew = Skew(file.text)

    @cached
    def _lines(self) -> Lines:
        return Lines(self._text)

    @cached
    def _readable(self) -> str:
        """The text, with blanks for well-formed summary entries, which only `llvm-as` can parse."""
        text = self._text
        if "^" not in text or all(each.kind is not Kind.SUMMARY for each in self._file.targets):
            return text
        pieces: list[str] = []
        position = 0
        for entity in self._structure.entities(0, len(text)):
            if entity.is_well_formed_summary:
                lines = text[entity.start : entity.end].split("\n")
                pieces += text[position : entity.start], "\n".join(" " * len(n) for n in lines)
                position = entity.end
        return "".join(pieces) + text[position:]

    def findings(self) -> list[Finding]:
        modules = self._structure.modules
        if any(module.nature is Nature.DUMP for module in modules):
            return [self._verifier.note("This is a log of passes, so it was not verified")]
        findings = []
        for module in modules:
            # A wrong declaration is reported again at each call.
            found = list(dict.fromkeys(self._judge(module)))
            for finding in self._expectations.compare(module, found, self._verifier.version):
                start, end = self._lines.extent(finding.line)
                hint = self._skew.hint(finding, self._text[start:end])
                findings.append(replace(finding, hint=hint))
        return sorted(findings, key=lambda finding: (finding.line, finding.column))

    def _judge(self, module: Module) -> Iterator[Finding]:
        verifier = self._verifier
        encoded = self._readable[module.start : module.end].encode()
        verdict = judge(verifier.llvm, encoded)
        whole_module = Place(Placement.MODULE, (module.start, module.start))
        if verdict.is_parse_error and self._is_fragment(module):
            note = verifier.note("This is a fragment of a module, so it was not verified")
            yield self._placed(note, whole_module)
            return
        if verdict.is_parse_error and module.nature is Nature.FILE and encoded != self._content:
            # Decoding changes the length of a string that holds a CR or a byte of Latin-1.
            as_saved = judge(verifier.llvm, self._content)
            if not as_saved.is_parse_error:
                verdict, encoded = as_saved, self._content
        if verdict.crash:
            yield self._placed(verifier.crash(verdict.crash), whole_module)
        for each in verdict.diagnostics:
            place = self._place_diagnostic(each, module) if each.line else whole_module
            yield self._placed(verifier.diagnostic(each), place)
        if verdict.errors or verdict.while_parsing:
            yield from self._complaints(verdict, encoded, module)

    def _is_fragment(self, module: Module) -> bool:
        """Instructions outside any function, in a file that is no test and defines no function."""
        entities = [entity for entity in self._structure.contents(module).entities if entity.blocks]
        loose = [entity for entity in entities if entity.kind is not Kind.FUNCTION]
        return bool(loose) and loose == entities and not self._test.runs

    def _place_diagnostic(self, diagnostic: Diagnostic, module: Module) -> Place:
        lines = self._lines
        line = lines.line_of(module.start) + diagnostic.line - 1
        last_line = lines.line_of(max(module.end - 1, module.start))
        start, end = lines.extent(min(line, last_line))
        before = self._text[start:end].encode()[: diagnostic.byte_column - 1]
        offset = end if line > last_line else start + len(before.decode(errors="ignore"))
        spans = self._file.spans
        token_ends = spans.end[(spans.start == offset) & (spans.end > offset)].tolist()
        return Place(Placement.EXACT, (offset, min([*token_ends, offset + 1][0], end)))

    def _complaints(self, verdict: Verdict, encoded: bytes, module: Module) -> Iterator[Finding]:
        verifier = self._verifier
        errors = verdict.errors
        if verdict.ended_process:
            # Its complaints are of both kinds. The errors are those that outlast the debug info.
            errors = (
                judge(verifier.llvm, without_debug_info(encoded)).errors or verdict.while_parsing
            )
        remaining = Counter(error.message for error in errors)
        complaints = verdict.complaints
        places = self._places(complaints[:MAX_FINDINGS], module, fenced=bool(errors))
        for complaint, place in zip(complaints, places, strict=False):
            severity = Severity.ERROR if remaining[complaint.message] else Severity.WARNING
            yield self._placed(verifier.complaint(complaint, severity), place)
        if len(complaints) > MAX_FINDINGS:
            note = verifier.note(f"Only the first {MAX_FINDINGS:,} findings of a module are kept")
            yield self._placed(note, Place(Placement.MODULE, (module.start, module.start)))

    def _places(self, complaints: list[Complaint], module: Module, fenced: bool) -> Iterator[Place]:
        """Each complaint is placed through its twin about the marked copy.

        Twins are paired in order, and only if their message comes equally often in both.
        """
        contents = self._structure.contents(module)
        marked = mark(self._readable, self._file, contents, fenced)
        verdict = judge(self._verifier.llvm, marked.text.encode())
        # From one run of the verifier only: stripping debug info renumbers the nodes.
        twins = without_fences(verdict.while_parsing or verdict.errors)
        nodes = take_node_list(marked, twins)
        by_message: defaultdict[str, deque[Complaint]] = defaultdict(deque)
        for twin in twins[:MAX_FINDINGS]:
            by_message[twin.message].append(twin)
        counts = Counter(complaint.message for complaint in complaints)
        paired = {message for message, count in counts.items() if len(by_message[message]) == count}
        placer = Placer(self._file, contents, marked)
        for complaint in complaints:
            if complaint.message in paired:
                yield placer.place(by_message[complaint.message].popleft(), nodes)
            else:
                yield placer.place(complaint, {})

    def _placed(self, finding: Finding, place: Place) -> Finding:
        start, end = place.extent
        line, column = self._lines.position(min(start, max(len(self._text) - 1, 0)))
        on_line = self._text[start : min(end, self._lines.extent(line)[1])]
        return replace(
            finding,
            placement=place.placement,
            line=line,
            column=column,
            length=len(on_line.rstrip()),
            related=tuple(self._lines.position(start) for start, _ in place.related),
        )
