"""The client's own aiohttp sessions: one for each event loop, closed when that loop shuts down."""

from __future__ import annotations

import asyncio
import socket
import time
from collections.abc import AsyncGenerator

import aiohttp

from nexus._core.process import PerProcess
from nexus._requests.network import enable_keepalive, is_readable

_LONGEST_HEADER = 2**16  # as in the sync client; aiohttp's own limit is below some real headers

_Entry = tuple[aiohttp.ClientSession, AsyncGenerator[aiohttp.ClientSession, None]]


class LoopSessions:
    """A session belongs to its loop, but a client may outlive many, or serve several at once."""

    def __init__(self) -> None:
        self._open: PerProcess[dict[asyncio.AbstractEventLoop, _Entry]] = PerProcess(dict)

    async def current(self) -> aiohttp.ClientSession:
        """The session of the running loop."""
        sessions, loop = self._open.get(), asyncio.get_running_loop()
        if (entry := sessions.get(loop)) is None:
            for other in list(sessions):
                if other.is_closed():
                    sessions.pop(other, None)
            lifetime = _lifetime()
            entry = sessions[loop] = await anext(lifetime), lifetime
        return entry[0]

    async def close(self) -> None:
        """Close the running loop's session. Each other loop closes its own, once we drop it."""
        sessions = self._open.get()
        mine = sessions.get(asyncio.get_running_loop())
        sessions.clear()
        if mine is not None:
            await mine[1].aclose()


def drop_stale_sockets(session: aiohttp.ClientSession, key: object, idle_limit: float) -> None:
    """Make sure that the next idle connection is safe to use. A `key` of `None` means any host.

    aiohttp does not read the server's `Keep-Alive` header, and it learns that a socket has closed
    only when the loop next polls it. Its pool, `_conns`, is private, and has no public view.
    """
    pools = {} if session.connector is None else session.connector._conns
    for each, idle in pools.items():
        for protocol, idle_since in idle if key is None or key == each else ():
            if protocol.transport is None or not protocol.is_connected():
                continue
            sock = protocol.transport.get_extra_info("socket")
            if time.monotonic() - idle_since < idle_limit and sock and not is_readable(sock):
                break  # aiohttp takes the first one that is open
            protocol.transport.abort()
            protocol.close()


async def _lifetime() -> AsyncGenerator[aiohttp.ClientSession]:
    """A generator, because a loop closes its generators when it shuts down or they are dropped."""
    # The request chain limits the calls. aiohttp's limit would also count the open streams.
    connector = aiohttp.TCPConnector(limit=0, socket_factory=_new_socket)
    async with aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        max_line_size=_LONGEST_HEADER,
        max_field_size=_LONGEST_HEADER,
    ) as session:
        # Private, with no public switch. aiohttp would send a DELETE a second time on its own.
        session._retry_connection = False
        yield session


def _new_socket(address: aiohttp.AddrInfoType) -> socket.socket:
    sock = socket.socket(*address[:3])
    enable_keepalive(sock)
    return sock
