"""LLVM's findings in a buffer, while it is typed."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from lsprotocol import types

from app.lsp.texts import MAX_COLUMN, View
from app.lsp.workspace import BUFFER_PROJECT, Buffer, Workspace
from app.queries.browser import Browser
from app.values.findings import FindingFilter
from indexer.findings import Finding, Severity
from indexer.pipeline import Options
from indexer.processes.pool import InProcess
from indexer.text_indexing import TextIndexer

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
    """LLVM is asked from a thread of its own, so that no request waits for it."""

    def __init__(
        self,
        workspace: Workspace,
        llvm: str | None,
        publish: Callable[[types.PublishDiagnosticsParams], None],
    ) -> None:
        self._workspace, self._publish = workspace, publish
        self._indexer = TextIndexer(Options(BUFFER_PROJECT, llvm=llvm, executor=InProcess()))
        self._thread = ThreadPoolExecutor(1)

    async def update(self, buffer: Buffer) -> None:
        await asyncio.sleep(PAUSE_SECONDS)
        found = await asyncio.wrap_future(self._thread.submit(self._find, buffer))
        if found is not None and self._is_current(buffer):
            self._publish(types.PublishDiagnosticsParams(buffer.uri, found, buffer.version))

    def clear(self, uri: str) -> None:
        self._publish(types.PublishDiagnosticsParams(uri, []))

    def _is_current(self, buffer: Buffer) -> bool:
        return self._workspace.buffers.get(buffer.uri) is buffer

    def _find(self, buffer: Buffer) -> list[types.Diagnostic] | None:
        if not self._is_current(buffer):
            return None
        if not Browser.is_ir(buffer.name, buffer.text):
            return []
        browser, path = Browser.from_text(buffer.name, buffer.text, self._indexer)
        view = View(browser, path, buffer.uri, buffer.text, self._workspace.codec, is_own=True)
        found = browser.findings(FindingFilter(), limit=MAX_DIAGNOSTICS).items
        return [_diagnostic(view, each.finding) for each in found]


def _diagnostic(view: View, finding: Finding) -> types.Diagnostic:
    where = view.range_of(finding.line, finding.column, finding.length or MAX_COLUMN)
    said = finding.detail if finding.detail.startswith(finding.message) else finding.message
    parts = [said.strip(), finding.hint, finding.expected and "The test expects this."]
    related = (view.range_of(*each) for each in finding.related)
    return types.Diagnostic(
        where or _START,
        "\n".join(part for part in parts if part),
        types.DiagnosticSeverity.Hint if finding.expected else _SEVERITIES[finding.severity],
        source=f"LLVM {finding.llvm_version}",
        related_information=[
            types.DiagnosticRelatedInformation(
                types.Location(view.uri, each), "It is also about this"
            )
            for each in related
            if each
        ],
    )
