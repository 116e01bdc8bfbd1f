"""The protocol's methods, and what answers each."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from app.errors import NotReadyError
from app.lsp.abilities import abilities_of
from app.lsp.buffers import Buffer
from app.lsp.diagnostics import Diagnostics
from app.lsp.documents import Documents
from app.lsp.navigation import Navigation
from app.lsp.protocol import AnsweringProtocol, RefusalError, is_worth_logging
from app.lsp.workspace import Workspace
from app.rendering.prose import unfinished
from app.values.caveats import noted_caveats, noting_caveats
from indexer.deadline import StoppedError, deadline_in
from indexer.errors import UserError
from indexer.model.stages import Stage

SECONDS = 60


def create_server(workspace: Workspace, llvm: str | None) -> LanguageServer:
    # pygls applies a partial change to lines that also end at a form feed, and so spoils the text.
    whole = types.TextDocumentSyncKind.Full
    server = LanguageServer(
        "llxr", version("llxr"), text_document_sync_kind=whole, protocol_cls=AnsweringProtocol
    )
    logging.getLogger("pygls.protocol.json_rpc").addFilter(is_worth_logging)
    _follow_buffers(server, workspace, llvm)
    loop: list[asyncio.AbstractEventLoop] = []

    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        own = server.workspace
        roots = [*(each.uri for each in own.folders.values()), own.root_uri]
        workspace.folders = [Path(path) for uri in roots if uri and (path := to_fs_path(uri))]
        workspace.codec = own.position_codec
        workspace.abilities = abilities_of(params.capabilities)
        loop.append(asyncio.get_running_loop())

    def warn(message: str) -> None:
        params = types.ShowMessageParams(types.MessageType.Warning, message)
        loop[0].call_soon_threadsafe(server.window_show_message, params)

    navigation, documents = Navigation(workspace, warn), Documents(workspace, warn)
    across_files: dict[str, Callable[[Any], object]] = {
        types.TEXT_DOCUMENT_DEFINITION: navigation.definition,
        types.TEXT_DOCUMENT_DECLARATION: navigation.declaration,
        types.TEXT_DOCUMENT_IMPLEMENTATION: navigation.implementation,
        types.TEXT_DOCUMENT_REFERENCES: navigation.references,
        types.WORKSPACE_SYMBOL: navigation.symbols,
        types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY: navigation.prepare_calls,
        types.CALL_HIERARCHY_INCOMING_CALLS: navigation.incoming,
        types.CALL_HIERARCHY_OUTGOING_CALLS: navigation.outgoing,
        types.TEXT_DOCUMENT_PREPARE_TYPE_HIERARCHY: navigation.prepare_types,
        types.TYPE_HIERARCHY_SUPERTYPES: navigation.supertypes,
        types.TYPE_HIERARCHY_SUBTYPES: navigation.subtypes,
    }
    answers: dict[str, Callable[[Any], object]] = {
        types.TEXT_DOCUMENT_HOVER: documents.hover,
        types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT: documents.highlights,
        types.TEXT_DOCUMENT_DOCUMENT_SYMBOL: documents.outline,
        types.TEXT_DOCUMENT_FOLDING_RANGE: documents.folds,
        types.TEXT_DOCUMENT_PREPARE_RENAME: documents.prepare_rename,
        types.TEXT_DOCUMENT_RENAME: documents.rename,
    }
    for method, answer in across_files.items():
        answers[method] = _telling_if_pending(answer, workspace, warn)
    for method, answer in answers.items():
        server.feature(method)(_in_thread(_telling_caveats(answer, warn), workspace))
    return server


def _telling_caveats(
    answer: Callable[[Any], object], warn: Callable[[str], None]
) -> Callable[[Any], object]:
    def told(params: Any) -> object:
        with noting_caveats():
            result = answer(params)
            for caveat in noted_caveats():
                warn(caveat)
        return result

    return told


def _telling_if_pending(
    answer: Callable[[Any], object], workspace: Workspace, warn: Callable[[str], None]
) -> Callable[[Any], object]:
    """An editor shows an empty answer as "none", so that is an error during a first index.

    Every save starts an update, which is too frequent to warn of unless the answer is empty.
    """

    def told(params: Any) -> object:
        browser = workspace.browser()
        result = answer(params)
        stages = Stage.TEXT, Stage.SYMBOLS
        if lacking := browser.workspace.lacking(stages):
            if not result:
                raise NotReadyError(f"LLXR knows of none so far, but {unfinished(lacking)}")
            warn(f"LLXR may not know all of them: {unfinished(lacking)}.")
        elif not result and (pending := browser.workspace.pending(stages)):
            warn(f"LLXR knows of none so far, but {unfinished(pending)}.")
        return result

    return told


def _in_thread(
    answer: Callable[[Any], object], workspace: Workspace
) -> Callable[[Any], Awaitable[object]]:
    """A request ends when it is cancelled, at its deadline, or when its text is replaced.

    Each ends its deadline, which stops the thread at its next read.
    """

    async def handle(params: Any) -> object:
        uri = params.text_document.uri if hasattr(params, "text_document") else ""
        buffer = workspace.buffers.get(uri)  # No later message has been read yet.
        result, refusal = None, ""
        try:
            with buffer.while_current(SECONDS) if buffer else deadline_in(SECONDS):
                result = await asyncio.wait_for(asyncio.to_thread(answer, params), SECONDS)
        except UserError as error:
            refusal = str(error)
        except (StoppedError, TimeoutError):
            refusal = f"it took more than {SECONDS} s"
        if workspace.buffers.get(uri) is not buffer:
            raise RefusalError(
                "the text has changed meanwhile", types.LSPErrorCodes.ContentModified
            )
        if refusal:
            raise RefusalError(refusal, types.LSPErrorCodes.RequestFailed)
        return result

    return handle


def _follow_buffers(server: LanguageServer, workspace: Workspace, llvm: str | None) -> None:
    diagnostics = Diagnostics(workspace, llvm, server.text_document_publish_diagnostics)
    updates: set[asyncio.Task[None]] = set()

    def changed(
        params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams,
    ) -> None:
        """It is no coroutine, so that the buffer is in place before the next request is read."""
        own = server.workspace.get_text_document(uri := params.text_document.uri)
        workspace.put(buffer := Buffer(uri, own.source, own.version or 0, own.language_id or ""))
        updates.add(task := asyncio.create_task(diagnostics.update(buffer)))
        task.add_done_callback(updates.discard)

    server.feature(types.TEXT_DOCUMENT_DID_OPEN)(lambda params: changed(params))
    server.feature(types.TEXT_DOCUMENT_DID_CHANGE)(lambda params: changed(params))

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        workspace.close(params.text_document.uri)
        diagnostics.clear(params.text_document.uri)
