"""A line of IR with a finding, and the check in LLVM's sources that raises it."""

from collections.abc import Iterator

from app.queries.findings import IndexedFinding, raised_by
from app.queries.related.rule import Join
from app.queries.subject import Subject
from indexer.model import Resolution


def triggers(subject: Subject) -> Iterator[Join]:
    if not (at := subject.at):
        return
    for finding in at.project.findings.get(at.file, ()):
        if finding.line == at.line:
            checks = IndexedFinding(at.project, at.file, finding).checks
            resolution = Resolution.CANDIDATES if checks[1:] else Resolution.EXACT
            yield from (Join("triggers", check, None, resolution) for check in checks)


def triggered_by(subject: Subject) -> Iterator[Join]:
    if not (at := subject.at):
        return
    for check in at.project.checks:
        if (check.path, check.line) == (at.file.path, at.line):
            for each in raised_by(at.project, check):
                is_shared = len(at.project.checks_by_message[each.finding.message]) > 1
                resolution = Resolution.CANDIDATES if is_shared else Resolution.EXACT
                yield Join("triggered_by", each.position, None, resolution)
