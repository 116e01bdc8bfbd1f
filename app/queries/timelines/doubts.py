"""What a log leaves open, in words."""

from indexer.languages.output.pass_logs.coverage import Coverage
from indexer.languages.output.pass_logs.log import PassLog
from indexer.languages.output.pass_logs.steps import Doubt

REASONS = {
    Doubt.START: "the log does not show what came before",
    Doubt.END: "the log does not show what came after",
    Doubt.GAP: "passes that the log leaves out ran between these two dumps",
    Doubt.COVERAGE: "the log may leave out passes",
    Doubt.SHARED: "one dump shows the work of several passes",
    Doubt.LOOKALIKE: "on its way, the instruction cannot be told from another",
    Doubt.INTERLEAVED: "the dumps of several compilations are mixed",
    Doubt.NAMESAKES: "demangling gives the forms of a constructor or a destructor one name, so"
    " their dumps are mixed",
}
_OF_COVERAGE = {
    Coverage.SOME_PASSES: "This log seems to print only some passes, so a change is known only to"
    " lie between two dumps. With -print-changed and no filter, it would name every pass.",
    Coverage.UNKNOWN: "Nothing in this log says whether it prints every pass. If it does not, the"
    " work of the others is counted with the next that it prints.",
}
NAMESAKES = (
    "Several functions have this name, as demangling leaves the forms of a constructor or a"
    " destructor, so their dumps are mixed here. In a module, a later one is listed with #2 or #3."
    " The log as LLVM printed it tells them apart."
)


def caveats_of(log: PassLog, problem: str | None) -> list[str]:
    """`problem` is that of the file, which may have been cut when it was unpacked."""
    caveats = []
    if problem := log.problem or problem:
        caveats.append(f"This log is only partly understood: {problem}.")
    if log.coverage in _OF_COVERAGE and log.dumps[1:]:
        caveats.append(_OF_COVERAGE[log.coverage])
    return caveats


def guess_because(doubts: set[Doubt]) -> list[str]:
    reasons = [reason for doubt, reason in REASONS.items() if doubt in doubts]
    return [f"This is a guess: {'; '.join(reasons)}."] if reasons else []
