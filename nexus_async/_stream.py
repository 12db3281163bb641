"""Streams to iterate. Each holds a connection until it is read to its end, or closed."""

from __future__ import annotations

import asyncio  # async only
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING, Self, TypeVar

from nexus._core.http.streams import RawResponseMixin, StreamReader

if TYPE_CHECKING:
    from nexus_async._aiohttp.driver import AsyncDriver

T = TypeVar("T")


class AsyncEventStream(AsyncIterator[T]):
    """What the server sends, as it arrives. Leaving its `async with` block closes it."""

    def __init__(self, driver: AsyncDriver, reader: StreamReader[T]) -> None:
        self._driver = driver
        self._reader = reader
        self._feed = reader.feed()

    async def __anext__(self) -> T:
        if (item := await self._next_item()) is None:
            raise StopAsyncIteration
        return item

    async def _next_item(self) -> T | None:
        reader = self._reader
        reader.check_free()
        reader.being_read = True
        try:
            item = None if reader.closed else await self._driver.pull(self._feed)
        finally:
            reader.being_read = False
        if item is None:
            reader.check_end()
        return item

    async def close(self) -> None:
        """Close the connection at once. The server continues its work."""
        self._reader.close()
        await asyncio.sleep(0)  # the socket closes on the loop's next turn  # async only

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()


class AsyncRawStream(RawResponseMixin, AsyncEventStream[bytes]):
    """A response's bytes, for passing on. They are not parsed, and a cut is not resumed."""
