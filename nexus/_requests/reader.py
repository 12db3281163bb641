"""Reads one response as it arrives, within a wall-clock deadline and with no extra thread.

A socket's timeout starts again at each read, so a peer that drips bytes outlasts it. So every read,
and every write of a connection, first sets the timeout to the time that is left.
"""

from __future__ import annotations

import contextlib
import http.client
import io
import re
import socket
import threading
import time
from contextvars import ContextVar
from typing import Any

import requests
import urllib3

from nexus._core.http import body

_CHUNK_START = re.compile(rb"\r\n([\da-fA-F]{1,8})\r\n")  # with the end of the chunk before it


current_deadline: ContextVar[float] = ContextVar("current_deadline")
"""The deadline of the request that is being sent. requests has no way to pass it down."""


def time_left(deadline: float) -> float:
    """The seconds until `deadline`. Raises `TimeoutError` if there are none."""
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds


class TimedReader(socket.SocketIO):
    """The raw reader under a response. It obeys a deadline, and then a limit on silence."""

    _sock: socket.socket
    deadline: float | None = None
    is_paused = False
    at_end = False

    @classmethod
    def of(cls, response: http.client.HTTPResponse) -> TimedReader | None:
        """The reader of `response`, put under the current deadline. A mock has none."""
        reader = getattr(response.fp, "raw", None)
        if type(reader) is socket.SocketIO:
            # Changed in place, because the buffer above it may already hold a part of the body.
            reader.__class__ = cls
            reader.deadline = current_deadline.get()  # type: ignore[attr-defined]
        return reader if isinstance(reader, cls) else None

    def limit_silence(self, seconds: float) -> None:
        """Replace the deadline with a limit on each single read."""
        self.deadline = None
        if not self.closed:  # once it is, the socket may be serving another request
            self._sock.settimeout(seconds)

    def readinto(self, buffer: Any) -> int | None:
        if self.is_paused:
            return None  # to the buffer above, this means that nothing has arrived yet
        if self.deadline is not None:
            self._sock.settimeout(time_left(self.deadline))
        size = super().readinto(buffer)
        self.at_end = size == 0
        return size


class BodyReader:
    """The body of one response. One thread reads it, and any thread may close it."""

    def __init__(self, raw: urllib3.HTTPResponse) -> None:
        self._raw = raw
        self._inflater = body.Inflater.for_response(raw.headers)
        self._in_use = threading.Lock()
        self._closed = False
        self._silence: float | None = None
        original = _stdlib_response(raw)
        self._timed = None if original is None else TimedReader.of(original)
        # A stream is many small chunks, and urllib3's work on each would double their cost.
        self._chunked = original if raw.chunked else None

    def read(self, silence: float | None = None) -> bytes:
        """What has arrived, once anything has. At the end the connection returns to its pool.

        Without a limit on `silence`, the request's deadline applies.
        """
        try:
            with self._in_use:
                if silence != self._silence and silence is not None and self._timed is not None:
                    self._timed.limit_silence(silence)
                    self._silence = silence
                if self._inflater is None:
                    return self._receive()
                while (piece := self._inflater.take()) is None:
                    self._inflater.add(self._receive())
                return piece
        finally:
            if self._closed:
                self.close()

    def close(self) -> None:
        self._closed = True
        if self._in_use.acquire(blocking=False):
            try:
                self._raw.close()
                self._raw.release_conn()
            finally:
                self._in_use.release()
        else:  # wake the reading thread, which then closes the response itself
            with contextlib.suppress(OSError, ValueError, RuntimeError):
                self._raw.shutdown()

    def _receive(self) -> bytes:
        if self._chunked is not None and (data := self._chunked.read1(body.READ_SIZE)):
            return data + self._buffered_chunks(self._chunked)
        if self._raw.length_remaining == 0 and self._raw.isclosed():  # the usual end, made cheap
            return b""
        return self._raw.read1(body.READ_SIZE, decode_content=False) or b""

    def _buffered_chunks(self, response: http.client.HTTPResponse) -> bytes:
        """The whole HTTP chunks that have already arrived. This never waits for more.

        `http.client` returns one chunk for each read. When the reader is behind the server, taking
        them all saves a trip through the driver for each.
        """
        if response.chunk_left != 0 or self._timed is None:
            return b""
        self._timed.is_paused = True
        buffered = response.fp.peek()
        self._timed.is_paused = False
        chunks, end = [], 0
        while start := _CHUNK_START.match(buffered, end):
            stop = start.end() + int(start[1], 16)
            if not start.end() < stop <= len(buffered):  # the closing chunk, or a partial one
                break
            chunks.append(buffered[start.end() : stop])
            end = stop
        response.fp.read(end)
        return b"".join(chunks)


def keep_body_unread(response: requests.Response, **_: object) -> None:
    """A hook that stops `Session.send` from reading a redirect's body, and from storing cookies."""
    if response.status_code // 100 == 3:
        response.headers.pop("location", None)
    if (original := _stdlib_response(response.raw)) is not None:
        del original.msg["set-cookie"]
        TimedReader.of(original)


def unread_response(response: requests.Response) -> urllib3.HTTPResponse:
    """The response with its whole body still to read, even from a hook, a cache or a recorder."""
    # `_content` is private in requests. No public name tells this without reading the body.
    if response._content is False and isinstance(response.raw, urllib3.HTTPResponse):
        return response.raw
    content, headers = response.content, urllib3.HTTPHeaderDict(response.headers)
    headers.discard("content-encoding")
    headers.discard("transfer-encoding")
    headers["content-length"] = str(len(content))
    file = io.BytesIO(content)
    return urllib3.HTTPResponse(file, headers, response.status_code, preload_content=False)


def _stdlib_response(raw: urllib3.HTTPResponse) -> http.client.HTTPResponse | None:
    """The standard library's response under `raw`. A mocked response has none.

    The attribute is private in urllib3. It is the only way to the socket of a caller's session,
    which the deadline needs.
    """
    original = getattr(raw, "_original_response", None)
    return original if isinstance(original, http.client.HTTPResponse) else None
