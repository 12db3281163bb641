"""Streams to iterate. Each holds a connection until it is read to its end, or closed."""

from __future__ import annotations

import asyncio  # async only
from collections.abc import AsyncIterator, Mapping
from typing import TYPE_CHECKING, Final, Self, TypeVar

from nexus._core.http.streams import StreamReader
from nexus._headers import Headers

if TYPE_CHECKING:
    from nexus_async._driver import AsyncDriver

T = TypeVar("T")

# These describe one hop, or the bytes before they were decoded, or are meant for this client alone.
_NOT_FORWARDED: Final = frozenset(
    {
        *("connection", "keep-alive", "proxy-authenticate", "proxy-authorization"),
        *("proxy-connection", "te", "trailer", "trailers", "transfer-encoding", "upgrade"),
        *("content-length", "content-encoding", "set-cookie"),
    }
)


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


class AsyncRawStream(AsyncEventStream[bytes]):
    """A response's bytes, for passing on. They are not parsed, and a cut is not resumed."""

    @property
    def status_code(self) -> int:
        """The HTTP status, always a 2xx: any other was raised."""
        return self._reader.response.status

    @property
    def headers(self) -> Mapping[str, str]:
        """The headers that are fit to pass on with the bytes. Look-ups ignore case."""
        headers = Headers(self._reader.response.headers.items())
        named = {name.strip() for name in headers.get("connection", "").lower().split(",")}
        dropped = _NOT_FORWARDED | named
        return Headers((name, value) for name, value in headers.items() if name not in dropped)

    @property
    def is_ui_message_stream(self) -> bool:
        """Whether the protocol's header got here. If not, a proxy has rewritten the response."""
        return "x-vercel-ai-ui-message-stream" in self._reader.response.headers
