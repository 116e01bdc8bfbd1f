"""What is shown on and under a line: its findings, or the files that trigger its check."""

from collections import defaultdict

from markupsafe import Markup

from app.queries.document import Document
from app.queries.findings import Found, triggers
from app.queries.project import Project
from app.rendering.code import Underline
from app.rendering.prose import tone
from app.rendering.templates import environment
from app.rendering.urls import Urls
from indexer.findings import Finding


class Annotations:
    def __init__(self, urls: Urls, project: Project, document: Document) -> None:
        self._urls = urls
        self._project = project
        self._document = document
        self._findings: defaultdict[int, list[Finding]] = defaultdict(list)
        findings = project.findings.get(document.file, ())
        for finding in sorted(findings, key=lambda each: (each.expected, each.severity)):
            self._findings[finding.line].append(finding)
        self._checks = {
            check.line: check
            for check in project.checks
            if check.messages and check.path == document.file.path
        }
        self.lines = self._findings.keys() | self._checks.keys()

    def mark(self, line: int) -> str:
        """The classes of its gutter, after a space."""
        findings = self._findings.get(line)
        return f" marked {tone(findings[0])}" if findings else ""

    def underlines(self, line: int) -> list[Underline]:
        origin = self._document.lines.extent(line)[0] - 1
        return [
            (origin + each.column, origin + each.column + each.length, tone(each))
            for each in self._findings.get(line, ())
        ]

    def boxes(self, line: int) -> Markup:
        if line not in self.lines:
            return Markup()
        project, check = self._project, self._checks.get(line)
        found = [Found(project, self._document.file, each) for each in self._findings.get(line, ())]
        html = environment.get_template("parts/annotations.html").render(
            urls=self._urls,
            found=found,
            place=f"{self._document.path}:{line}",
            triggers=triggers(project, check) if check else [],
        )
        return Markup(html.strip())
