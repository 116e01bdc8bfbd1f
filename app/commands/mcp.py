"""`llxr mcp`."""

from pathlib import Path

from app.commands.serve import require_checkout, settings_from
from app.mcp.server import create_server
from app.queries.workspace.watcher import IndexWatcher


def run(dbs: list[Path] | None, repositories: list[Path] | None, llvm: str | None) -> None:
    settings = settings_from({"db": dbs, "repository": repositories})
    for checkout in settings.repository:
        require_checkout(checkout)
    watcher = IndexWatcher(settings.db)
    watcher.require_projects(watcher.browser(settings.search_seconds))
    create_server(lambda: watcher.latest(settings.search_seconds, settings.repository), llvm).run()
