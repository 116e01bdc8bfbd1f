"""`llxr serve`."""

import ctypes
import gc
import logging
import socket
import sys
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import uvicorn
from fastapi import FastAPI
from pydantic import ValidationError

from app.commands.terminal import complain, exit_quietly_when_told, say
from app.commands.workers import end_with_supervisor, run_workers
from app.main import create_app, pastes_of
from app.queries.workspace.pastes import require_llvm, without_paste_links
from app.queries.workspace.watcher import require_servable
from app.rendering.urls import Urls
from app.settings import Settings
from indexer.errors import NoTemporaryFolderError, UserError
from indexer.processes.scratch import scratch_folder
from indexer.tree.git import Git, GitError

if TYPE_CHECKING:  # A server without a source need not load the indexer.
    from app.commands.served_source import Job, ServedSource

SECONDS_TO_FINISH = 5
"""The time that requests under way get when the server stops. Docker waits ten seconds."""

_M_ARENA_MAX = -8


class _LogFormatter(logging.Formatter):
    """Whoever reads the log must not be able to open the pastes."""

    def format(self, record: logging.LogRecord) -> str:
        return without_paste_links(super().format(record))


_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": _LogFormatter, "fmt": "%(asctime)s %(message)s"}},
    "handlers": {"stderr": {"class": "app.commands.terminal.StderrHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"uvicorn.access": {"level": "INFO"}},
}


def run(source: "ServedSource | None", **flags: Any) -> None:
    settings = settings_from(flags)
    for checkout in settings.repository:
        require_checkout(checkout)
    if settings.llvm and settings.pastes:
        require_llvm(settings.llvm)
    if source and source.path.is_dir() and settings.is_private:
        settings.repository = [*settings.repository, source.path]
    with _listen(settings.host, settings.port) as listener, ExitStack() as cleanup:
        exit_quietly_when_told()
        job = _start_indexing(source, settings, cleanup) if source else None
        page, own_index = (job.page, job.db) if job else ("", None)
        if not settings.token and not settings.is_private:
            entrance = "the proxy" if settings.is_on_loopback else settings.host
            complain(f"warning: whoever reaches {entrance} can read the code; set LLXR_TOKEN")
        copies = None
        with suppress(NoTemporaryFolderError):  # Only an index of an older format needs it.
            copies = cleanup.enter_context(scratch_folder())
        config = uvicorn.Config(
            partial(_app, settings, copies, own_index),
            factory=True,
            workers=settings.workers,
            log_config=_LOGGING,
            access_log=settings.request_log,
            timeout_graceful_shutdown=SECONDS_TO_FINISH,
        )
        # Either way, an index that cannot be served is reported before anything is announced.
        if settings.workers == 1:
            config.load()
        else:
            require_servable(settings.db, settings.wait, copies)
            if pastes := pastes_of(settings):
                pastes.prepare()
            gc.collect()
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        say(f"Serving on http://{host}:{listener.getsockname()[1]}{settings.root_path}/")
        if page:
            say(
                f"Open http://{host}:{listener.getsockname()[1]}{Urls(settings.root_path).xref(page)}"
            )
        if settings.workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            run_workers(config, listener)


def _start_indexing(source: "ServedSource", settings: Settings, cleanup: ExitStack) -> "Job":
    from app.commands.served_source import indexing_beside

    if source.path.is_file():
        job = source.job_for_file(settings, cleanup.enter_context(scratch_folder()))
    else:
        job = source.job_for_tree(settings.db)
    cleanup.enter_context(indexing_beside(job))
    return job


def _app(settings: Settings, copies: Path | None, own_index: Path | None) -> FastAPI:
    if limit_malloc := getattr(ctypes.CDLL(None), "mallopt", None):
        # glibc would keep, for each thread, as much memory as that thread ever used.
        limit_malloc(_M_ARENA_MAX, 1)
    end_with_supervisor()
    # A worker that raised would be started again and again. The supervisor has checked all.
    app = create_app(settings, copies, own_index, must_start=settings.workers > 1)
    # Otherwise a full collection, which takes 50 ms, falls into every few requests.
    gc.freeze()
    sys.setswitchinterval(0.001)  # A short request waits so long for each turn beside a long one.
    gc.set_threshold(10_000, 2, 2)
    return app


def settings_from(flags: dict[str, Any]) -> Settings:
    try:
        return Settings(**{name: value for name, value in flags.items() if value not in (None, [])})
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"the setting {problem['loc'][0]}: {problem['msg']}") from error


def require_checkout(folder: Path) -> None:
    try:
        Git(folder).run("rev-parse", "--git-dir")
    except GitError as error:
        raise UserError(f"--repository {folder} cannot give history: {error}") from error


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host, port))
        listener.listen()
    except OSError as error:
        listener.close()
        raise UserError(f"cannot listen on {host} port {port}: {error.strerror}") from error
    return listener
