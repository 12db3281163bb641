"""Reads the body of one response from aiohttp, as it arrives."""

from __future__ import annotations

import asyncio
import io

import aiohttp

from nexus._core.http import body
from nexus_async._aiohttp.timeouts import Timeouts

_FRAMING_HEADERS = ("content-length", "transfer-encoding")


class AsyncBodyReader:
    """The body of one response.

    It watches the socket itself, for two reasons. aiohttp does not wake a reader after a malformed
    chunk, and it treats a reset as the normal end of a body that has no length.
    """

    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self._response = response
        self._content = response.content
        # A caller's middleware may have read the body. Only the private `_body` can still give it
        # once the connection is released.
        self._read_ahead = (response._body or b"") if self._content.at_eof() else b""
        self._inflater = body.Inflater.for_response(response.headers)
        protocol = getattr(response.connection, "protocol", None)  # none once all has arrived
        self._lost: asyncio.Future[None] | None = None if protocol is None else protocol.closed
        if self._lost is not None:
            self._lost.add_done_callback(self._wake)
        self._timeouts = Timeouts.current()

    async def read(self, timeout: float | None) -> bytes:
        """What has arrived, once anything has. At the end the connection returns to its pool."""
        while self._inflater is None or (piece := self._inflater.take()) is None:
            if self._content.at_eof():
                data, self._read_ahead = self._read_ahead, b""
            # Private. The public `read_nowait` raises after a cut, and loses the bytes before it.
            elif not (data := self._content._read_nowait(-1)):
                data = await (self._content.readany() if timeout is None else self._wait(timeout))
            if not data and self._was_reset():
                raise ConnectionResetError("the connection was reset before the body's end")
            if self._inflater is None:
                return data
            self._inflater.add(data)
        return piece

    def close(self) -> None:
        if not self._response.closed:  # as it is once the whole body has arrived
            self._response.close()
        # A reused socket must not collect a callback for each response. A closed one may have
        # outlived its loop, where adding a callback would raise.
        if self._lost is not None and not self._lost.done():
            self._lost.remove_done_callback(self._wake)
            self._lost.remove_done_callback(_failure_of)
            self._lost.add_done_callback(_failure_of)

    async def _wait(self, timeout: float) -> bytes:
        self._timeouts.start(timeout, self._time_out)
        try:
            return await self._content.readany()
        finally:
            self._timeouts.stop(self._time_out)

    def _time_out(self) -> None:
        self._content.set_exception(TimeoutError())

    def _wake(self, lost: asyncio.Future[None]) -> None:
        failure = _failure_of(lost) or ConnectionError("the connection closed within the body")
        if not self._content.is_eof() and self._content.exception() is None:
            self._content.set_exception(failure)

    def _was_reset(self) -> bool:
        if self._lost is None or not self._lost.done() or _failure_of(self._lost) is None:
            return False
        return not any(name in self._response.headers for name in _FRAMING_HEADERS)


def arrived_body(response: aiohttp.ClientResponse) -> bytes:
    """The body if it came whole and uncompressed with the headers, as most do. Otherwise `b""`."""
    is_ready = response.content.is_eof() and "content-encoding" not in response.headers
    is_small = response.content.total_bytes <= body.MAX_BODY_SIZE
    return response.content.read_nowait() if is_ready and is_small else b""


async def read_all(response: aiohttp.ClientResponse) -> bytes:
    """Wait for the whole body, and release its connection."""
    reader, buffer = AsyncBodyReader(response), io.BytesIO()
    try:
        while piece := await reader.read(None):
            body.collect(buffer, piece)
    finally:
        reader.close()
    return buffer.getvalue()


def _failure_of(lost: asyncio.Future[None]) -> BaseException | None:
    """Why a socket closed. Asking also keeps asyncio from logging that nobody did."""
    return None if lost.cancelled() else lost.exception()
