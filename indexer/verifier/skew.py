"""Telling when an error may come from judging IR with an LLVM of another age."""

import re
from functools import lru_cache

from indexer.findings import Finding, Severity

_SAYS_SO = re.compile(r"no longer|deprecated|obsolete|only supported in|not supported|unsupported")
_PRODUCER = re.compile(r"(?:clang|flang|LLVM) version (\d{1,3})\b")
_TYPED_POINTER = re.compile(r"^[^;\n]*(?:\bi\d+|float|double|[\]}>)]|%[\w.]+)\*", re.MULTILINE)
_LAST_WITH_TYPED_POINTERS = 16
_NEWER_SYNTAX = {
    15: re.compile(r"\bptr\b"),
    16: re.compile(r'\bmemory\(|\btarget\("'),
    17: re.compile(r"\bnofpclass\("),
    18: re.compile(r"\b(?:nneg|disjoint|dead_on_unwind|writable|splat)\b"),
    19: re.compile(r"#dbg_|\brange\(|\binitializes\(|\bnusw\b|(?:inbounds|trunc) nuw\b"),
    20: re.compile(r"\bsamesign\b"),
    21: re.compile(r"\bcaptures\(|\bdead_on_return\b|\batomGroup:"),
}
"""By the first LLVM that reads it."""


def skew_hint(finding: Finding, line: str, text: str) -> str | None:
    """`line` is the finding's own, and `text` its file's."""
    major = finding.llvm_version.partition(".")[0]
    if finding.severity is not Severity.ERROR or finding.expected or not major.isdecimal():
        return None
    age = _age(finding.message, line, text, int(major))
    return age and (
        f"LLVM {finding.llvm_version} judged this, and the IR may be written for {age}."
        " To judge it with your own LLVM, pass --llvm."
    )


@lru_cache(maxsize=1)
def _origin(text: str) -> tuple[int | None, bool]:
    """The version that wrote it, and whether it has typed pointers. Each finding asks."""
    producer = _PRODUCER.search(text)
    return int(producer[1]) if producer else None, bool(_TYPED_POINTER.search(text[:100_000]))


def _age(message: str, line: str, text: str, major: int) -> str | None:
    if any(first > major and syntax.search(line) for first, syntax in _NEWER_SYNTAX.items()):
        return "a newer LLVM"
    producer, has_typed_pointers = _origin(text)
    if producer not in (None, major):
        return f"LLVM {producer}"
    if _SAYS_SO.search(message):
        return "another LLVM"
    if major > _LAST_WITH_TYPED_POINTERS and has_typed_pointers:
        return "an older LLVM"
    return None
