"""`llxr check`: findings as compiler diagnostics, JSON or SARIF."""

import json
import re
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from app import models
from app.commands.terminal import complain, printable, say
from app.rendering.prose import counted, tally
from app.values.findings import FileFinding
from indexer.check import Checker, Reported, read_inputs
from indexer.findings import Placement, Severity

SHOWN_BEFORE = 100
SHOWN_CHARACTERS = 240

_INEXACT = {
    Placement.FUNCTION: " (somewhere in this function)",
    Placement.MODULE: " (about the module)",
}


def run(paths: list[Path], llvm: str | None, format: str) -> int:
    checker = Checker(llvm)
    files = 0
    found: list[Reported] = []
    for _, reported in checker.check(read_inputs(paths, _report_skip)):
        files += 1
        found += reported
        if format == "text":
            for line in (line for each in reported for line in _diagnostic(each)):
                say(line)
    findings = [each.finding for each in found]
    if format == "text":
        verdict = tally(findings) or "clean"
        complain(f"LLVM {checker.llvm_version} on {counted(files, 'file')}: {verdict}")
    else:
        print(json.dumps(_sarif(found) if format == "sarif" else _json(found), indent=1))
    return any(each.severity is Severity.ERROR and not each.expected for each in findings)


def _report_skip(path: str, reason: str) -> None:
    complain(f"skipped {path}: {reason}")


def _diagnostic(reported: Reported) -> Iterator[str]:
    path, finding = reported.path, reported.finding
    place = f"{path}:{finding.line}:{finding.column}"
    if finding.expected:
        yield f"{place}: note: expected {finding.severity.label}: {finding.message}"
        return
    inexact = "" if finding.severity is Severity.NOTE else _INEXACT.get(finding.placement, "")
    yield f"{place}: {finding.severity.label}: {finding.message}{inexact}"
    if finding.placement is not Placement.MODULE:
        text, offset = reported.line_text, finding.column - 1
        first = max(offset - SHOWN_BEFORE, 0)
        yield text[first : first + SHOWN_CHARACTERS]
        indent = re.sub(r"[^\t]", " ", printable(text[first:offset]))
        yield indent + "^".ljust(min(finding.length, SHOWN_CHARACTERS - offset + first), "~")
    yield from (f"{path}:{line}:{column}: note: related" for line, column in finding.related)
    if finding.hint:
        yield f"{place}: note: {finding.hint}"


def _json(found: list[Reported]) -> object:
    findings = [models.Finding.of_file(FileFinding(each.path, each.finding, [])) for each in found]
    return models.Findings(total=len(found), findings=findings, next=None).model_dump()


def _sarif(found: list[Reported]) -> object:
    run = {
        "tool": {"driver": {"name": "llxr", "version": version("llxr")}},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(each) for each in found],
    }
    return {"version": "2.1.0", "runs": [run]}


def _sarif_result(reported: Reported) -> object:
    finding, path = reported.finding, Path(reported.path)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())

    def location(line: int, column: int, length: int = 0) -> object:
        region = {"startLine": line, "startColumn": column}
        region |= {"endColumn": column + length} if length else {}
        return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}

    reason = {"kind": "inSource", "justification": f"Line {finding.expected_by} expects it."}
    return {
        "ruleId": f"llvm-{finding.stage.label}",
        "level": "note" if finding.expected else finding.severity.label,
        "message": {"text": " ".join(filter(None, [finding.message, finding.hint]))},
        "locations": [location(finding.line, finding.column, finding.length)],
        "relatedLocations": [location(*each) for each in finding.related],
        "suppressions": [reason] if finding.expected else [],
        "properties": {"llvmVersion": finding.llvm_version, "placement": finding.placement.label},
    }
