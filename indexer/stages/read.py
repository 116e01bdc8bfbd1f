"""From the bytes of one file to all that it says by itself."""

from dataclasses import dataclass, replace
from posixpath import basename

from msgspec import structs

from indexer.model.findings import Finding
from indexer.model.records import Analysis, Analyzed, Kind, Side, Spans, Surroundings
from indexer.registry import IR, MIR, Language, recognize
from indexer.tree import packed
from indexer.tree.sources import decode, without_colours
from indexer.verifier import lfs
from indexer.verifier.bitcode import is_bitcode, modules_in
from indexer.verifier.verify import Verifier


@dataclass(frozen=True)
class ReadFile:
    language: Language
    text: str
    analysis: Analysis
    findings: list[Finding]


def text_of(content: bytes) -> str | None:
    """Gives None if the content is binary."""
    return None if is_bitcode(content) else decode(content)


@dataclass(frozen=True)
class Opened:
    language: Language
    content: bytes
    text: str | None
    """It is None for a binary file."""
    problem: str | None = None

    @property
    def needs_llvm(self) -> bool:
        return self.text is None and self.language.is_verified


def open_file(path: str, content: bytes, language: Language | None = None) -> Opened:
    """Only IR is unpacked, or rid of a terminal's colours. Any other file stays as it is."""
    if packed.is_packed(content):
        inner, problem = packed.unpack(content)
        opened = _plain(packed.inner_path(path), inner, language)
        if problem is packed.TOO_LARGE and opened.language in (IR, MIR):
            return Opened(opened.language, b"", "", problem)
        if opened.language in (IR, MIR):
            return replace(opened, problem=problem)
    return _plain(path, content, language)


def _plain(path: str, content: bytes, language: Language | None) -> Opened:
    if (text := text_of(content)) is None:
        return Opened(
            language or (IR if modules_in(content) else recognize(path, None)), content, None
        )
    if lfs.is_pointer(text) and recognize(path, None) is IR:
        return Opened(language or IR, content, text)
    plain = without_colours(text)
    if plain is not text and (found := language or recognize(path, plain)) in (IR, MIR):
        return Opened(found, plain.encode(), plain)
    return Opened(language or recognize(path, text), content, text)


def language_of(path: str, content: bytes) -> Language:
    return open_file(path, content).language


def offers_of(path: str, text: str, language: Language) -> dict[str, bytes]:
    return language.preprocessing.offers_of(path, text) if language.preprocessing else {}


def analyze(
    path: str, text: str, language: Language, surroundings: Surroundings | None = None
) -> Analysis:
    if not language.analyze:
        return Analysis(Spans.from_flat([]))
    analysis = language.analyze(text, **{"surroundings": surroundings} if surroundings else {})
    if checked := language.checked and language.checked(text):
        analysis = replace(analysis, dataflows=analysis.dataflows | {Side.CHECKS: checked})
    if not language.linking:
        return analysis
    # An analyzer is not told the path, so the target that stands for the file has no name yet.
    targets = [
        structs.replace(target, name=basename(path))
        if target.kind is Kind.FILE and not target.name
        else target
        for target in analysis.targets
    ]
    return replace(analysis, targets=targets, exports=language.linking.exports_of(path, analysis))


def read_file(
    path: str, content: bytes, verifier: Verifier, *, language: Language | None = None
) -> ReadFile:
    """Does for a file alone what the stages do in an index. Its language may be given."""
    opened = open_file(path, content, language)
    language, content, text = opened.language, opened.content, opened.text or ""
    findings: list[Finding] = []
    if opened.needs_llvm:
        text, findings = verifier.disassemble(content)
        content = text.encode()
    analysis = analyze(path, text, language)
    analysis = replace(analysis, problem=opened.problem or analysis.problem)
    if text and language.is_verified:
        findings += verifier.verify(path, content, Analyzed.of(text, analysis))
    return ReadFile(language, text, analysis, findings)
