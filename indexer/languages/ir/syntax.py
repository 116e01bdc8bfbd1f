"""All that a file of IR offers to a reader."""

from collections.abc import Iterator

from indexer.caching import cached
from indexer.languages.ir import control_flow, folds, glossary
from indexer.languages.ir.debug_info import DebugInfo
from indexer.languages.ir.modules import Module, split_modules
from indexer.languages.ir.structure import Structure
from indexer.languages.lit import spans as lit_spans
from indexer.languages.lit.test import LitTest
from indexer.languages.syntax import BasicBlock, Embedded, Fold, Foldable, Syntax
from indexer.model.records import Scope


class IrSyntax(Syntax):
    FOLDS: tuple[Fold, ...] = (Fold.DEBUG, Fold.METADATA, Fold.CHECKS)
    HAS_CONTROL_FLOW = True

    explain = staticmethod(glossary.explain)

    @cached
    def modules(self) -> list[Module]:
        return split_modules(self.file.text)

    @cached
    def structure(self) -> Structure:
        return Structure(self.file, self.modules)

    @cached
    def debug_info(self) -> DebugInfo:
        return DebugInfo(self.structure)

    @property
    def may_be_test(self) -> bool:
        return True

    @cached
    def test(self) -> LitTest:
        return LitTest(self.file.text if self.may_be_test else "")

    def embedded(self) -> Embedded | None:
        return lit_spans.embedded(self.test, self.file)

    def foldable_lines(self, start: int, end: int) -> Iterator[Foldable]:
        yield from folds.foldable_lines(self.structure, start, end)
        yield from lit_spans.foldable_lines(self.test, start, end)

    def foldable_parts(self, start: int, end: int) -> Iterator[Foldable]:
        return folds.foldable_parts(self.structure, start, end)

    def basic_blocks(self, function: Scope) -> list[BasicBlock]:
        return control_flow.basic_blocks(self.structure, function)
