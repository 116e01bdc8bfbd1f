"""`llxr lsp`."""

import os
from pathlib import Path

from app.lsp.server import create_server
from app.lsp.workspace import Workspace
from app.queries.workspace.watcher import IndexWatcher
from indexer.processes.scratch import scratch_folder

SEARCH_SECONDS = 5


def run(dbs: list[Path], llvm: str | None) -> None:
    protocol = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Whatever else is printed, even by a library, stays out of the protocol.
    with scratch_folder() as scratch, scratch_folder() as copies:
        watcher = IndexWatcher(dbs, copies=copies)  # The child that reads buffers opens them too.
        workspace = Workspace(lambda: watcher.latest(SEARCH_SECONDS), scratch)
        try:
            create_server(workspace, llvm).start_io(stdout=protocol)
        finally:
            for uri in list(workspace.buffers):  # Python would wait for the work on them.
                workspace.close(uri)
