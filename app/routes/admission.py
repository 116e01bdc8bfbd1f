"""Which requests are worked on, and for how long, so that none can hold up the rest."""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager

from fastapi import Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.routes.errors import error_response
from app.routes.guards import HEALTH
from app.routes.status import POLLED
from indexer.deadline import Deadline, StoppedError, deadline_in

FRESH, SLOW = 3, 3
"""The requests of each sort that one lane works on at once."""
FRESH_SECONDS = 0.5
OUSTED_SECONDS = 3
"""A request that finds no place among the slow for so long gives way to those that wait."""
MAX_WAITING = 200

_READING = (
    *("/xref/", "/raw/", "/goto/", "/api/definitions"),
    *(f"/fragment/{each}/" for each in ("chunk", "text", "card", "version")),
)
_UNQUEUED = "/static/", "/swagger/"
_CHEAP = "/", "/api/v1/system/ping", "/api/status", POLLED, HEALTH
_BUSY = "the server is busy: try again in a few seconds"


class _Lane:
    """Nobody knows what a request will cost. One that proves slow leaves its place to the next."""

    def __init__(self) -> None:
        self._fresh, self._slow = asyncio.Semaphore(FRESH), asyncio.Semaphore(SLOW)
        self._waiting = 0

    @property
    def is_full(self) -> bool:
        return self._waiting >= MAX_WAITING

    @asynccontextmanager
    async def place(self, deadline: Deadline) -> AsyncIterator[None]:
        self._waiting += 1
        try:
            async with asyncio.timeout(deadline.seconds_left):
                await self._fresh.acquire()
        except TimeoutError:
            raise StoppedError from None
        finally:
            self._waiting -= 1
        held = [self._fresh]
        watch = asyncio.create_task(self._move_when_slow(held, deadline))
        try:
            yield
        finally:
            watch.cancel()
            held[0].release()

    async def _move_when_slow(self, held: list[asyncio.Semaphore], deadline: Deadline) -> None:
        ousted_at = time.monotonic() + OUSTED_SECONDS
        await asyncio.sleep(FRESH_SECONDS)
        while self._slow.locked():
            if self._waiting and time.monotonic() > ousted_at:
                deadline.withdraw()
            await asyncio.sleep(FRESH_SECONDS)
        await self._slow.acquire()
        held.pop().release()
        held.append(self._slow)


class Admission:
    """It stops work whose client has left or whose time is up, and refuses what cannot wait.

    Reading has a lane of its own, beside that of searches. A POST has its own limits.
    """

    def __init__(self, app: ASGIApp, seconds: float) -> None:
        self._app, self._seconds = app, seconds
        self._reading, self._searching = _Lane(), _Lane()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope["path"].removeprefix(scope["root_path"]) if scope["type"] == "http" else ""
        lane = self._reading if path in _CHEAP or path.startswith(_READING) else self._searching
        if not path or scope["method"] != "GET" or path.startswith(_UNQUEUED):
            await self._app(scope, receive, send)
        elif lane.is_full:
            await _refuse(_BUSY, scope, receive, send)
        elif path in (HEALTH, POLLED):
            await self._app(scope, receive, send)
        else:
            with deadline_in(self._seconds) as deadline:
                await self._admit(lane, deadline, scope, receive, send)

    async def _admit(
        self, lane: _Lane, deadline: Deadline, scope: Scope, receive: Receive, send: Send
    ) -> None:
        left = asyncio.create_task(until_client_leaves(receive, deadline.withdraw))
        place, started, is_answering = AsyncExitStack(), time.monotonic(), False
        waited = math.inf

        async def answer(message: Message) -> None:
            """A long page is sent as fast as its client reads, which must cost nobody a place."""
            nonlocal is_answering
            if not is_answering:
                if deadline.is_withdrawn:  # The rest of a long page would be cut off.
                    raise StoppedError
                is_answering = True
                deadline.lift()
                await place.aclose()
            await send(message)

        try:
            async with place:
                await place.enter_async_context(lane.place(deadline))
                waited = time.monotonic() - started
                if deadline.is_over:
                    raise StoppedError
                await self._app(scope, lambda: asyncio.shield(left), answer)
        except* StoppedError:
            is_late = time.monotonic() - started >= self._seconds > 2 * waited
            if not is_answering:
                why = (
                    f"this takes more than {self._seconds:g} s: ask for less" if is_late else _BUSY
                )
                await _refuse(why, scope, receive, send)
        except* asyncio.CancelledError:
            if not is_answering:
                await _refuse("the server is stopping", scope, receive, send)
        finally:
            left.cancel()


async def until_client_leaves(receive: Receive, then: Callable[[], None]) -> Message:
    while (message := await receive())["type"] != "http.disconnect":
        pass
    then()
    return message


async def _refuse(why: str, scope: Scope, receive: Receive, send: Send) -> None:
    await error_response(Request(scope), 503, why, is_passing=True)(scope, receive, send)
