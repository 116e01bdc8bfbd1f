"""LLVM's findings in a buffer, while it is typed."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from lsprotocol import types

from app.lsp.abilities import Abilities
from app.lsp.buffers import Buffer
from app.lsp.texts import MAX_COLUMN, View
from app.lsp.workspace import BUFFER_PROJECT, Workspace
from app.queries.browser import Browser
from app.values.findings import FindingFilter
from indexer.deadline import StoppedError
from indexer.errors import UserError
from indexer.model.findings import Finding, Severity
from indexer.stages.text_indexer import TextIndexer

PAUSE_SECONDS = 0.05
"""Keys that follow one another faster than this are verified together."""
MAX_DIAGNOSTICS = 2000

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.NOTE: types.DiagnosticSeverity.Information,
}
_START = types.Range(types.Position(0, 0), types.Position(0, 0))


class Diagnostics:
    """LLVM is asked from threads and a child of its own, so that no request waits for it."""

    def __init__(
        self,
        workspace: Workspace,
        llvm: str | None,
        publish: Callable[[types.PublishDiagnosticsParams], None],
    ) -> None:
        self._workspace, self._publish = workspace, publish
        self._indexer = TextIndexer(BUFFER_PROJECT, llvm)
        self._threads = ThreadPoolExecutor()

    async def update(self, buffer: Buffer) -> None:
        await asyncio.sleep(PAUSE_SECONDS)
        if buffer.is_replaced:
            return
        found = await asyncio.wrap_future(self._threads.submit(self._find, buffer))
        if not buffer.is_replaced:
            self._publish(types.PublishDiagnosticsParams(buffer.uri, found, buffer.version))

    def clear(self, uri: str) -> None:
        self._publish(types.PublishDiagnosticsParams(uri, []))

    def _find(self, buffer: Buffer) -> list[types.Diagnostic]:
        """A text that got no verdict has a warning, or it would look clean."""
        try:
            with buffer.while_current():
                return self._judged(buffer) if Browser.is_ir(buffer.name, buffer.text) else []
        except (UserError, StoppedError) as error:
            return [_warning(f"There is no verdict: {error}")]

    def _judged(self, buffer: Buffer) -> list[types.Diagnostic]:
        indexer = self._indexer.for_folder(buffer.folder) if buffer.folder else self._indexer
        browser, path = Browser.from_text(buffer.name, buffer.text, indexer)
        view = View(browser, path, buffer.uri, buffer.text, self._workspace.codec, is_own=True)
        page = browser.findings.matching(FindingFilter(), limit=MAX_DIAGNOSTICS)
        found = [_diagnostic(view, each.finding, self._workspace.abilities) for each in page.items]
        if page.next:
            found.append(_warning(f"These are only the first {MAX_DIAGNOSTICS:,} findings"))
        if not found and (problem := browser.files.info(path).problem):
            found.append(_warning(f"There is no verdict on the whole text: {problem}"))
        return found


def _warning(message: str) -> types.Diagnostic:
    return types.Diagnostic(_START, message, types.DiagnosticSeverity.Warning, source="LLXR")


def _diagnostic(view: View, finding: Finding, abilities: Abilities) -> types.Diagnostic:
    where = view.range_of(finding.line, finding.column, finding.length or MAX_COLUMN)
    said = finding.detail if finding.detail.startswith(finding.message) else finding.message
    parts = [said.strip(), finding.hint, finding.expected and "The test expects this."]
    related = [
        types.DiagnosticRelatedInformation(types.Location(view.uri, at), "It is also about this")
        for each in finding.related
        if (at := view.range_of(*each))
    ]
    return types.Diagnostic(
        where or _START,
        "\n".join(part for part in parts if part),
        types.DiagnosticSeverity.Hint if finding.expected else _SEVERITIES[finding.severity],
        source=f"LLVM {finding.llvm_version}",
        related_information=related if abilities.related_information else None,
    )
