"""The step that reads what a back end selects. No linker waits for it, so it comes late."""

from dataclasses import dataclass

from indexer.caching import cached
from indexer.languages.linking.table import Table
from indexer.registry import language_named
from indexer.stages.symbols import Analyzed
from indexer.stages.tables import TableSource
from indexer.store.encoding import decode
from indexer.store.links import Unlinked
from indexer.store.parts import Packed
from indexer.store.shapes import pack_patterns


@dataclass(frozen=True)
class FindPatterns:
    exports: TableSource

    @cached
    def _table(self) -> Table:
        return self.exports.table()

    def __call__(self, file: Analyzed) -> list[Packed]:
        """Takes the record QUESTIONS, which a file that could not be analyzed lacks."""
        linking = language_named(file.language).linking
        if not (linking and linking.patterns_of and file.record):
            return [pack_patterns(b"", ())]
        questions = decode(file.record, Unlinked).questions
        return [pack_patterns(*linking.patterns_of(self._table, file.path, questions))]
