"""What every request passes through: who may ask, and what every answer carries."""

import base64
import binascii
import secrets
from fnmatch import fnmatchcase
from urllib.parse import urlsplit, urlunsplit
from zlib import crc32

from fastapi import Request
from fastapi.responses import JSONResponse, PlainTextResponse, Response
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.routes import pending
from app.settings import Settings

HEALTH = "/healthz"
SECURITY_HEADERS = {
    # Style attributes carry sizes, and Swagger UI has images in its stylesheet.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; style-src-attr 'unsafe-inline';"
        " img-src 'self' data:; connect-src 'self'; form-action 'self'; base-uri 'none';"
        " frame-ancestors 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


class RootPath:
    """Takes a path with or without the prefix, since some proxies strip it and some do not.

    As the outermost guard, it also adds the security headers to every answer, and keeps the
    addresses in answers right behind a proxy that speaks TLS.
    """

    def __init__(self, app: ASGIApp, root_path: str) -> None:
        self._app = app
        self._root = root_path

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(SECURITY_HEADERS)
                if "location" in headers:
                    headers["location"] = _without_origin(headers["location"])
            await send(message)

        if scope["type"] == "http":
            root, path = self._root, scope["path"]
            has_root = f"{path}/".startswith(f"{root}/")
            inner = (path.removeprefix(root) if has_root else path) or "/"
            # The server drops the body of an answer to HEAD.
            method = "GET" if scope["method"] == "HEAD" else scope["method"]
            scope.setdefault("state", {})
            scope = {**scope, "root_path": root, "path": root + inner, "method": method}
            # uvicorn believes only a proxy on loopback, but a false claim misleads just its sender.
            if Headers(scope=scope).get("x-forwarded-proto") == "https":
                scope["scheme"] = "https"
        await self._app(scope, receive, with_headers)


def _without_origin(address: str) -> str:
    """Every redirect stays on this server, whose scheme and port only the client knows for sure."""
    parts = urlsplit(address)
    return urlunsplit(("", "", "/" + parts.path.lstrip("/"), parts.query, parts.fragment))


class AccessControl:
    """Lets in only the allowed hosts and, if there is a token, those who have it.

    No other site may write, or reach the tools for agents.
    """

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._hosts = settings.hosts_in_force
        self._token = settings.token.get_secret_value().encode() if settings.token else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_open = scope["type"] != "http" or scope["path"] == scope["root_path"] + HEALTH
        refusal = None if is_open else self._refusal(Request(scope))
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, request: Request) -> Response | None:
        header = request.headers.get("host", "").lower()
        host = header[1:].partition("]")[0] if header.startswith("[") else header.partition(":")[0]
        if not any(fnmatchcase(host, allowed) for allowed in self._hosts):
            return _refuse(
                request, 400, "this host name is not allowed: add it to LLXR_ALLOWED_HOSTS"
            )
        if self._token and not any(
            secrets.compare_digest(given, self._token) for given in _credentials(request.headers)
        ):
            response = _refuse(request, 401, "give the token, as a bearer token or as the password")
            response.headers["WWW-Authenticate"] = 'Basic realm="LLXR", charset="UTF-8"'
            return response
        is_reading = request.method in ("GET", "OPTIONS")
        is_for_agents = request.scope["path"] == f"{request.scope['root_path']}/mcp"
        if (is_for_agents or not is_reading) and _is_from_another_site(request.headers):
            return _refuse(request, 403, "a page of another site may not change anything here")
        return None


def _is_from_another_site(headers: Headers) -> bool:
    """A browser says so itself, or at least gives the page's origin. A program gives neither."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")


def _refuse(request: Request, status: int, detail: str) -> Response:
    """The refusal is no page, since a page's stylesheets would be refused as well."""
    is_api = request.scope["path"].startswith(f"{request.scope['root_path']}/api/")
    return JSONResponse({"detail": detail}, status) if is_api else PlainTextResponse(detail, status)


def _credentials(headers: Headers) -> list[bytes]:
    scheme, _, value = headers.get("authorization", "").partition(" ")
    given = value.strip().encode("latin-1")
    if scheme.lower() != "basic":
        return [given] if scheme.lower() == "bearer" else []
    try:
        user, _, password = base64.b64decode(given).partition(b":")
    except binascii.Error:
        return []
    return [password or user]


class ETags:
    """Gives each answer an ETag, and sends no body to a client that has it already."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        held: list[Message] = []

        async def tagged(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] == 200:
                held.append(message)
                return
            if held:
                start = held.pop()
                if _is_known(scope, MutableHeaders(scope=start), message):
                    start["status"], message = 304, {"type": "http.response.body"}
                await send(start)
            await send(message)

        await self._app(scope, receive, tagged)


def _is_known(scope: Scope, headers: MutableHeaders, body: Message) -> bool:
    """Sets the tag. It covers the body and what is pending, which change within a generation."""
    headers["Cache-Control"] = "private, no-cache"
    generation = scope.get("state", {}).get("generation")
    if generation is None or body.get("more_body"):
        return False
    checksum = crc32(body.get("body", b""), crc32(headers.get(pending.HEADER, "").encode()))
    headers["ETag"] = tag = f'W/"{generation}-{checksum:08x}"'
    is_known = tag in Headers(scope=scope).get("if-none-match", "")
    if is_known:
        del headers["Content-Length"]
    return is_known
