"""Findings as SARIF 2.1.0, with what GitHub's code scanning requires of it."""

from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from indexer.check.files import Reported
from indexer.model.findings import Stage

SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
MAX_RESULTS = 25_000
"""GitHub refuses a run that has more."""

_RULES = {
    Stage.PARSE: (
        "LLVM cannot parse this IR",
        "LLVM's parser rejects or warns of the module, or the file is no whole module.",
        "The parser stops at its first error. If the IR is for another LLVM, pass --llvm.",
    ),
    Stage.VERIFY: (
        "This IR is not well formed",
        "The module parses, but LLVM's verifier rejects it or warns of it.",
        "Run llvm-as on the file to see LLVM's whole report.",
    ),
    Stage.CRASH: (
        "This IR crashes LLVM",
        "LLVM crashed or hung on the module, and so gave no verdict.",
        "The usual cause is an intrinsic that is declared with a wrong signature.",
    ),
}
_ESCAPES = str.maketrans({"{": "{{", "}": "}}", "[": "\\[", "]": "\\]"})
"""Braces would be taken for placeholders, and square brackets for links."""


def sarif_log(found: Sequence[tuple[Reported, bool | None]]) -> object:
    """Each finding comes with whether it is new, or with None if there is no baseline."""
    driver = {"name": "llxr", "version": version("llxr"), "rules": list(map(_rule, _RULES))}
    seen = Counter[str]()
    results = [_result(each, is_new, seen) for each, is_new in found]
    notifications = []
    if cut := cut_notice(len(found)):
        by_weight = sorted(range(len(found)), key=lambda place: _weight(*found[place]))
        results = [results[place] for place in sorted(by_weight[:MAX_RESULTS])]
        notifications.append({"level": "warning", "message": {"text": cut}})
    run = {
        "tool": {"driver": driver},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def cut_notice(count: int) -> str | None:
    if count <= MAX_RESULTS:
        return None
    return (
        f"the SARIF log was cut to {MAX_RESULTS:,} of {count:,} results, the most that GitHub"
        " takes: --format json has them all"
    )


def _weight(reported: Reported, is_new: bool | None) -> tuple[bool, bool, bool]:
    """Sorts what fails first, and of that what is new."""
    return not reported.fails, is_new is False, reported.finding.expected


def _rule(stage: Stage) -> object:
    short, full, advice = ({"text": each} for each in _RULES[stage])
    texts = {"shortDescription": short, "fullDescription": full, "help": advice}
    return {"id": f"llvm-{stage.label}", **texts}


def _result(reported: Reported, is_new: bool | None, seen: Counter[str]) -> object:
    finding, path = reported.finding, Path(reported.path)
    path = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix())

    def location(line: int, column: int, length: int) -> dict[str, object]:
        region = {"startLine": line, "startColumn": column}
        region |= {"endLine": line, "endColumn": column + max(length, 1)}
        return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}

    own = finding.identity.normalized()
    identity = repr((uri, own.is_expected, own.severity, own.message, own.text, own.scope)).encode()
    digest = blake2b(identity, digest_size=8).hexdigest()
    seen[digest] += 1
    level = "error" if reported.fails else "note" if finding.expected else finding.severity.label
    reason = {"kind": "inSource", "justification": f"Line {finding.expected_by} expects it."}
    message = " ".join(filter(None, [finding.message, finding.hint]))
    return {
        "ruleId": f"llvm-{finding.stage.label}",
        "ruleIndex": list(_RULES).index(finding.stage),
        "level": level,
        "message": {"text": message.translate(_ESCAPES)},
        "locations": [location(finding.line, finding.column, finding.length)],
        "relatedLocations": [
            {"id": number, **location(*each, 1)} for number, each in enumerate(finding.related)
        ],
        "partialFingerprints": {"primaryLocationLineHash": f"{digest}:{seen[digest]}"},
        "suppressions": [reason] if finding.expected else [],
        "properties": {"llvmVersion": finding.llvm_version, "placement": finding.placement.label},
    } | ({} if is_new is None else {"baselineState": "new" if is_new else "unchanged"})
