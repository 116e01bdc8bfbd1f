"""An earlier JSON report, whose findings no longer fail the check."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec

from indexer.baseline import Identity, new_among
from indexer.check import Reported
from indexer.errors import UserError
from indexer.sources import decode


class _Known(msgspec.Struct):
    path: str
    expected: bool
    severity: str
    message: str
    text: str | None = None
    scope: str | None = None


class _Report(msgspec.Struct):
    findings: list[_Known]


@dataclass(frozen=True)
class Baseline:
    _by_path: dict[str, list[Identity]]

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
            identity = Identity(each.expected, each.severity, each.message, each.text, each.scope)
            by_path[os.path.abspath(each.path)].append(identity)
        return cls(by_path)

    def compare(self, of_one_file: Sequence[Reported]) -> Iterator[tuple[Reported, bool]]:
        """Yields each finding, and whether it is new."""
        known = self._by_path.get(os.path.abspath(of_one_file[0].path), []) if of_one_file else []
        new = new_among([each.finding.identity for each in of_one_file], known)
        return (
            (each, place in new or each.may_hide_others) for place, each in enumerate(of_one_file)
        )
