"""What is shown on and under a line: its findings, or the files that trigger its check."""

from collections import defaultdict

from app.queries.findings.listing import IndexedFinding, lines_of_checks, raised_on
from app.queries.workspace.document import Document
from app.queries.workspace.project import Project
from app.values.code import Annotation
from app.values.places import Location
from indexer.model.findings import Finding


class Annotations:
    def __init__(self, project: Project, document: Document) -> None:
        self._project = project
        self._document = document
        self._findings: defaultdict[int, list[Finding]] = defaultdict(list)
        findings = project.findings.get(document.file, ())
        for finding in sorted(findings, key=lambda each: (each.expected, each.severity)):
            self._findings[finding.line].append(finding)
        self._lines = self._findings.keys() | lines_of_checks(project, document.file.path)

    def within(self, lines: range) -> dict[int, Annotation]:
        return {line: self._annotation(line) for line in self._lines.intersection(lines)}

    def on(self, line: int) -> Annotation | None:
        return self._annotation(line) if line in self._lines else None

    def _annotation(self, line: int) -> Annotation:
        project, document = self._project, self._document
        own = (
            IndexedFinding(project, document.file, each) for each in self._findings.get(line, ())
        )
        sure: dict[str, Location] = {}
        maybe: dict[str, Location] = {}
        for each in raised_on(project, document.file.path, line):
            first_in_file = sure if each.has_sure_check else maybe
            if each.path not in first_in_file:
                first_in_file[each.path] = each.position.location
        return Annotation(
            Location(document.path, line, 1),
            document.lines.extent(line)[0],
            [each.as_value() for each in own],
            list(sure.values()),
            [location for file, location in maybe.items() if file not in sure],
        )
