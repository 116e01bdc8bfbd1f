"""The last stage: what LLVM says of each file of IR. Another judge redoes only this."""

from dataclasses import dataclass

from msgspec import Struct

from indexer.model.findings import Finding
from indexer.stages.judge import Judge
from indexer.stages.read import open_file
from indexer.stages.stored_file import StoredFile, stored_file
from indexer.store.analyses import StoredAnalysis, pack_findings
from indexer.store.parts import File, Packed, Part, Step
from indexer.store.reader import Index


class ToVerify(Struct, frozen=True, gc=False):
    file: StoredFile
    original: bytes | None
    analysis: StoredAnalysis | None
    """It is None if the analysis has failed, so that no finding could be placed."""

    @property
    def id(self) -> int:
        return self.file.id

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def size(self) -> int:
        return self.file.size


def to_verify(index: Index, file: File) -> ToVerify:
    has_problem = any(each.step is Step.ANALYSIS for each in file.problems)
    has_failed = has_problem and not index.snapshot.has(Part.SPANS, file.id)
    analysis = None if has_failed else index.analyses.stored(file)
    return ToVerify(stored_file(index, file), index.texts.original(file), analysis)


@dataclass(frozen=True)
class Verify:
    judge: Judge
    verifies: bool = True
    """Without it, the only findings are those of bitcode that cannot be read at all."""

    def __call__(self, work: ToVerify) -> list[Packed]:
        text, verifier = work.file.text.unpacked(), self.judge.verifier
        findings: list[Finding] = []
        opened = None if work.original is None else open_file(work.path, work.original)
        if opened and opened.needs_llvm and (self.verifies or not text):
            _, findings = verifier.disassemble(opened.content)
        if text and self.verifies and work.analysis:
            content = opened.content if opened and not opened.needs_llvm else text.encode()
            findings += verifier.verify(work.path, content, work.analysis.unpacked(text))
        return [pack_findings(findings)]
