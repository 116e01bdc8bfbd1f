"""Findings, and the checks in LLVM's sources that raise them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from app.queries.catalog import Catalog
from app.queries.folders import files_under
from app.queries.paging import Window
from app.queries.positions import Position
from app.queries.project import Project
from app.values.findings import (
    CheckCoverage,
    FileFinding,
    FindingFilter,
    FindingGroup,
    GroupedFindings,
    UntriggeredCheck,
)
from app.values.places import Page
from indexer.findings import Finding, Stage, VerifierCheck
from indexer.store.reader import File

GROUPS_ON_PAGE = 100
FINDINGS_IN_GROUP = 5
FINDINGS_ON_PAGE = 200


@dataclass(frozen=True)
class IndexedFinding:
    project: Project
    file: File
    finding: Finding

    @property
    def position(self) -> Position:
        return Position(self.project, self.file, self.finding.line, self.finding.column)

    @property
    def checks(self) -> list[Position]:
        """The likeliest first: of its own stage, and in a function named after what it prints."""
        finding = self.finding
        printed = set(re.findall(r"\w+", finding.detail.removeprefix(finding.message).lower()))

        def unlikeliness(check: VerifierCheck) -> tuple[bool, bool]:
            subject = check.function.rpartition("::")[2].lower()
            subject = subject.removeprefix("visit").removesuffix("inst")
            return check.in_verifier != (finding.stage is Stage.VERIFY), subject not in printed

        checks = sorted(self.project.checks_by_message.get(finding.message, ()), key=unlikeliness)
        return [_position_of(self.project, check) for check in checks]

    def as_value(self) -> FileFinding:
        checks = [check.location for check in self.checks]
        return FileFinding(self.project.path_of(self.file), self.finding, checks)


def _position_of(project: Project, check: VerifierCheck) -> Position:
    return Position(project, project.index.file_by_path[check.path], check.line, check.column)


def list_findings(catalog: Catalog, only: FindingFilter) -> list[IndexedFinding]:
    """The unexpected first, and otherwise in order of path and line."""
    folders = [(project, "") for project in catalog.projects.values()]
    found = []
    for project, folder in [catalog.split(only.path)] if only.path.strip("/") else folders:
        messages = _messages_of(project, only.check) if only.check else None
        found += [
            IndexedFinding(project, file, finding)
            for file in files_under(project, folder)
            for finding in project.findings.get(file, ())
            if only.stage in (None, finding.stage)
            and only.severity in (None, finding.severity)
            and only.expected in (None, finding.expected)
            and only.message in (None, finding.message)
            and (messages is None or finding.message in messages)
        ]
    return sorted(found, key=lambda each: each.finding.expected)


def _messages_of(project: Project, place: str) -> set[str]:
    here = (c for c in project.checks if f"{project.name}/{c.path}:{c.line}" == place)
    return {message for check in here for message in check.messages}


def grouped_findings(catalog: Catalog, only: FindingFilter, cursor: str | None) -> GroupedFindings:
    found = list_findings(catalog, only)
    page: Page[object]
    if only.message or only.check:
        page = findings = Window.at(catalog.generation, cursor, FINDINGS_ON_PAGE).cut(found)
        groups, shown = _by_message(findings.items), FINDINGS_ON_PAGE
    else:
        page = paged = Window.at(catalog.generation, cursor, GROUPS_ON_PAGE).cut(_by_message(found))
        groups, shown = list(paged.items), FINDINGS_IN_GROUP
    values = [FindingGroup(len(g), [each.as_value() for each in g[:shown]]) for g in groups]
    return GroupedFindings([each.finding for each in found], values, page.map(lambda _: None))


def _by_message(found: Iterable[IndexedFinding]) -> list[list[IndexedFinding]]:
    """The unexpected first, then the gravest, then the commonest."""
    groups = defaultdict(list)
    for each in found:
        groups[each.finding.expected, each.finding.severity, each.finding.message].append(each)
    return [groups[key] for key in sorted(groups, key=lambda k: (k[:2], -len(groups[k]), k))]


def raised_by(project: Project, check: VerifierCheck) -> list[IndexedFinding]:
    found = (project.findings_by_message[message] for message in check.messages)
    return [IndexedFinding(project, file, finding) for each in found for file, finding in each]


def check_coverage(project: Project) -> CheckCoverage:
    checks = [check for check in project.checks if check.in_verifier]
    untriggered = [
        UntriggeredCheck(_position_of(project, check).location, check.function, check.text)
        for check in checks
        if not check.messages
    ]
    return CheckCoverage(project.name, untriggered, len(checks))
