"""All that a file of IR offers to a reader, with what it adds if it is a pass log."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from indexer.caching import cached
from indexer.languages.ir.modules import Module, split_modules
from indexer.languages.ir.recognition import is_ir
from indexer.languages.ir.renaming import Edit, renaming
from indexer.languages.mir.syntax import WithMachineCode
from indexer.languages.output.pass_logs.banners import WHOLE_MODULE, Outcome
from indexer.languages.output.pass_logs.dumps import Form
from indexer.languages.output.pass_logs.log import PassLog, is_log, read_log
from indexer.languages.syntax import NamedRange, Section, Syntax
from indexer.model.records import Analyzed

MAX_TEST_CHARACTERS = 2**20
"""A longer log is not searched for RUN lines."""

_WITHOUT_SECTION = Outcome.IGNORED, Outcome.FILTERED, Outcome.UNCHANGED


def is_ir_or_log(text: str, *, has_other_language: bool) -> bool:
    """A file that is named for another language may quote a log, so it must start as IR."""
    if is_ir(text, has_other_language=has_other_language):
        return True
    return not has_other_language and is_log(text)


class LogSyntax(WithMachineCode):
    HAS_SECTIONS = True

    def __init__(self, file: Analyzed) -> None:
        self._given = file

    @cached
    def log(self) -> PassLog | None:
        return read_log(self._given.text)

    @cached
    def file(self) -> Analyzed:
        """What reads the text again must not meet the carrier."""
        if self.log and self.log.carried.has_carrier:
            return replace(self._given, text=self.log.carried.blanked())
        return self._given

    @cached
    def modules(self) -> list[Module]:
        return list(self.log.modules_in_file) if self.log else split_modules(self.file.text)

    @property
    def may_be_test(self) -> bool:
        return len(self._given.text) <= MAX_TEST_CHARACTERS or not self.log

    def for_records(self, file: Analyzed) -> Syntax:
        other = LogSyntax(file)
        other.log, other.modules, other.file = (
            self.log,
            self.modules,
            replace(file, text=self.file.text),
        )
        return other

    @property
    def can_rename(self) -> bool:
        return not self.log

    def renaming(self, target: int, name: str) -> list[Edit]:
        return renaming(self.file, target, name)

    def passes_within(self, start: int, end: int) -> Iterator[NamedRange]:
        """Yields the pass of each banner that reaches into the range, with the banner's extent."""
        if not (log := self.log):
            return
        start, end = map(log.carried.offset_in_text, (start, end))
        for place in range(log.place_of_dump(start) or 0, len(log.dumps)):
            banner = log.dumps[place].banner
            if banner.start > end:
                return
            if banner.pass_name and start < banner.end:
                name_start = log.carried.extent_of(banner.pass_start, banner.end)[0]
                extent = log.carried.extent_of(banner.start, banner.end)
                yield NamedRange(banner.pass_name, *extent, name_start)

    @cached
    def sections(self) -> Sequence[Section]:
        if not (log := self.log):
            return ()
        return [
            Section(
                log.carried.extent_of(dump.banner.start, dump.banner.end)[0],
                dump.banner.pass_name or ("At start" if dump.form is not Form.MACHINE else "Dump"),
                ", ".join(subjects) or WHOLE_MODULE,
                dump.form is not Form.NOTHING and dump.original == dump.start,
            )
            for dump, subjects in zip(log.dumps, log.views.subjects, strict=True)
            if dump.banner.outcome not in _WITHOUT_SECTION
        ]
