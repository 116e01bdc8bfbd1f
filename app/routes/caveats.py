"""Puts the caveats of a request into its answer. `models.Answer` does so for the API's JSON."""

from fastapi.responses import HTMLResponse
from markupsafe import escape
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.rendering.templates import notices
from app.values.caveats import noted_caveats, noting_caveats

HEADER = "LLXR-Caveats"


class Caveats:
    """The header serves the answers whose shape has no room for a field, such as OpenGrok's."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_header(message: Message) -> None:
            if message["type"] == "http.response.start" and (noted := noted_caveats()):
                MutableHeaders(scope=message)[HEADER] = (
                    " ".join(noted).encode("unicode_escape").decode()
                )
            await send(message)

        with noting_caveats():
            await self._app(scope, receive, with_header)


def with_caveats(html: str, status: int = 200) -> HTMLResponse:
    """Adds those that the template has given no place, at the top of the page's main part."""
    missing = str(notices(*(each for each in noted_caveats() if str(escape(each)) in html)))
    main = html.find("<main")
    place = html.index(">", main) + 1 if main >= 0 else len(html)
    return HTMLResponse(html[:place] + missing + html[place:], status)
