"""All that a `.mir` file offers to a reader."""

from indexer.caching import cached
from indexer.languages.ir.modules import Module
from indexer.languages.ir.syntax import IrSyntax
from indexer.languages.mir import control_flow
from indexer.languages.mir.documents import modules_in
from indexer.languages.syntax import BasicBlock
from indexer.model.records import Scope


class WithMachineCode(IrSyntax):
    def basic_blocks(self, function: Scope) -> list[BasicBlock]:
        """The name of a machine function has no sigil."""
        if self.file.targets[function.target].sigil:
            return super().basic_blocks(function)
        return control_flow.basic_blocks(self.file.text, function)


class MirSyntax(WithMachineCode):
    @cached
    def modules(self) -> list[Module]:
        return modules_in(self.file.text)
