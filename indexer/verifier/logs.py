"""The first dump of a pass log that LLVM rejects. Only a whole module can be verified."""

from collections.abc import Iterator

from msgspec.structs import replace

from indexer.caching import cached
from indexer.languages.ir.demangled import demangled_names
from indexer.languages.output.pass_logs.analysis import analyze
from indexer.languages.output.pass_logs.banners import Moment, Outcome
from indexer.languages.output.pass_logs.coverage import Coverage
from indexer.languages.output.pass_logs.dumps import Dump, Form
from indexer.languages.output.pass_logs.log import PassLog, module_of
from indexer.languages.output.pass_logs.passes import is_manager
from indexer.model.findings import Finding, Placement
from indexer.model.records import Analyzed
from indexer.verifier.ir_file import IrFile
from indexer.verifier.place import Place
from indexer.verifier.reporting import Report, Reporter

INTERLEAVED = (
    "The output of several threads or processes is interleaved from here on, so nothing was"
    " verified. Compile with one thread, or write a log for each"
)
DEMANGLED = "The names in this log are demangled, so it was not verified"
_SAYS_NOTHING = Outcome.UNCHANGED, Outcome.IGNORED


class LogVerification:
    def __init__(self, reporter: Reporter, file: IrFile, log: PassLog) -> None:
        self._reporter, self._file, self._log = reporter, file, log

    @cached
    def _printed(self) -> IrFile:
        """The file without its carrier."""
        if not self._log.carried.has_carrier:
            return self._file
        text = self._log.text
        return IrFile(Analyzed.of(text, analyze(text)), text.encode())

    def findings(self) -> Iterator[Finding]:
        """Later dumps inherit the fault, so they are left alone."""
        log, note, accepted = self._log, self._reporter.note, list[int]()
        if log.interleaving:
            yield self._at_banner(replace(note(INTERLEAVED), is_unjudged=True), log.interleaving)
            return
        for place, dump in enumerate(log.dumps):
            if not dump.has_all_functions or dump.original != dump.start:
                continue
            report = Report(self._reporter, self._printed, module_of(dump))
            if report.verdict.is_parse_error and demangled_names(log.text, dump.start, dump.end):
                yield replace(note(DEMANGLED), is_unjudged=True)
                return
            if report.verdict.is_parse_error and dump.form is not Form.MODULE:
                continue  # It is only the functions that -filter-print-funcs has let through.
            if report.verdict.is_parse_error and accepted and dump.end == len(log.text):
                message = "LLVM cannot parse the last dump, which may be cut short"
                yield replace(note(message), is_unjudged=True)
                return
            if not report.verdict.is_accepted:
                yield self._at_banner(note(self._first_fault(report, place, accepted)), dump)
                yield from map(self._in_file, report.findings())
                return
            accepted.append(place)
        if not accepted:
            message = "This is a log of passes, so it was not verified"
        else:
            message = "Only the dumps of whole modules were verified, and LLVM accepts them all"
        yield replace(note(message), is_unjudged=True)

    def _at_banner(self, finding: Finding, dump: Dump) -> Finding:
        extent = self._log.carried.extent_of(dump.banner.start, dump.banner.end - 1)
        return self._file.placed(finding, Place(Placement.EXACT, extent))

    def _in_file(self, finding: Finding) -> Finding:
        if self._printed is self._file:
            return finding
        lines, extent_of = self._printed.lines, self._log.carried.extent_of
        start, *related = (
            lines.extent(line)[0] + column - 1
            for line, column in ((finding.line, finding.column), *finding.related)
        )
        others = tuple(extent_of(each, each) for each in related)
        place = Place(finding.placement, extent_of(start, start + finding.length), others)
        return self._file.placed(finding, place)

    def _first_fault(self, report: Report, place: int, accepted: list[int]) -> str:
        log, verdict = self._log, report.verdict
        first, banner = log.compilation_of(place).start, log.dumps[place].banner
        earlier = [
            each
            for each in log.dumps[first:place]
            if each.banner.outcome not in _SAYS_NOTHING and not is_manager(each.banner.pass_name)
        ]
        what = (
            "crashes on"
            if verdict.crash
            else "cannot parse"
            if verdict.is_parse_error
            else "rejects"
        )
        if not earlier and banner.moment is not Moment.AFTER:
            return f"LLVM {what} the first module that the log shows"
        follows_own = earlier and earlier[-1].banner.moment is Moment.BEFORE
        if banner.moment is not Moment.AFTER:
            banner, follows_own = earlier[-1].banner, False
        said = f"LLVM first {what} the module after {banner.pass_name}"
        if not accepted or accepted[-1] < first:
            return f"{said}, but no earlier dump is a whole module"
        has_gap = log.coverage is Coverage.SOME_PASSES and not follows_own
        if has_gap or earlier[-1].form is Form.NOTHING:
            return f"{said}, but passes that the log leaves out ran between these two dumps"
        if not earlier[-1].has_all_functions:
            return f"{said}, but earlier passes print too little to tell: use -print-module-scope"
        return said
