"""An earlier JSON report, whose findings no longer fail the check."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec

from indexer.check.files import Reported
from indexer.errors import UserError
from indexer.model.baseline import Identity, new_among
from indexer.model.findings import Stage
from indexer.tree.sources import decode


class _Known(msgspec.Struct):
    path: str
    expected: bool
    severity: str
    message: str
    text: str | None = None
    scope: str | None = None
    hides: str | None = None


class _Report(msgspec.Struct):
    findings: list[_Known]


@dataclass(frozen=True)
class Baseline:
    _by_path: dict[str, list[Identity]]
    _records_code: bool

    @classmethod
    def read(cls, file: Path) -> Self:
        try:
            report = msgspec.json.decode(decode(file.read_bytes()) or "", type=_Report)
        except OSError as error:
            raise UserError(f"cannot read the baseline {file}: {error.strerror}") from error
        except msgspec.DecodeError as error:
            raise UserError(f"{file} is no report of llxr check --format json: {error}") from error
        by_path = defaultdict(list)
        for each in report.findings:
            identity = Identity(
                each.expected, each.severity, each.message, each.text, each.scope, each.hides
            )
            by_path[os.path.abspath(each.path)].append(identity)
        return cls(by_path, any(each.hides for each in report.findings))

    def compare(self, of_one_file: Sequence[Reported]) -> Iterator[tuple[Reported, bool]]:
        """Yields each finding, and whether it is new."""
        now = [each.finding.identity._replace(hides=self._hides(each)) for each in of_one_file]
        new = new_among(now, self._known_of(of_one_file[0].path) if now else [])
        return (
            (each, place in new or not each.is_excusable) for place, each in enumerate(of_one_file)
        )

    def why_not_excused(self, new: Reported) -> str | None:
        """Explains a finding that is new only because of what may hide behind it."""
        if not self._hides(new):
            return None
        for known in self._known_of(new.path):
            if known.hides != new.hides and not new_among(
                [new.finding.identity], [known._replace(hides=None)]
            ):
                why = "the code has changed" if known.hides else "it does not record the code"
                return (
                    f"the baseline knows this finding, but others may hide behind it, and {why}:"
                    " mend it, or write the baseline again"
                )
        return None

    def _hides(self, reported: Reported) -> str | None:
        """A report that records no code still excuses the verifier's errors, by their lines."""
        if self._records_code or reported.finding.stage is not Stage.VERIFY:
            return reported.hides
        return None

    def _known_of(self, path: str) -> list[Identity]:
        return self._by_path.get(os.path.abspath(path), [])
