"""The pastes that are being received or worked on. One is kept only if its client gets the link."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException, Request

from app.routes.admission import until_client_leaves
from indexer.deadline import StoppedError, deadline_in

AT_ONCE = 2
MAX_WAITING = 8
"""This counts those that are still being sent, and those that are being worked on."""

_RETRY = {"Retry-After": "10"}


class PasteQueue:
    """Pastes have threads of their own, so that they hold up no other request."""

    def __init__(self) -> None:
        self._threads, self._waiting = CapacityLimiter(AT_ONCE), 0
        self._requests: set[asyncio.Task[object]] = set()

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        if self._waiting >= MAX_WAITING:
            raise HTTPException(429, "too many pastes are waiting", _RETRY)
        self._waiting += 1
        if request := asyncio.current_task():
            self._requests.add(request)
            request.add_done_callback(self._requests.discard)
        try:
            yield
        except (StoppedError, asyncio.CancelledError) as error:
            # Or else the client has left, and reads no answer.
            raise HTTPException(503, "the server is stopping", _RETRY) from error
        finally:
            self._waiting -= 1

    @asynccontextmanager
    async def storing(
        self, request: Request, add: Callable[[], str], undo: Callable[[str], None] | None = None
    ) -> AsyncIterator[str]:
        """Gives the path that `add` returns. If the block raises, `undo` is called with it.

        The work stops when the client leaves, or when a stopping server cancels the request.
        """
        with deadline_in() as deadline:
            left = asyncio.create_task(until_client_leaves(request.receive, deadline.withdraw))
            work = asyncio.create_task(to_thread.run_sync(add, limiter=self._threads))
            try:
                await asyncio.wait([work])
            except asyncio.CancelledError:
                deadline.withdraw()
                await asyncio.wait([work])
            finally:
                has_left = left.done()
                left.cancel()
        path = work.result()
        try:
            if has_left:
                raise StoppedError
            yield path
        except BaseException:
            if undo:
                await to_thread.run_sync(undo, path)
            raise

    async def until_empty(self) -> None:
        """A stopping server waits for this, or it would leave children and send no answer."""
        if self._requests:
            await asyncio.wait(self._requests)
