"""Numbers, sizes and findings as people read them."""

from collections import Counter
from collections.abc import Iterable

from app.values.code import Annotation
from indexer.findings import Finding, Severity


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def readable_size(size: float) -> str:
    for unit in ("B", "kB", "MB"):
        if size < 1000:
            return f"{size:.{0 if unit == 'B' or size >= 100 else 1}f} {unit}"
        size /= 1000
    return f"{size:.1f} GB"


def tone(finding: Finding) -> str:
    return "expected" if finding.expected else finding.severity.label


def gutter_mark(annotation: Annotation | None) -> str:
    """The classes of a line that has findings, after a space."""
    findings = annotation.findings if annotation else []
    return f" marked {tone(findings[0].finding)}" if findings else ""


def tallies(findings: Iterable[Finding]) -> list[tuple[str, str]]:
    """Each tone that occurs, and its count in words."""
    counts = Counter(map(tone, findings))
    plurals = {severity.label: f"{severity.label}s" for severity in Severity}
    return [
        (name, counted(counts[name], name, plural))
        for name, plural in (plurals | {"expected": "expected"}).items()
        if counts[name]
    ]


def tally(findings: Iterable[Finding]) -> str:
    """Counts findings in words, as in "2 errors, 1 warning, 40 expected"."""
    return ", ".join(words for _, words in tallies(findings))
