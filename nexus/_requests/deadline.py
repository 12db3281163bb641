"""Wall-clock deadlines for requests, with no thread.

A socket's timeout starts again at each read, so a peer that drips bytes outlasts it. Here every
read and write first sets the timeout to the time that is left.
"""

from __future__ import annotations

import http.client
import socket
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import urllib3.connection
from requests.adapters import HTTPAdapter

time_left: ContextVar[Callable[[], float]] = ContextVar("time_left")
"""Gives the seconds that the next read or write may take, or raises `TimeoutError`."""

_WRITE_SIZE = 2**16
_IDLE_CONNECTIONS = 128  # kept for reuse; more may be open at once


class _BoundedReader(socket.SocketIO):
    _sock: socket.socket
    at_end = False

    def readinto(self, buffer: Any) -> int | None:
        self._sock.settimeout(time_left.get()())
        size = super().readinto(buffer)
        self.at_end = size == 0
        return size


def bound(response: http.client.HTTPResponse) -> None:
    """Put the remaining reads of `response` under `time_left`."""
    # Changed in place, since the buffer above it may already hold a part of the body.
    if type(reader := getattr(response.fp, "raw", None)) is socket.SocketIO:
        reader.__class__ = _BoundedReader


class _Response(http.client.HTTPResponse):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        bound(self)

    def begin(self) -> None:
        """Read the head. The base class takes an interim one, or half of one, for the answer's."""
        reader = self.fp.raw
        super().begin()
        while 102 <= self.status < 200:
            self.headers = None  # type: ignore[assignment]  # else `begin` does nothing
            super().begin()
        if isinstance(reader, _BoundedReader) and reader.at_end:
            raise http.client.HTTPException("the connection closed within the answer's head")


class _Connection(urllib3.connection.HTTPConnection):
    response_class = _Response

    def _new_conn(self) -> socket.socket:
        sock = super()._new_conn()
        try:
            sock.settimeout(time_left.get()())  # for the TLS handshake
        except TimeoutError:
            sock.close()
            raise
        return sock

    def send(self, data: Any) -> None:
        view = memoryview(data)
        for start in range(0, len(view), _WRITE_SIZE):
            if self.sock is not None:
                self.sock.settimeout(time_left.get()())
            super().send(view[start : start + _WRITE_SIZE])


class _SecureConnection(_Connection, urllib3.connection.HTTPSConnection):
    pass


class _Pool(urllib3.HTTPConnectionPool):
    ConnectionCls = _Connection


class _SecurePool(urllib3.HTTPSConnectionPool):
    ConnectionCls = _SecureConnection


class DeadlineAdapter(HTTPAdapter):
    """An adapter whose uploads and answers, headers included, are all under `time_left`."""

    def __init__(self) -> None:
        super().__init__(pool_maxsize=_IDLE_CONNECTIONS)
        _use_our_pools(self.poolmanager)
        self._pool: Any = None

    def get_connection_with_tls_context(self, *args: Any, **kwargs: Any) -> Any:
        # An adapter serves one client, with one origin and fixed settings: one look-up will do.
        if (pool := self._pool) is None:
            pool = self._pool = super().get_connection_with_tls_context(*args, **kwargs)
        return pool

    def close(self) -> None:
        pool, self._pool = self._pool, None
        super().close()
        if pool is not None:  # urllib3 only lets go of it, and every stream object still holds it
            pool.close()

    def proxy_manager_for(self, proxy: str, **proxy_kwargs: Any) -> Any:
        manager = super().proxy_manager_for(proxy, **proxy_kwargs)
        if isinstance(manager, urllib3.ProxyManager):  # a SOCKS manager needs its own classes
            _use_our_pools(manager)
        return manager


def _use_our_pools(manager: urllib3.PoolManager) -> None:
    manager.pool_classes_by_scheme = {"http": _Pool, "https": _SecurePool}
