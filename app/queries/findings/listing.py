"""Listing findings, and the checks in LLVM's sources that raise them."""

from collections.abc import Iterator
from dataclasses import dataclass
from posixpath import dirname

from app.queries.files.folders import files_under
from app.queries.workspace.catalog import Catalog
from app.queries.workspace.positions import Position
from app.queries.workspace.project import Project
from app.values.findings import CheckCoverage, FileFinding, FindingFilter, UntriggeredCheck
from indexer.model.findings import Finding, VerifierCheck
from indexer.store.parts import File


@dataclass(frozen=True)
class IndexedFinding:
    project: Project
    file: File
    finding: Finding

    @property
    def path(self) -> str:
        return self.project.path_of(self.file)

    @property
    def position(self) -> Position:
        return Position(self.project, self.file, self.finding.line, self.finding.column)

    @property
    def is_new(self) -> bool | None:
        new = self.project.new_findings
        return None if new is None else self.finding in new.get(self.file, ())

    @property
    def checks(self) -> list[Position]:
        """The likeliest come first."""
        ranked = self.project.checks.of(self.finding)
        return [_position_of(self.project, check) for check in ranked.checks]

    @property
    def has_sure_check(self) -> bool:
        return self.project.checks.of(self.finding).is_sure

    def as_value(self) -> FileFinding:
        checks = [check.location for check in self.checks]
        return FileFinding(self.path, self.finding, checks, self.has_sure_check, self.is_new)


def _position_of(project: Project, check: VerifierCheck) -> Position:
    project = next((each for each in project.used if each.name == check.project), project)
    return Position(project, project.index.file_by_path[check.path], check.line, check.column)


def list_findings(catalog: Catalog, only: FindingFilter) -> list[IndexedFinding]:
    """The unexpected first, and otherwise in order of path and line."""
    path = only.folder or only.path
    folders = [(project, "") for project in catalog.projects.values()]
    raised = _raised_at(catalog, only.check) if only.check else None
    found = []
    for project, folder in [catalog.split(path)] if path.strip("/") else folders:
        found += [
            IndexedFinding(project, file, finding)
            for file in files_under(project, folder)
            for finding in project.findings.get(file, ())
            if only.stage in (None, finding.stage)
            and only.severity in (None, finding.severity)
            and only.expected in (None, finding.expected)
            and only.skew in (None, bool(finding.hint))
            and only.message in (None, finding.message)
            and (not only.folder or dirname(file.path) == folder)
            and (raised is None or (file, finding) in raised)
        ]
    chosen = (each for each in found if only.new is None or only.new == bool(each.is_new))
    return sorted(chosen, key=lambda each: each.finding.expected)


def _raised_at(catalog: Catalog, place: str) -> set[tuple[File, Finding]]:
    """Takes `project/path:line`."""
    name, _, rest = place.partition("/")
    path, _, line = rest.rpartition(":")
    project = catalog.projects.get(name)
    if not (project and line.isdecimal() and len(line) < 10):
        return set()
    return {(each.file, each.finding) for each in raised_on(project, path, int(line))}


def _checks_in(
    project: Project, path: str
) -> Iterator[tuple[Project, dict[int, list[VerifierCheck]]]]:
    """Yields the file's checks as each project knows them: first its users, and then its own."""
    for user in project.users:
        yield user, user.checks.in_file(path, project.name)
    yield project, project.checks.in_file(path)


def lines_of_checks(project: Project, path: str) -> set[int]:
    """Gives the lines whose checks may have raised a finding, here or in a project that uses it."""
    return {line for _, checks in _checks_in(project, path) for line in checks}


def raised_on(project: Project, path: str, line: int, column: int = 0) -> list[IndexedFinding]:
    """Gives what the checks on a line have raised, or the one in that column."""
    return [
        IndexedFinding(each, *raised)
        for each, checks in _checks_in(project, path)
        for check in checks.get(line, ())
        if column in (0, check.column)
        for raised in each.checks.raised_by(check)
    ]


def check_coverage(project: Project) -> CheckCoverage:
    checks = [check for check in project.checks.all if check.in_verifier]
    untriggered = []
    for check in checks:
        raised = raised_on(project, check.path, check.line, check.column)
        if not any(each.has_sure_check for each in raised):
            location = _position_of(project, check).location
            untriggered.append(UntriggeredCheck(location, check.function, check.text, len(raised)))
    return CheckCoverage(project.name, untriggered, len(checks))
