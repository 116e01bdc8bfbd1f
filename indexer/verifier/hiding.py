"""The code in which other faults may hide behind a finding, as a digest for a baseline.

LLVM's parser stops at its first error, so the whole file is in doubt. Its verifier returns from
the function, global or node that fails a check, and goes on with the next one.
"""

from functools import cache

from indexer.caching import cached
from indexer.languages.ir.respelling import group_definitions, groups_named, renumbered
from indexer.model.baseline import code_digest
from indexer.model.findings import Finding, Placement, Stage
from indexer.model.records import Analyzed
from indexer.verifier.ir_file import IrFile


class Hiding:
    def __init__(self, shown: Analyzed, content: bytes) -> None:
        self._shown, self._content = shown, content
        self._digest_of_entity = cache(self._digest_of_extent)

    def digest(self, finding: Finding) -> str:
        if finding.stage is Stage.VERIFY and finding.placement is not Placement.MODULE:
            offset = self._file.lines.extent(finding.line)[0] + finding.column - 1
            if extent := self._entity_at(offset):
                return self._digest_of_entity(*extent)
        return self._digest_of_file

    @cached
    def _file(self) -> IrFile:
        return IrFile(self._shown, self._content)

    @cached
    def _digest_of_file(self) -> str:
        return code_digest(self._content)

    def _entity_at(self, offset: int) -> tuple[int, int] | None:
        entities = self._file.structure.entities(offset, offset + 1)
        return next(((each.start, each.end) for each in entities), None)

    def _digest_of_extent(self, start: int, end: int) -> str:
        """The attribute groups that an entity names are a part of it."""
        code = self._shown.text[start:end]
        groups = (self._groups.get(name, "") for name in groups_named(code))
        return code_digest(renumbered("\n".join([code, *groups])).encode())

    @cached
    def _groups(self) -> dict[str, str]:
        text, groups = self._shown.text, dict[str, str]()
        for name, start in group_definitions(text):
            if extent := self._entity_at(start):
                groups[name] = groups.get(name, "") + text[slice(*extent)]
        return groups
