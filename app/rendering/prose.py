"""Numbers, sizes and findings as people read them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from app.values.code import Annotation
from indexer.model.findings import Finding
from indexer.model.stages import Stage

SHOWN_BEFORE, SHOWN_AFTER = 80, 200

_COUNTED = {
    "error": (("error", "errors"), {"severity": "error", "expected": "false", "skew": "false"}),
    "skew": (("likely version skew", "likely version skew"), {"skew": "true"}),
    "warning": (("warning", "warnings"), {"severity": "warning", "expected": "false"}),
    "note": (("note", "notes"), {"severity": "note"}),
    "expected": (("expected", "expected"), {"expected": "true"}),
}


def unfinished(pending: Sequence[Stage]) -> str:
    """Says why an answer is not final."""
    return f"indexing has not finished (pending: {', '.join(pending)})"


def relation_title(relation: str) -> str:
    """`declares` leads from a record to the places that use what it declares."""
    return "Used in" if relation == "declares" else relation.replace("_", " ").capitalize()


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


class Count(NamedTuple):
    tone: str
    words: str
    filters: dict[str, str]
    """They pick the counted findings on the findings page."""


def tallies(findings: Iterable[Finding]) -> list[Count]:
    """Errors that are likely version skew are counted apart."""
    counts = Counter("skew" if each.hint else tone(each) for each in findings)
    return [
        Count(name, counted(counts[name], *nouns), filters)
        for name, (nouns, filters) in _COUNTED.items()
        if counts[name]
    ]


def tally(findings: Iterable[Finding]) -> str:
    """Counts findings in words, as in "2 errors (1 likely version skew), 40 expected"."""
    found = list(findings)
    counts, skew = Counter(map(tone, found)), sum(bool(each.hint) for each in found)
    words = {name: counted(counts[name], *_COUNTED[name][0]) for name in _COUNTED if counts[name]}
    if skew:
        words["error"] += f" ({skew:,} likely version skew)"
    return ", ".join(words.values())


def excerpt(finding: Finding) -> tuple[str, str, str]:
    """Gives what precedes the fault on its line, the fault, and what follows. They may be cut."""
    text, start = finding.text or "", finding.column - 1
    before, rest = text[:start].lstrip(), text[start:]
    before = before if len(before) <= SHOWN_BEFORE else "…" + before[-SHOWN_BEFORE:]
    rest = rest if len(rest) <= SHOWN_AFTER else rest[:SHOWN_AFTER] + "…"
    return before, rest[: finding.length], rest[finding.length :]
