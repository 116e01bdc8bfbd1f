"""Verifying one file as it is on disk, be it text or bitcode."""

from dataclasses import dataclass

from indexer.findings import Finding
from indexer.languages import ir
from indexer.model import Analysis
from indexer.sources import decode
from indexer.verifier.bitcode import is_bitcode
from indexer.verifier.verify import Verifier


@dataclass(frozen=True)
class ReadIr:
    text: str
    analysis: Analysis
    findings: list[Finding]


def is_ir_file(path: str, content: bytes) -> bool:
    """A `.bc` file that is text is a script for the calculator."""
    if path.lower().endswith(".bc"):
        return is_bitcode(content) or decode(content) is None
    return path.lower().endswith(".ll")


def read_ir(path: str, content: bytes, verifier: Verifier, verify: bool = True) -> ReadIr:
    """Bitcode needs LLVM even if it is not to be verified."""
    findings: list[Finding] = []
    text = None if is_bitcode(content) else decode(content)
    if text is None:
        text, findings = verifier.disassemble(content)
        content = text.encode()
    analysis = ir.analyze(text)
    if verify and text:
        findings += verifier.verify(path, text, content, analysis)
    return ReadIr(text, analysis, findings if verify or not text else [])
