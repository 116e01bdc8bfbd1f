"""A line of IR with a finding, and the check in LLVM's sources that raises it."""

from collections.abc import Iterator

from app.queries.findings.listing import IndexedFinding, raised_on
from app.queries.joins.rule import Join
from app.queries.symbols.subject import Subject
from indexer.model.records import Resolution


def triggers(subject: Subject) -> Iterator[Join]:
    if not (at := subject.at):
        return
    for finding in at.project.findings.get(at.file, ()):
        if finding.line == at.line:
            found = IndexedFinding(at.project, at.file, finding)
            for place, check in enumerate(found.checks):
                yield Join("triggers", check, None, _resolution(not place and found.has_sure_check))


def triggered_by(subject: Subject) -> Iterator[Join]:
    if not (at := subject.at):
        return
    for each in raised_on(at.project, at.file.path, at.line):
        yield Join("triggered_by", each.position, None, _resolution(each.has_sure_check))


def _resolution(is_sure: bool) -> Resolution:
    return Resolution.EXACT if is_sure else Resolution.CANDIDATES
