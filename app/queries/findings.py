"""Findings, and the checks in LLVM's sources that raise them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from app.queries.catalog import Catalog
from app.queries.folders import files_under
from app.queries.project import Project
from app.queries.symbols import Location
from indexer.findings import Finding, Severity, Stage, VerifierCheck
from indexer.store.reader import File


@dataclass(frozen=True)
class Found:
    project: Project
    file: File
    finding: Finding

    @property
    def path(self) -> str:
        return self.project.path_of(self.file)

    @property
    def checks(self) -> list[Location]:
        """Likeliest first: of its own stage, and in a function named after what it prints."""
        finding = self.finding
        printed = set(re.findall(r"\w+", finding.detail.removeprefix(finding.message).lower()))

        def unlikeliness(check: VerifierCheck) -> tuple[bool, bool]:
            subject = check.function.rpartition("::")[2].lower()
            subject = subject.removeprefix("visit").removesuffix("inst")
            return check.in_verifier != (finding.stage is Stage.VERIFY), subject not in printed

        checks = sorted(self.project.checks_by_message.get(finding.message, ()), key=unlikeliness)
        return [location_of(self.project, check) for check in checks]


@dataclass(frozen=True)
class FindingFilter:
    path: str = ""
    stage: Stage | None = None
    severity: Severity | None = None
    expected: bool | None = None
    message: str | None = None
    """The whole of it."""
    check: str | None = None
    """`PATH:LINE` of a check that could have raised it."""


@dataclass(frozen=True)
class Group:
    """Findings with one message, all expected or all not."""

    message: str
    found: list[Found]


def location_of(project: Project, check: VerifierCheck) -> Location:
    return Location(project, project.index.file_by_path[check.path], check.line, check.column)


def list_findings(catalog: Catalog, only: FindingFilter) -> list[Found]:
    """The unexpected first, and otherwise in order of path and line."""
    folders = [(project, "") for project in catalog.projects.values()]
    found = []
    for project, folder in [catalog.split(only.path)] if only.path.strip("/") else folders:
        messages = _messages_of(project, only.check) if only.check else None
        found += [
            Found(project, file, finding)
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


def by_message(found: Iterable[Found]) -> list[Group]:
    """The unexpected first, then the gravest, then the commonest."""
    groups = defaultdict(list)
    for each in found:
        groups[each.finding.expected, each.finding.severity, each.finding.message].append(each)
    ranked = sorted(groups, key=lambda key: (key[:2], -len(groups[key]), key))
    return [Group(key[2], groups[key]) for key in ranked]


def triggers(project: Project, check: VerifierCheck) -> list[Found]:
    found = (project.findings_by_message[message] for message in check.messages)
    return [Found(project, file, finding) for each in found for file, finding in each]


def verifier_checks(project: Project) -> tuple[list[VerifierCheck], int]:
    """Those that no file triggers, and how many there are in all."""
    checks = [check for check in project.checks if check.in_verifier]
    return [check for check in checks if not check.messages], len(checks)
