"""`llxr serve`."""

import socket
from pathlib import Path
from typing import Any

import uvicorn
from pydantic import ValidationError

from app.commands.terminal import say
from app.main import create_app
from app.settings import Settings
from indexer.errors import UserError


def run(source: Path | None, **flags: Any) -> None:
    settings = _settings(flags)
    # Before indexing, so that a port in use is no surprise minutes later.
    with _listen(settings.host, settings.port) as listener:
        if source:
            _index(source, settings.db[0])
        app = create_app(settings)
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        say(f"Serving on http://{host}:{listener.getsockname()[1]}/")
        config = uvicorn.Config(app, root_path=settings.root_path, log_level="warning")
        uvicorn.Server(config).run([listener])


def _settings(flags: dict[str, Any]) -> Settings:
    try:
        return Settings(**{name: value for name, value in flags.items() if value not in (None, [])})
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"the setting {problem['loc'][0]}: {problem['msg']}") from error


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


def _index(source: Path, db: Path) -> None:
    from app.commands import index
    from indexer.pipeline import Options

    index.run(source, db, Options())
