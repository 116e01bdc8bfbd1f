"""Joins one project's findings to the checks in its copy of LLVM's sources."""

from collections import defaultdict

from indexer.model.findings import Finding, VerifierCheck
from indexer.store.parts import File
from indexer.verifier.likeliest_checks import Ranked, rank_checks


class VerifierChecks:
    def __init__(self, checks: list[VerifierCheck], findings: dict[File, list[Finding]]) -> None:
        self.all = [each for each in checks if not each.project]
        """Those in the project's own files."""
        self._by_place: defaultdict[tuple[str, str], dict[int, list[VerifierCheck]]]
        self._by_place = defaultdict(dict)
        for check in (each for each in checks if each.messages):
            self._by_place[check.project, check.path].setdefault(check.line, []).append(check)
        self._checks: defaultdict[str, list[VerifierCheck]] = defaultdict(list)
        for check in checks:
            for message in check.messages:
                self._checks[message].append(check)
        self._findings: defaultdict[str, list[tuple[File, Finding]]] = defaultdict(list)
        for file, found in findings.items():
            for finding in found:
                self._findings[finding.message].append((file, finding))
        self._ranked: dict[Finding, Ranked] = {}

    def of(self, finding: Finding) -> Ranked:
        if finding not in self._ranked:
            self._ranked[finding] = rank_checks(finding, self._checks.get(finding.message, ()))
        return self._ranked[finding]

    def in_file(self, path: str, used_project: str = "") -> dict[int, list[VerifierCheck]]:
        """Gives those that have a message among the findings, by their lines."""
        return self._by_place.get((used_project, path), {})

    def raised_by(self, check: VerifierCheck) -> list[tuple[File, Finding]]:
        """Gives the findings for which no other check is likelier."""
        alike = (each for message in check.messages for each in self._findings.get(message, ()))
        return [(file, finding) for file, finding in alike if self.of(finding).favours(check)]
