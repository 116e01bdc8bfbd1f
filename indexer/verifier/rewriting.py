"""A module that a test makes of its own text, and the way back from it to the test's lines."""

from msgspec.structs import replace

from indexer.languages.ir.analysis import analyze
from indexer.languages.ir.modules import Module, Nature
from indexer.languages.lit.replay import Source
from indexer.languages.lit.rewriting import rewritten
from indexer.model.findings import Finding
from indexer.model.records import Analyzed
from indexer.verifier.ir_file import IrFile


class Rewriting:
    def __init__(self, test: IrFile, source: Source) -> None:
        text, self._test_lines = rewritten(test.text, source)
        self.file = IrFile(Analyzed.of(text, analyze(text)), text.encode())
        self.module = Module(0, len(text), Nature.PART)

    def in_test(self, finding: Finding) -> Finding:
        """Moves a finding about the rewritten text to the lines that it came from."""
        related = tuple((self._line(line), column) for line, column in finding.related)
        calls = tuple(map(self._line, finding.calls))
        return replace(finding, line=self._line(finding.line), related=related, calls=calls)

    def _line(self, line: int) -> int:
        return self._test_lines[min(line, len(self._test_lines)) - 1]
