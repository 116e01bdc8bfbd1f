"""The tool that has LLVM judge a text. Its docstring is what a model is told of it."""

from typing import Annotated

from pydantic import Field

from app.errors import BadQueryError
from app.mcp.answers import CHARACTERS, clipped, place, within
from app.mcp.parameters import Characters
from app.queries.browser import Browser
from app.rendering.prose import tally
from app.values.findings import FileFinding, FindingFilter
from indexer.caching import cached
from indexer.model.findings import Finding
from indexer.stages.text_indexer import TextIndexer

MAX_CHECKED = 1_000_000
MAX_FINDINGS = 2000


class Checking:
    """One child process takes the texts in turn. The first call starts it."""

    def __init__(self, llvm: str | None) -> None:
        self._llvm = llvm

    @cached
    def _indexer(self) -> TextIndexer:
        return TextIndexer("~text", self._llvm)

    def check(
        self,
        browser: Browser,
        text: Annotated[str, Field(max_length=MAX_CHECKED, description="A whole module of IR.")],
        max_characters: Characters = CHARACTERS,
    ) -> str:
        """Have LLVM parse and verify IR, as llvm-as does. Gives each error with its line.

        Where LLVM's sources are indexed, it also gives the check that raised it. Use it on any IR
        that you write. An error that the text's own RUN and CHECK lines expect is marked so.
        """
        if not text.strip():
            raise BadQueryError("text is empty: give the module itself, and not its path")
        indexer = self._indexer.for_version(_stated_major(browser))
        joined, path = browser.with_text("text.ll", text, indexer)
        page = joined.findings.matching(FindingFilter(path), limit=MAX_FINDINGS)
        findings = [each.finding for each in page.items]
        verdict = _verdict(findings, _doubt(joined, path, text))
        if page.next:
            verdict += f", in the first {MAX_FINDINGS:,} findings alone"
        lines = [f"LLVM {indexer.judge}: {verdict}", *map(_finding, page.items)]
        return within(lines, max_characters, "mend these first")


def _stated_major(browser: Browser) -> int | None:
    """The version of LLVM that the served trees state, unless they disagree."""
    majors = {
        stated.major
        for each in browser.workspace.projects()
        if (stated := each.verification.stated)
    }
    return majors.pop() if len(majors) == 1 else None


def _doubt(browser: Browser, path: str, text: str) -> str | None:
    """Tells why the want of an error would not show that llvm-as takes the text."""
    if problem := browser.files.info(path).problem:
        return problem
    try:
        judged = browser.timelines.valid_module(path)
    except BadQueryError:
        return "the text was not verified as one whole module"
    if judged.splitlines() != text.encode(errors="replace").splitlines():
        return "LLVM was not given the text's byte-order mark, colours or NULs: remove them"
    return None


def _verdict(findings: list[Finding], doubt: str | None) -> str:
    if doubt and not any(each.is_error for each in findings):
        return f"no verdict: {doubt}"
    return tally(findings) or "the module is valid"


def _finding(found: FileFinding) -> str:
    finding = found.finding
    severity = "expected " * finding.expected + finding.severity.label
    lines = [f"{finding.line}:{finding.column}: {severity}: {clipped(finding.message)}"]
    lines += [clipped(finding.text, finding.column)] if finding.text else []
    lines += [finding.hint] if finding.hint else []
    sureness = "" if found.has_sure_check else "maybe "
    lines += [f"{sureness}raised at {place(each)}" for each in found.checks[:1]]
    return "\n    ".join(lines)
