"""All that a file of IR offers to a reader, with what it adds if it is a pass log."""

from bisect import bisect_right
from collections.abc import Sequence

from indexer.caching import cached
from indexer.languages.ir.dumps import Dump, Form, read_dumps
from indexer.languages.ir.modules import Module, split_modules
from indexer.languages.ir.renaming import Edit, renaming
from indexer.languages.mir.syntax import WithMachineCode
from indexer.languages.output.pass_logs.views import Views
from indexer.languages.syntax import Section, Syntax
from indexer.model.records import Analyzed

MAX_TEST_CHARACTERS = 2**20
"""A longer log is not searched for RUN lines."""


class LogSyntax(WithMachineCode):
    HAS_SECTIONS = True

    @cached
    def dumps(self) -> list[Dump]:
        return read_dumps(self.file.text)

    @cached
    def modules(self) -> list[Module]:
        return split_modules(self.file.text, self.dumps)

    @cached
    def views(self) -> Views:
        return Views(self.file.text, self.dumps)

    @property
    def may_be_test(self) -> bool:
        return len(self.file.text) <= MAX_TEST_CHARACTERS or not self.dumps

    def for_records(self, file: Analyzed) -> Syntax:
        other = LogSyntax(file)
        other.dumps, other.modules = self.dumps, self.modules
        return other

    @property
    def can_rename(self) -> bool:
        return not self.dumps

    def renaming(self, target: int, name: str) -> list[Edit]:
        return renaming(self.file, target, name)

    def place_of_dump(self, offset: int) -> int | None:
        """Finds the last banner that starts at the offset, or above it."""
        place = bisect_right(self.dumps, offset, key=lambda dump: dump.banner.start)
        return place - 1 if place else None

    @cached
    def sections(self) -> Sequence[Section]:
        return [
            Section(
                dump.banner.start,
                dump.banner.pass_name or "At start",
                ", ".join(subjects) or "[module]",
                dump.form is not Form.NOTHING and dump.original == dump.start,
            )
            for dump, subjects in zip(self.dumps, self.views.subjects, strict=True)
            if dump.banner.remark not in ("ignored", "filtered", "omitted")
        ]
