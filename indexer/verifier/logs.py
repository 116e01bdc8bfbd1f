"""The first dump of a pass log that LLVM rejects. Only a whole module can be verified."""

from collections.abc import Iterator

from msgspec.structs import replace

from indexer.languages.ir.dumps import Dump, Form, Moment
from indexer.languages.ir.modules import module_of
from indexer.model.findings import Finding, Placement
from indexer.verifier.ir_file import IrFile
from indexer.verifier.place import Place
from indexer.verifier.reporting import Report, Reporter


def findings(reporter: Reporter, file: IrFile) -> Iterator[Finding]:
    """Later dumps inherit the fault, so they are left alone."""
    accepted = 0
    for place, dump in enumerate(file.dumps):
        if not dump.has_all_functions or dump.original != dump.start:
            continue
        report = Report(reporter, file, module_of(dump))
        if report.verdict.is_parse_error and dump.form is not Form.MODULE:
            continue  # It is only the functions that -filter-print-funcs has let through.
        if report.verdict.is_parse_error and accepted and dump.end == len(file.text):
            message = "LLVM cannot parse the last dump, which may be cut short"
            yield replace(reporter.note(message), is_unjudged=True)
            return
        if not report.verdict.is_accepted:
            where = Place(Placement.EXACT, (dump.banner.start, dump.banner.end - 1))
            yield file.placed(
                reporter.note(_first_fault(report, file.dumps[: place + 1], accepted)), where
            )
            yield from report.findings()
            return
        accepted += 1
    if not accepted:
        message = "This is a log of passes, so it was not verified"
    else:
        message = "Only the dumps of whole modules were verified, and LLVM accepts them all"
    yield replace(reporter.note(message), is_unjudged=True)


def _first_fault(report: Report, dumps: list[Dump], accepted: int) -> str:
    *earlier, last = (each for each in dumps if each.form is not Form.NOTHING)
    banner, verdict = last.banner, report.verdict
    what = (
        "crashes on" if verdict.crash else "cannot parse" if verdict.is_parse_error else "rejects"
    )
    if not earlier and banner.moment is not Moment.AFTER:
        return f"LLVM {what} the module before any pass has run"
    if banner.moment is Moment.BEFORE:
        banner = earlier[-1].banner
    said = f"LLVM first {what} the module after {banner.pass_name}"
    if not accepted:
        return f"{said}, but no earlier dump is a whole module"
    if not earlier[-1].has_all_functions:
        return f"{said}, but earlier passes print too little to tell: use -print-module-scope"
    return said
