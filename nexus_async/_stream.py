"""Streams to iterate. Each holds a connection until it is read to its end, or closed."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Self, TypeVar

from nexus._core.http.streams import ALREADY_BEING_READ, RawResponseMixin, StreamReader

if TYPE_CHECKING:
    from nexus_async._aiohttp.driver import AsyncDriver

T = TypeVar("T")


class AsyncEventStream(AsyncIterator[T]):
    """What the server sends, as it arrives. Use it in `async with`, which hangs up on leaving."""

    def __init__(self, driver: AsyncDriver, source: StreamReader[T]) -> None:
        self._driver = driver
        self._reader = source
        self._feed = source.feed()

    async def __anext__(self) -> T:
        source = self._reader
        if source.being_read:
            raise RuntimeError(ALREADY_BEING_READ)
        source.being_read = True
        try:
            item = None if source.closed else await self._driver.pull(self._feed)
        finally:
            source.being_read = False
        if item is None:
            source.check_end()
            raise StopAsyncIteration
        return item

    async def close(self) -> None:
        """Hang up at once. The server goes on with its work."""
        self._reader.close()
        await asyncio.sleep(0)  # asyncio closes a socket on the loop's next turn

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()


class AsyncRawStream(RawResponseMixin, AsyncEventStream[bytes]):
    """An answer's bytes, unparsed and with no resuming, for passing on."""
