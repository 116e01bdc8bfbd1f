"""The verdict on a file's own bytes, as `llvm-as` would get them, for `llxr check`."""

import codecs
from collections.abc import Iterator

from msgspec.structs import replace

from indexer.caching import cached
from indexer.languages.ir.fragments import is_flex, is_fragment
from indexer.languages.ir.modules import Nature
from indexer.languages.lit.replay import Source
from indexer.languages.lit.rewriting import rewritten
from indexer.languages.lit.test import LitTest
from indexer.model.findings import Finding, Placement, Severity, Stage
from indexer.model.records import Analyzed, Kind
from indexer.tree import packed
from indexer.tree.sources import without_colours
from indexer.verifier import bitcode
from indexer.verifier.expectations import NOT_REJECTED, Expectations, Judged, source_of
from indexer.verifier.ir_file import IrFile
from indexer.verifier.reporting import MAX_FINDINGS, Reporter
from indexer.verifier.verdict import Verdict, judge
from indexer.verifier.verify import SKIPPED_SUMMARIES, Verifier

_WIDE_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
}


def findings_as_saved(
    verifier: Verifier, path: str, content: bytes, shown: Analyzed, findings: list[Finding]
) -> list[Finding]:
    """Adds to the `findings` of the text that is `shown` whatever else LLVM refuses `content` for.

    A note that something was not verified gives way to the verdict, if one can be had.
    """
    reporter = verifier.reporter
    is_named_as_text = path.lower().endswith(".ll")
    if is_named_as_text and any(each.message == bitcode.NOT_BITCODE for each in findings):
        findings = []  # A NUL byte makes text look binary, though LLVM reads it as a space.
    if not shown.text and any(each.fails for each in findings):
        return findings
    if bitcode.is_bitcode(content) and not is_named_as_text:
        if message := bitcode.why_no_single_module(content):
            return [replace(reporter.note(message), severity=Severity.ERROR), *findings]
        return findings
    file = _SavedFile(path, content, shown)
    needs_assembler = file.has_summaries and not reporter.llvm.reads_summaries
    if file.is_read_as_saved and not (needs_assembler or any(e.is_unjudged for e in findings)):
        return findings
    superseded = SKIPPED_SUMMARIES, NOT_REJECTED
    kept = [e for e in findings if not e.is_unjudged and e.message not in superseded]
    if needs_assembler:
        if not (assembler := verifier.assembler):
            message = "Its summary entries got no verdict: install llvm-as, or give --llvm one"
            return [replace(reporter.note(message), is_unjudged=True), *kept]
        reporter = assembler
    return [*file.findings(reporter, kept), *kept]


class _SavedFile:
    def __init__(self, path: str, content: bytes, shown: Analyzed) -> None:
        self._path, self._content = path, content
        self._shown = IrFile(shown, content)
        self._natures = {each.nature for each in self._shown.structure.modules}
        # With a NUL it counts as binary, and what is shown may be LLVM's print, which has none.
        may_hide_some = b"\0" in content and b"^" in content and not packed.is_packed(content)
        self.has_summaries = may_hide_some or any(e.kind is Kind.SUMMARY for e in shown.targets)

    @property
    def is_read_as_saved(self) -> bool:
        """The findings of the text that is shown are already those of the bytes."""
        is_plain = self._natures in ({Nature.FILE}, {Nature.PART}) and not self._shown.log
        return is_plain and self._shown.text.encode() == self._content

    @cached
    def _expectations(self) -> Expectations:
        """The test as lit reads it, which finds no RUN line in UTF-16 or in compressed data."""
        text = self._content.decode(errors="replace").replace("\r\n", "\n")
        return Expectations(self._path, LitTest(text))

    def findings(self, reporter: Reporter, known: list[Finding]) -> Iterator[Finding]:
        """Yields each refusal that `known` lacks, and a note if a test expects one in vain."""
        said = {(each.message, each.expected) for each in known}
        has_crashed = any(each.stage is Stage.CRASH for each in known)
        for source in self._sources():
            ir, lines = self._bytes_of(source)
            verdict = judge(reporter.llvm, ir)
            if verdict.crash and not has_crashed:
                yield reporter.crash(verdict.crash)
            judged = Judged(source, verdict, _errors(reporter, verdict), reporter.version)
            for each in self._expectations.compare(judged):
                if each.message == NOT_REJECTED:
                    yield each
                elif each.is_error and (each.message, each.expected) not in said:
                    yield self._explained(each, lines)

    def _sources(self) -> list[Source]:
        """What tools read: the whole file, unless its test cuts it into parts or edits it."""
        expectations, modules = self._expectations, self._shown.structure.modules
        is_split = Nature.PART in self._natures and expectations.splits_file()
        sources = [source_of(e) for e in modules if is_split and expectations.is_meant_as_ir(e)]
        if not sources or expectations.is_read_whole():
            sources.append(Source())
        return list(dict.fromkeys(form for each in sources for form in expectations.forms_of(each)))

    def _bytes_of(self, source: Source) -> tuple[bytes, list[int]]:
        """Also gives the file's number of each line, unless the source is the file itself."""
        if source == Source():
            return self._content, []
        text, lines = rewritten(self._content.decode(errors="surrogateescape"), source)
        return text.encode(errors="surrogateescape"), lines

    def _explained(self, error: Finding, lines: list[int]) -> Finding:
        if self._cause:
            error = replace(error, message=f"This file {self._cause}. LLVM says: {error.message}")
        line = lines[min(error.line, len(lines)) - 1] if lines else error.line
        if self._is_opaque or b"\r" in self._content.replace(b"\r\n", b""):
            return replace(error, placement=Placement.MODULE, line=1, column=1)
        last = self._shown.lines.count if self._shown.text else len(self._content.splitlines())
        return replace(error, line=max(min(line, last), 1))

    @cached
    def _cause(self) -> str:
        return " and ".join(self._causes())

    @cached
    def _is_opaque(self) -> bool:
        """The bytes are not lines of text to LLVM."""
        content = self._content
        is_wide = content.startswith(tuple(_WIDE_MARKS))
        return is_wide or packed.is_packed(content) or bool(bitcode.modules_in(content))

    def _causes(self) -> Iterator[str]:
        content, shown = self._content, self._shown
        if compression := packed.format_of(content):
            yield f"is compressed with {compression}"
        elif bitcode.is_bitcode(content):
            yield "is bitcode under the name of text"
        elif bitcode.modules_in(content):
            yield "is an object or an archive that embeds bitcode"
        elif wide := [name for mark, name in _WIDE_MARKS.items() if content.startswith(mark)]:
            yield f"is in {wide[0]}"
        else:
            yield from _oddities(content)
        if is_flex(shown.text):
            yield "is a Flex source"
        elif shown.log:
            yield "is a log of passes"
        elif self._natures & {Nature.APPENDED, Nature.MEMBER}:
            yield f"holds {len(shown.structure.modules)} modules"
        elif self._expectations.splits_file():
            if not any(map(self._expectations.is_meant_as_ir, shown.structure.modules)):
                yield "is a test with no part of IR"
        elif shown.text and is_fragment(shown.text):
            yield "is a fragment of a module"


def _oddities(content: bytes) -> Iterator[str]:
    """What decoding mends in a file that is mostly UTF-8."""
    text = content.decode(errors="ignore")
    if content.startswith(codecs.BOM_UTF8):
        yield "starts with a byte-order mark"
    if without_colours(text) != text:
        yield "has a terminal's colour codes"
    if text.encode() != content:
        yield "has bytes that are not UTF-8"
    if "\r" in text:
        yield "has CR in its line ends"


def _errors(reporter: Reporter, verdict: Verdict) -> list[Finding]:
    """Only a parse error has a place, which counts the lines that LLVM was given."""
    errors = []
    for each in verdict.diagnostics:
        if each.is_error:
            placement = Placement.EXACT if each.line else Placement.MODULE
            place = {"line": max(each.line, 1), "column": max(each.byte_column, 1)}
            errors.append(replace(reporter.diagnostic(each), placement=placement, **place))
    complaints = verdict.while_parsing if verdict.ended_process else verdict.errors
    return errors + [reporter.complaint(e, Severity.ERROR) for e in complaints[:MAX_FINDINGS]]
