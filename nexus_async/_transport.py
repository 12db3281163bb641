"""HTTP through aiohttp. One step is one try, and no exception of the library gets out."""

from __future__ import annotations

import asyncio
import io
import time
from functools import partial
from typing import Any

from nexus._core import transfer
from nexus._core.credentials import CREDENTIAL_HEADERS
from nexus._core.steps import Read, Response, Send
from nexus._lazy import needs_extra

with needs_extra("async"):
    import aiohttp
    from aiohttp.http import HttpProcessingError
    from yarl import URL

    from nexus_async._sessions import Sessions

# `RuntimeError` is for a closed session or connection.
_FAILURES = (aiohttp.ClientError, HttpProcessingError, OSError, RuntimeError)
_NO_TIMEOUT = aiohttp.ClientTimeout()  # the step's own deadline is the only one
_LARGE_BODY = 2**20
_QUIET_SPELL = 0.02


class AsyncTransport:
    """Pools of connections to one origin, for any number of tasks and loops."""

    def __init__(self, base_url: str, session: aiohttp.ClientSession | None) -> None:
        if session is not None and not isinstance(session, aiohttp.ClientSession):
            kind = type(session).__name__
            raise TypeError(f"session must be an aiohttp.ClientSession, not {kind}")
        self._sessions = session or Sessions(base_url)
        self._last_send = 0.0

    async def send(self, step: Send) -> Response:
        deadline = asyncio.timeout(step.timeout)
        try:
            async with deadline:
                response = await self._open(step)
                if transfer.stays_open(step, response.status, response.headers):
                    return Response(response.status, response.headers, b"", Connection(response))
                try:
                    body = transfer.BodyBuffer()
                    while not response.content.at_eof():
                        body.add(await response.content.readany())
                finally:
                    response.close()  # at the body's end the connection is already in its pool
                return Response(response.status, response.headers, body.whole())
        except _FAILURES as error:
            is_late = deadline.expired()
            raise transfer.timed_out(step) if is_late else transfer.broken(step, error) from None

    async def read(self, step: Read) -> bytes:
        assert isinstance(step.connection, Connection)
        content = step.connection.response.content
        try:
            # Not `read_nowait`: after a cut it raises, and loses the bytes that came before.
            if data := content._read_nowait(-1):
                return data
            async with asyncio.timeout(step.timeout):
                return await content.readany()
        except TimeoutError:
            raise transfer.timed_out(step) from None
        except _FAILURES as error:
            raise transfer.broken(step, error) from None

    async def close(self) -> None:
        if isinstance(self._sessions, Sessions):
            await self._sessions.close()

    async def _open(self, step: Send) -> aiohttp.ClientResponse:
        options: dict[str, Any] = {}
        if isinstance(self._sessions, Sessions):
            session = await self._sessions.current()
            options["proxy"] = self._sessions.proxy
            options["middlewares"] = (_one_try,)
        else:
            session = self._sessions
            options["middlewares"] = (*session._middlewares, partial(_as_guest, step), _one_try)
        if step.body is None:
            options["skip_auto_headers"] = ("content-type",) if step.method != "GET" else None
        else:  # from a file, aiohttp writes in pieces and lets the loop run between them
            options["data"] = io.BytesIO(step.body) if len(step.body) > _LARGE_BODY else step.body

        # A loop that was stopped or blocked has yet to see which pooled sockets closed meanwhile.
        if time.monotonic() - self._last_send > _QUIET_SPELL:
            await asyncio.sleep(0.001)
        self._last_send = time.monotonic()

        return await session.request(
            step.method,
            URL(step.url, encoded=True),
            headers=step.headers,
            timeout=_NO_TIMEOUT,
            allow_redirects=False,
            raise_for_status=False,
            auto_decompress=True,
            **options,
        )


class Connection:
    """The body of one streamed answer."""

    def __init__(self, response: aiohttp.ClientResponse) -> None:
        self.response = response

    def close(self) -> None:
        self.response.close()


async def _one_try(
    request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """Hide a lost connection from aiohttp, which would send an idempotent request again."""
    try:
        return await handler(request)
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        raise aiohttp.ClientConnectionError(str(error)) from None


async def _as_guest(
    step: Send, request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """In the caller's session: send none of its Nexus credentials, and leave no cookie in it."""
    for name in CREDENTIAL_HEADERS:
        request.headers.popall(name, None)
        if name in step.headers:
            request.headers[name] = step.headers[name]
    response = await handler(request)
    response._raw_cookie_headers = None
    return response
