"""`llxr serve`."""

import ctypes
import gc
import os
import signal
import socket
import sys
from contextlib import ExitStack
from functools import partial
from multiprocessing import parent_process
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

import uvicorn
from fastapi import FastAPI
from pydantic import ValidationError
from uvicorn.supervisors import Multiprocess

from app.commands.terminal import complain, exit_quietly_when_told, say
from app.main import create_app
from app.queries.watcher import projects_in, require_servable, used_among
from app.rendering.urls import Urls
from app.settings import Settings
from indexer.errors import UserError
from indexer.git import Git, GitError
from indexer.sources import printable_name

SECONDS_TO_FINISH = 5
"""The time that requests under way get when the server stops. Docker waits ten seconds."""

_M_ARENA_MAX = -8
_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(message)s"}},
    "handlers": {"stderr": {"class": "app.commands.terminal.StderrHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"uvicorn.access": {"level": "INFO"}},
}


def run(source: Path | None, **flags: Any) -> None:
    settings = settings_from(flags)
    for checkout in settings.repository:
        require_checkout(checkout)
    if source and source.is_dir() and settings.is_on_loopback:
        settings.repository = [*settings.repository, source]
    # Before indexing, so that a port in use is no surprise minutes later.
    with _listen(settings.host, settings.port) as listener, ExitStack() as cleanup:
        page = ""
        if source and source.is_file():
            page = _index_file(source, settings, Path(cleanup.enter_context(TemporaryDirectory())))
        elif source:
            _index(source, settings.db)
        if not settings.token and not settings.is_on_loopback:
            complain(f"warning: whoever reaches {settings.host} can read the code; set LLXR_TOKEN")
        exit_quietly_when_told()
        copies = Path(cleanup.enter_context(TemporaryDirectory())) if settings.workers > 1 else None
        config = uvicorn.Config(
            partial(_app, settings, copies),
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
            os.environ["PYTHONSAFEPATH"] = "1"  # The working directory may have an `app` too.
            _Supervisor(config, sockets=[listener]).run()


class _Supervisor(Multiprocess):
    def handle_hup(self) -> None:
        """Closing the terminal stops it, as it does a single process."""
        self.handle_term()


def _end_with(parent: BaseProcess) -> None:
    """An orphan would keep the port."""
    parent.join()
    os.kill(os.getpid(), signal.SIGTERM)


def _app(settings: Settings, copies: Path | None) -> FastAPI:
    if limit_malloc := getattr(ctypes.CDLL(None), "mallopt", None):
        # glibc would keep, for each thread, as much memory as that thread ever used.
        limit_malloc(_M_ARENA_MAX, 1)
    if parent := parent_process():
        Thread(target=_end_with, args=[parent], daemon=True).start()
    app = create_app(settings, copies)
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


def _index(source: Path, served: list[Path]) -> None:
    """It goes on using those of the served projects that its last index used."""
    from app.commands import index
    from indexer.pipeline import Options

    db = served[0] / f"{source.resolve().name}.db" if served[0].is_dir() else served[0]
    index.run(source, db, Options(uses=used_among(db, served)))


def _index_file(file: Path, settings: Settings, scratch: Path) -> str:
    """Gives its path. It replaces no index of a tree, and uses those that are given."""
    from app.commands import index
    from indexer.pipeline import Options, default_name

    given = settings.db if "db" in settings.model_fields_set else []
    served, name = projects_in(given), default_name(file) or "file"
    db = scratch / "file.db"
    if given and (not given[0].exists() or served.get(name) == (given[0], [file.name])):
        db, given = given[0], given[1:]
        served = projects_in(given)
    name += "-file" * (name in served)
    index.run(file, db, Options(name, uses=[path for path, _ in served.values()]))
    settings.db = [db, *given]
    return f"{name}/{printable_name(file.name)}"
