"""urllib3's connections and pools, changed to keep our guarantees.

A connection obeys the deadline, probes its peer, and is retired before the server closes it. A pool
takes no lock, so Ctrl-C can never leave one held.
"""

from __future__ import annotations

import contextlib
import http.client
import math
import queue
import socket
import time
from typing import TYPE_CHECKING, Any

import urllib3

from nexus._requests.network import enable_keepalive, safe_idle_time
from nexus._requests.reader import TimedReader, current_deadline, time_left

_WRITE_SIZE = 2**16


def _unpatched(cls: type) -> Any:
    """urllib3's own class behind `cls`, which is a stub while a recorder such as VCR.py is on."""
    return next(base for base in cls.__mro__ if base.__module__ == "urllib3.connection")


def are_intercepted() -> bool:
    """Whether a recorder has replaced urllib3's connections. Ours would bypass it."""
    return urllib3.HTTPConnectionPool.ConnectionCls is not HTTPConnection


if TYPE_CHECKING:
    from urllib3.connection import HTTPConnection, HTTPSConnection
else:  # this module can be imported while a recorder is on, and it outlives the recorder
    HTTPConnection = _unpatched(urllib3.HTTPConnectionPool.ConnectionCls)
    HTTPSConnection = _unpatched(urllib3.HTTPSConnectionPool.ConnectionCls)


class _TimedResponse(http.client.HTTPResponse):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._reader = TimedReader.of(self)  # here, as a proxy's response is read without `begin`

    def begin(self) -> None:
        """Read the headers. The base class accepts an interim response, or half of the headers."""
        super().begin()
        while 102 <= self.status < 200:
            self.headers = None  # type: ignore[assignment]  # otherwise `begin` does nothing
            super().begin()
        if self._reader is not None and self._reader.at_end:
            raise http.client.HTTPException("the connection closed within the response's headers")


class _TimedConnection(HTTPConnection):
    response_class = _TimedResponse
    _retires_at = math.inf

    @property
    def is_connected(self) -> bool:
        return time.monotonic() < self._retires_at and super().is_connected

    def connect(self) -> None:
        """Give a failed proxy or TLS handshake the class which says that nothing was sent."""
        try:
            super().connect()
        except (OSError, http.client.HTTPException) as error:
            raise urllib3.exceptions.NewConnectionError(self, f"No connection: {error}") from error

    def _new_conn(self) -> socket.socket:
        # A private hook of urllib3. It is the only place between the TCP and TLS handshakes, and
        # the second one must not get a whole new timeout.
        sock = super()._new_conn()
        try:
            enable_keepalive(sock)
            sock.settimeout(time_left(current_deadline.get()))
        except BaseException:
            sock.close()
            raise
        return sock

    def send(self, data: Any) -> None:
        view, deadline = memoryview(data), current_deadline.get()
        for start in range(0, len(view), _WRITE_SIZE):
            if self.sock is not None:
                self.sock.settimeout(time_left(deadline))
            super().send(view[start : start + _WRITE_SIZE])

    def getresponse(self) -> urllib3.HTTPResponse:  # type: ignore[override]
        response = super().getresponse()
        self._retires_at = time.monotonic() + safe_idle_time(response.headers.get("keep-alive"))
        return response


class _TimedTLSConnection(_TimedConnection, HTTPSConnection):
    pass


class IdleConnections:
    """Stands in for a pool's `LifoQueue`, using only operations that are atomic in Python."""

    def __init__(self, maxsize: int) -> None:
        self._idle: list[HTTPConnection] = []
        self._limit = maxsize

    def get(self, block: bool = False, timeout: float | None = None) -> HTTPConnection:
        try:
            return self._idle.pop()
        except IndexError:
            raise queue.Empty from None

    def put(self, connection: HTTPConnection | None, block: bool = False) -> None:
        if connection is not None:  # urllib3 uses `None` for a free place
            self._idle.append(connection)
            self._trim()

    def retire(self) -> None:
        """Close every connection, now or when it comes back. A call in progress can still work."""
        self._limit = 0
        self._trim()

    def _trim(self) -> None:
        while len(self._idle) > self._limit:
            with contextlib.suppress(IndexError):  # another thread took the last one
                self._idle.pop(0).close()


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _TimedConnection
    QueueCls = IdleConnections  # type: ignore[assignment]


class _TLSPool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _TimedTLSConnection
    QueueCls = IdleConnections  # type: ignore[assignment]


POOL_CLASSES = {"http": _Pool, "https": _TLSPool}
