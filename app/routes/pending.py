"""Which unfinished stages of indexing could still change the answer to a request.

A route depends on every stage unless it names fewer, so one that says nothing is still right.
"""

from collections.abc import Collection
from typing import Any

from fastapi import Depends, Request
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from indexer.model.stages import Stage

HEADER = "LLXR-Pending"
_ABOUT_HEADER = {
    "description": "The stages that could still change this answer, with commas between.",
    "schema": {"type": "string"},
}
WITH_HEADER: dict[int | str, dict[str, Any]] = {200: {"headers": {HEADER: _ABOUT_HEADER}}}
"""The `responses` of a route whose shape has no room for a field."""


def depends_on(*stages: Stage) -> Any:
    """Goes among the `dependencies` of a route, or of a router. A route's own has the last word."""

    async def note(request: Request) -> None:
        request.state.stages = stages

    return Depends(note)


ON_TEXT = depends_on(Stage.TEXT)
ON_SYMBOLS = depends_on(Stage.TEXT, Stage.SYMBOLS)
ON_SYMBOLS_AND_FINDINGS = depends_on(Stage.TEXT, Stage.SYMBOLS, Stage.FINDINGS)
ON_FINDINGS = depends_on(Stage.TEXT, Stage.FINDINGS)


def pending_for(request: Request, stages: Collection[Stage] | None = None) -> list[Stage]:
    """By default, it looks at the stages that the route depends on."""
    state = request.state
    if not hasattr(state, "browser"):
        return []
    if stages is None:
        stages = getattr(state, "stages", tuple(Stage))
    pending: list[Stage] = state.browser.workspace.pending(stages, state.path)
    return pending


class PendingHeader:
    """Puts the header on every answer that comes from an index, whatever its shape."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_header(message: Message) -> None:
            if message["type"] == "http.response.start" and "browser" in scope.get("state", {}):
                MutableHeaders(scope=message)[HEADER] = ", ".join(pending_for(Request(scope)))
            await send(message)

        await self._app(scope, receive, with_header)
