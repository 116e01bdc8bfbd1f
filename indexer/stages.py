"""The work that is done for each file, in the workers."""

from dataclasses import dataclass, replace
from posixpath import basename

from msgspec import structs

from indexer.caching import cached
from indexer.findings import Finding
from indexer.languages import cpp, ir, tablegen
from indexer.languages.detection import C_FAMILY, detect_language
from indexer.linking import tablegen as tablegen_linking
from indexer.linking.cpp import Linker, exports_of
from indexer.linking.own import link_own
from indexer.linking.table import Table
from indexer.model import Analysis, Kind, Linked, Spans
from indexer.sources import MAX_LINE_CHARACTERS, Source, decode, overlong_line
from indexer.store.pack import PackedFile, PackedLinks, pack_file, pack_links, unpack_link_input
from indexer.verifier.llvm import Choice
from indexer.verifier.read import is_ir_file, read_ir
from indexer.verifier.verify import Verifier

_LINKED_ACROSS_FILES = C_FAMILY | {"tablegen"}


@dataclass(frozen=True)
class Loaded:
    source: Source
    content: bytes
    path = property(lambda self: self.source.path)

    @property
    def size(self) -> int:
        return len(self.content)


def analyze(path: str, text: str, language: str) -> Analysis:
    if language == "llvm":
        return ir.analyze(text)
    if language == "tablegen":
        analysis, export = tablegen.analyze(text), tablegen_linking.exports_of
    elif language in C_FAMILY:
        analysis, export = cpp.analyze(text, language), exports_of
    else:
        return Analysis(Spans.from_flat([]))
    targets = [
        structs.replace(target, name=basename(path))
        if target.kind is Kind.FILE and not target.name
        else target
        for target in analysis.targets
    ]
    return replace(analysis, targets=targets, exports=export(path, analysis))


@dataclass(frozen=True)
class AnalyzeFile:
    llvm: Choice
    verify: bool = True

    @cached
    def _verifier(self) -> Verifier:
        return Verifier(self.llvm)

    def __call__(self, loaded: Loaded) -> PackedFile:
        path, content = loaded.source.path, loaded.content
        if loaded.size > MAX_LINE_CHARACTERS and (line := overlong_line(decode(content) or "")):
            reason = f"line {line:,} has more than {MAX_LINE_CHARACTERS:,} characters"
            return keep_text_only(loaded, f"not analyzed: {reason}")
        findings: list[Finding] = []
        if is_ir_file(path, content):
            read = read_ir(path, content, self._verifier, self.verify)
            language, text, analysis, findings = "llvm", read.text, read.analysis, read.findings
        else:
            decoded = decode(content)
            language, text = detect_language(path, decoded), decoded or ""
            analysis = analyze(path, text, language)
        linked = None if language in _LINKED_ACROSS_FILES else link_own(path, language, analysis)
        return pack_file(language, content, text, analysis, linked, findings)


def keep_text_only(loaded: Loaded, problem: str) -> PackedFile:
    """For a file that cannot be analyzed: it can still be read and searched."""
    text = decode(loaded.content)
    analysis = Analysis(Spans.from_flat([]), problem=problem)
    language = detect_language(loaded.source.path, text)
    return pack_file(language, loaded.content, text or "", analysis, Linked(), [])


@dataclass(frozen=True)
class Waiting:
    """A file that waits for its links."""

    file: int
    path: str
    language: str
    targets: bytes
    questions: bytes

    @property
    def size(self) -> int:
        # Roughly the size of the source that these came from.
        return 4 * (len(self.targets) + len(self.questions))


@dataclass(frozen=True)
class LinkFile:
    table: Table

    @cached
    def _linker(self) -> Linker:
        return Linker(self.table)

    def __call__(self, waiting: Waiting) -> PackedLinks:
        targets, unlinked = unpack_link_input(waiting.targets, waiting.questions)
        is_tablegen = waiting.language == "tablegen"
        linker = tablegen_linking.Linker(self.table) if is_tablegen else self._linker
        linked = linker.link(waiting.path, targets, unlinked.questions)
        return pack_links(targets, unlinked, linked)


def leave_unlinked(waiting: Waiting) -> PackedLinks:
    return pack_links(*unpack_link_input(waiting.targets, waiting.questions), Linked())
