"""From the bytes of one file to all that it says by itself."""

from dataclasses import dataclass, replace
from posixpath import basename

from msgspec import structs

from indexer.findings import Finding
from indexer.languages.registry import Language, recognize
from indexer.model import Analysis, Analyzed, Kind, Spans
from indexer.sources import decode
from indexer.verifier.bitcode import is_bitcode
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


def analyze(path: str, text: str, language: Language) -> Analysis:
    if not language.analyze:
        return Analysis(Spans.from_flat([]))
    analysis = language.analyze(text)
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
    path: str,
    content: bytes,
    verifier: Verifier,
    *,
    verify: bool = True,
    language: Language | None = None,
) -> ReadFile:
    """The language is recognized unless it is given. Bitcode needs LLVM even without `verify`."""
    text = text_of(content)
    language = language or recognize(path, text)
    findings: list[Finding] = []
    if text is None and language.is_verified:
        text, findings = verifier.disassemble(content)
        content = text.encode()
    analysis = analyze(path, text or "", language)
    if text and verify and language.is_verified:
        findings += verifier.verify(path, content, Analyzed.of(text, analysis))
    return ReadFile(language, text or "", analysis, findings if verify or not text else [])
