"""Our own aiohttp sessions: one for each event loop, closed when that loop shuts down."""

from __future__ import annotations

import asyncio
import os
import ssl
import threading
from collections.abc import AsyncGenerator

import aiohttp

from nexus._requests.environment import Network

_LONGEST_HEADER = 2**16  # as in the sync client; aiohttp's own limit is below some real headers


class Sessions:
    """A session belongs to its loop, but a client may outlive many, or serve several at once."""

    def __init__(self, base_url: str) -> None:
        network = Network.from_environment(base_url)
        self.proxy = network.proxy
        uses_tls = any(url.startswith("https:") for url in (base_url, network.proxy or ""))
        self._ca_bundle = network.ca_bundle if uses_tls else None
        self._tls: ssl.SSLContext | None = None
        self._loading_tls = threading.Lock()
        # By process too: after a fork, the pooled sockets are the parent's.
        self._open: dict[
            tuple[int, asyncio.AbstractEventLoop],
            tuple[aiohttp.ClientSession, AsyncGenerator[aiohttp.ClientSession]],
        ] = {}

    async def current(self) -> aiohttp.ClientSession:
        """The session of the running loop."""
        if self._tls is None and self._ca_bundle is not None:
            await asyncio.to_thread(self._load_tls, self._ca_bundle)
        here = os.getpid(), asyncio.get_running_loop()
        if (entry := self._open.get(here)) is None:
            for pid, loop in list(self._open):
                if loop.is_closed():
                    self._open.pop((pid, loop), None)
            lifetime = _lifetime(self._tls)
            entry = self._open[here] = await anext(lifetime), lifetime
        return entry[0]

    async def close(self) -> None:
        """Close the running loop's session. Each other one is closed by its loop, once let go."""
        mine = self._open.get((os.getpid(), asyncio.get_running_loop()))
        self._open = {key: kept for key, kept in self._open.copy().items() if key[0] != os.getpid()}
        if mine is not None:
            await mine[1].aclose()

    def _load_tls(self, ca_bundle: str) -> None:
        with self._loading_tls:  # it is slow, and a program's first calls often come at once
            self._tls = self._tls or _tls_context(ca_bundle)


async def _lifetime(tls: ssl.SSLContext | None) -> AsyncGenerator[aiohttp.ClientSession]:
    """A generator, since a loop closes its generators when it shuts down or they are dropped."""
    # No limit: with aiohttp's default, the 101st stream would wait for another to end.
    connector = aiohttp.TCPConnector(limit=0, ssl=tls or True)
    async with aiohttp.ClientSession(
        connector=connector,
        cookie_jar=aiohttp.DummyCookieJar(),
        max_line_size=_LONGEST_HEADER,
        max_field_size=_LONGEST_HEADER,
    ) as session:
        session._retry_connection = False  # it would repeat an idempotent request on its own
        yield session


def _tls_context(ca_bundle: str) -> ssl.SSLContext:
    if os.path.isdir(ca_bundle):
        return ssl.create_default_context(capath=ca_bundle)
    try:
        return ssl.create_default_context(cafile=ca_bundle)
    except OSError as error:
        raise OSError(f"Cannot load the CA bundle {ca_bundle}: {error}") from None
