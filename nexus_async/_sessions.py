"""Our own aiohttp sessions: one for each event loop, closed when that loop shuts down."""

from __future__ import annotations

import asyncio
import os
import ssl
from collections.abc import AsyncGenerator

import aiohttp

from nexus._environment import Network


class Sessions:
    """A session belongs to its loop, but a client may outlive many, or serve several at once."""

    def __init__(self, base_url: str) -> None:
        network = Network.from_environment(base_url)
        self.proxy = network.proxy
        uses_tls = any(url.startswith("https:") for url in (base_url, network.proxy or ""))
        self._ca_bundle = network.ca_bundle if uses_tls else None
        self._tls: ssl.SSLContext | None = None
        self._by_loop: dict[
            asyncio.AbstractEventLoop,
            tuple[aiohttp.ClientSession, AsyncGenerator[aiohttp.ClientSession]],
        ] = {}

    async def current(self) -> aiohttp.ClientSession:
        """The session of the running loop."""
        if self._tls is None and self._ca_bundle is not None:
            self._tls = await asyncio.to_thread(_tls_context, self._ca_bundle)
        loop = asyncio.get_running_loop()
        if loop not in self._by_loop:
            for other in list(self._by_loop):
                if other.is_closed():
                    self._by_loop.pop(other, None)
            lifetime = _lifetime(self._tls)
            self._by_loop[loop] = await anext(lifetime), lifetime
        return self._by_loop[loop][0]

    async def close(self) -> None:
        """Close the running loop's session. Each other one is closed by its loop, once let go."""
        mine = self._by_loop.get(asyncio.get_running_loop())
        self._by_loop.clear()
        if mine is not None:
            await mine[1].aclose()


async def _lifetime(tls: ssl.SSLContext | None) -> AsyncGenerator[aiohttp.ClientSession]:
    """A generator, since a loop closes its generators when it shuts down or they are dropped."""
    # No limit: with aiohttp's default, the 101st stream would wait for another to end.
    connector = aiohttp.TCPConnector(limit=0, ssl=tls or True)
    jar = aiohttp.DummyCookieJar()
    async with aiohttp.ClientSession(connector=connector, cookie_jar=jar) as session:
        yield session


def _tls_context(ca_bundle: str) -> ssl.SSLContext:
    if os.path.isdir(ca_bundle):
        return ssl.create_default_context(capath=ca_bundle)
    try:
        return ssl.create_default_context(cafile=ca_bundle)
    except OSError as error:
        raise OSError(f"Cannot load the CA bundle {ca_bundle}: {error}") from None
