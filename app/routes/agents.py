"""`/mcp`. The guards have checked the host, the token and the origin by then."""

from typing import TYPE_CHECKING

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from app.queries.workspace.watcher import IndexWatcher
from app.settings import Settings
from indexer.caching import cached

if TYPE_CHECKING:
    from mcp.server.mcpserver import MCPServer


class McpEndpoint:
    """It keeps no session, so any process of a server can answer any request."""

    def __init__(self, watcher: IndexWatcher, settings: Settings) -> None:
        self._watcher, self._settings = watcher, settings

    @cached
    def _server(self) -> "MCPServer[None]":
        from app.mcp.server import create_server  # The SDK takes a second to import.

        seconds, checkouts = self._settings.search_seconds, self._settings.repository
        return create_server(lambda: self._watcher.latest(seconds, checkouts))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["method"] == "GET":  # It asks for a stream of events, and there are none.
            await Response(status_code=405, headers={"Allow": "POST"})(scope, receive, send)
            return
        from mcp.server.transport_security import TransportSecuritySettings

        guarded = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        self._server.streamable_http_app(
            json_response=True,
            json_cancel_on_disconnect=True,
            stateless_http=True,
            transport_security=guarded,
        )
        manager = self._server.session_manager  # That call has made a new one.
        async with manager.run():
            await manager.handle_request(scope, receive, send)
