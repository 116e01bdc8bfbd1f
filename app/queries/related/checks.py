"""A line of IR with a finding, and the check in LLVM's sources that raises it."""

from collections.abc import Iterator

from app.queries import findings
from app.queries.related.subject import Related, Subject
from app.queries.symbols import Location
from indexer.model import Resolution


def triggers(subject: Subject) -> Iterator[Related]:
    at, project = subject.at, subject.project
    for finding in project.findings.get(at.file, ()) if at else ():
        if at and finding.line == at.line:
            checks = findings.Found(project, at.file, finding).checks
            sure = Resolution.CANDIDATES if checks[1:] else Resolution.EXACT
            yield from (Related("triggers", check, None, sure) for check in checks)


def triggered_by(subject: Subject) -> Iterator[Related]:
    at, project = subject.at, subject.project
    for check in project.checks if at else ():
        if at and (check.path, check.line) == (at.file.path, at.line):
            for each in findings.triggers(project, check):
                location = Location(project, each.file, each.finding.line, each.finding.column)
                is_shared = len(project.checks_by_message[each.finding.message]) > 1
                sure = Resolution.CANDIDATES if is_shared else Resolution.EXACT
                yield Related("triggered_by", location, None, sure)
