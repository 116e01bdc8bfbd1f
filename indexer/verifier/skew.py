"""Telling when an error may come from judging IR with an LLVM of another age.

A line with another version's syntax is marked. If the IR is newer than the judge, so are most
errors. If it is older, only errors about rules that often change are, such as those of targets'
intrinsics. Errors of dominance, of PHI nodes and of undefined names never are.
"""

import re

from indexer.caching import cached
from indexer.languages.ir import versions
from indexer.model.findings import Finding, Stage

_SAYS_SO = re.compile(r"no longer|deprecated|obsolete|only supported in|not supported|unsupported")
_TIMELESS = re.compile(
    r"dominate|PHI|[Tt]erminator|[Ee]ntry block|use of undefined (?!value '@llvm)|redefinition"
    r"|multiple definition|defined with type|forward referenced|to be numbered|result type"
    r"|isn't an intrinsic"
)
"""Every LLVM has these rules."""
_SIGNATURE = re.compile(r"Intrinsic has incorrect|not defined with variable arguments|immarg")
_CHANGING = re.compile(
    r"llvm\.(?:experimental|coro|vp|vector|preserve|ptrmask)\b|elementtype|target-features|gc\."
    r"|[Cc]alling conv|amdgpu|callbr|datalayout|!DI"
)
"""The rules about these have often changed, and so have the intrinsics of targets."""


class Skew:
    """It gives hints for the findings of one file."""

    def __init__(self, text: str, stated: int | None, is_default_judge: bool) -> None:
        """`stated` is the major version that the file's tree says it is for."""
        self._text, self._stated, self._is_default_judge = text, stated, is_default_judge

    def hint(self, finding: Finding) -> str | None:
        major = finding.llvm_version.partition(".")[0]
        if not finding.is_error or finding.expected or not major.isdecimal():
            return None
        age = self._age(finding, (finding.text or "").partition(";")[0], int(major))
        return age and (
            f"LLVM {finding.llvm_version} judged this, and the IR may be written for {age}."
            " To judge it with your own LLVM, pass --llvm."
        )

    @cached
    def _written_for(self) -> int | None:
        return versions.producer(self._text) or self._stated

    @cached
    def _has_typed_pointers(self) -> bool:
        return versions.has_typed_pointers(self._text)

    def _age(self, finding: Finding, line: str, judge: int) -> str | None:
        message, is_unparsed = finding.message, finding.stage is Stage.PARSE
        if _TIMELESS.search(message):
            return None
        if is_unparsed and versions.oldest_reader(line) > judge:
            return "a newer LLVM"
        if is_unparsed and versions.newest_reader(line) < judge:
            return "an older LLVM"
        written_for, says_so = self._written_for or judge, _SAYS_SO.search(message)
        is_of_target = versions.names_target_intrinsic(line)
        has_changed = says_so or is_of_target or _CHANGING.search(f"{message} {line}")
        if written_for > judge or (written_for < judge and has_changed):
            return f"LLVM {written_for}"
        if has_changed and judge > versions.LAST_WITH_TYPED_POINTERS and self._has_typed_pointers:
            return "an older LLVM"
        # A target changes its intrinsics without teaching the parser to upgrade the old ones.
        is_unvouched = self._is_default_judge and not self._written_for
        is_likely = says_so or (is_unvouched and is_of_target and _SIGNATURE.search(message))
        return "another LLVM" if is_likely else None
