"""Telling when an error may come from judging IR with an LLVM of another age."""

import re

from indexer.caching import cached
from indexer.findings import Finding, Severity
from indexer.languages.ir import versions

_SAYS_SO = re.compile(r"no longer|deprecated|obsolete|only supported in|not supported|unsupported")


class Skew:
    """It gives hints for the findings of one file."""

    def __init__(self, text: str) -> None:
        self._text = text

    def hint(self, finding: Finding, line: str) -> str | None:
        """`line` is the text of the line that the finding is on."""
        major = finding.llvm_version.partition(".")[0]
        if finding.severity is not Severity.ERROR or finding.expected or not major.isdecimal():
            return None
        age = self._age(finding.message, line, int(major))
        return age and (
            f"LLVM {finding.llvm_version} judged this, and the IR may be written for {age}."
            " To judge it with your own LLVM, pass --llvm."
        )

    @cached
    def _producer(self) -> int | None:
        return versions.producer(self._text)

    @cached
    def _has_typed_pointers(self) -> bool:
        return versions.has_typed_pointers(self._text)

    def _age(self, message: str, line: str, major: int) -> str | None:
        if versions.oldest_reader(line) > major:
            return "a newer LLVM"
        if self._producer not in (None, major):
            return f"LLVM {self._producer}"
        if _SAYS_SO.search(message):
            return "another LLVM"
        if major > versions.LAST_WITH_TYPED_POINTERS and self._has_typed_pointers:
            return "an older LLVM"
        return None
