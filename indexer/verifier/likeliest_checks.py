"""Chooses among the checks that share a message, by what LLVM printed and what is at fault."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from indexer.model.findings import Finding, Stage, VerifierCheck

_KEYWORD = re.compile(r"(?<![\w%@.\"])[A-Za-z_]{4,}")
_NODE_KIND = re.compile(r"!(DI\w+)\(")


class Ranked(NamedTuple):
    checks: list[VerifierCheck]
    """The likeliest come first."""
    likeliest: int
    """How many of them nothing tells apart."""

    @property
    def is_sure(self) -> bool:
        return self.likeliest == 1

    def favours(self, check: VerifierCheck) -> bool:
        return any(each is check for each in self.checks[: self.likeliest])


def rank_checks(finding: Finding, checks: Sequence[VerifierCheck]) -> Ranked:
    of_stage = [each for each in checks if each.in_verifier == (finding.stage is Stage.VERIFY)]
    checks = of_stage or checks
    if len(checks) < 2:
        return Ranked(list(checks), len(checks))
    scores = [_score(finding, check) for check in checks]
    order = sorted(range(len(checks)), key=scores.__getitem__, reverse=True)
    return Ranked([checks[each] for each in order], scores.count(max(scores)))


def _score(finding: Finding, check: VerifierCheck) -> tuple[bool, int, bool, int]:
    """The signs are in order of their weight."""
    values = finding.detail.splitlines()[1:]
    subject, function = (*values, finding.text or "")[0], check.function.rpartition("::")[2].lower()
    prints_alike = check.prints_values in (None, bool(values))
    kind = _NODE_KIND.search(subject)
    visits_kind = bool(kind and function.endswith(kind[1].lower()))
    words = (each.lower().replace("_", "") for each in _KEYWORD.findall(subject))
    named = max((len(word) for word in words if word in function), default=0)
    return prints_alike, _case_fit(finding, check), visits_kind, named


def _case_fit(finding: Finding, check: VerifierCheck) -> int:
    """A check under `case` labels is for those intrinsics, and for no other."""
    if not check.intrinsics:
        return 0
    labels = tuple("llvm" + each.replace("_", "") for each in check.intrinsics)
    names = (re.sub(r"[._]", "", each) for each in finding.intrinsics)
    return 1 if any(name.startswith(labels) for name in names) else -1
