"""Reads the body of one answer from urllib3, as it arrives."""

from __future__ import annotations

import contextlib
import http.client
import threading

import urllib3

from nexus._core.http import body


class Connection:
    """The body of one answer. One thread reads it, and any may close it."""

    def __init__(self, raw: urllib3.HTTPResponse) -> None:
        self._raw = raw
        self._inflater = body.Inflater.for_response(raw.headers)
        self._in_use = threading.Lock()
        self._closed = False
        # A stream is many small chunks, and urllib3's work on each would double their cost.
        self._bare = stdlib_response(raw) if raw.chunked else None

    def read(self) -> bytes:
        """What has arrived, once anything has. At the end the connection goes back to its pool."""
        self._in_use.acquire()
        try:
            while self._inflater is None or (piece := self._inflater.take()) is None:
                data = b"" if self._bare is None else self._bare.read1(body.READ_SIZE)
                data = data or self._raw.read1(body.READ_SIZE, decode_content=False) or b""
                if self._inflater is None:
                    return data
                self._inflater.add(data)
            return piece
        finally:
            self._in_use.release()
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
        else:  # wake the reader, which then closes the response itself
            with contextlib.suppress(OSError, ValueError, RuntimeError):
                self._raw.shutdown()


def stdlib_response(raw: urllib3.HTTPResponse) -> http.client.HTTPResponse | None:
    """The standard library's response under `raw`. A mocked response has none."""
    original = getattr(raw, "_original_response", None)
    return original if isinstance(original, http.client.HTTPResponse) else None
