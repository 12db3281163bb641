"""HTTP through aiohttp. One step is one try, and no exception of the library gets out."""

from __future__ import annotations

import asyncio
import io
import time
import zlib
from functools import partial
from typing import Any

from nexus._core.flow.steps import Read, Response, Send
from nexus._core.http import body, failures
from nexus._core.http.credentials import CREDENTIAL_HEADERS
from nexus._lazy import needs_extra
from nexus._requests.sockets import is_readable

with needs_extra("async"):
    import aiohttp
    from aiohttp.http import HttpProcessingError
    from multidict import CIMultiDict
    from yarl import URL

    from nexus_async._aiohttp.reader import Connection
    from nexus_async._aiohttp.sessions import Sessions

# `RuntimeError` is for a closed session or connection.
_FAILURES = (aiohttp.ClientError, HttpProcessingError, OSError, RuntimeError, zlib.error)
_NO_TIMEOUT = aiohttp.ClientTimeout()  # the step's own deadline is the only one
_LARGE_BODY = 2**20
_JUST_NOW = 0.1  # seconds


class AsyncTransport:
    """Pools of connections to one origin, for any number of tasks and loops."""

    def __init__(self, base_url: str, session: aiohttp.ClientSession | None) -> None:
        if session is not None and not isinstance(session, aiohttp.ClientSession):
            kind = type(session).__name__
            raise TypeError(f"session must be an aiohttp.ClientSession, not {kind}")
        self._sessions = session or Sessions(base_url)
        self._answered_at = -_JUST_NOW

    async def send(self, step: Send) -> Response:
        deadline = asyncio.timeout(step.timeout)
        try:
            async with deadline:
                response = await self._open(step)
                self._answered_at = time.monotonic()
                connection = Connection(response)
                if body.stays_open(step, response.status, response.headers):
                    return Response(response.status, response.headers, connection=connection)
                try:
                    buffer = body.BodyBuffer()
                    while piece := await connection.read(None):
                        buffer.add(piece)
                finally:
                    connection.close()
                return Response(response.status, response.headers, buffer.whole())
        except _FAILURES as error:
            is_late = deadline.expired()
            raise (
                failures.timeout_error(step) if is_late else failures.connection_error(step, error)
            ) from None

    async def read(self, step: Read) -> bytes:
        assert isinstance(step.connection, Connection)
        try:
            return await step.connection.read(step.timeout)
        except TimeoutError:
            raise failures.timeout_error(step) from None
        except _FAILURES as error:
            raise failures.connection_error(step, error) from None

    async def close(self) -> None:
        if isinstance(self._sessions, Sessions):
            await self._sessions.close()

    async def _open(self, step: Send) -> aiohttp.ClientResponse:
        # A loop that has just run knows of nearly every closed socket, and a GET can be repeated.
        is_safe = step.method == "GET" and time.monotonic() - self._answered_at < _JUST_NOW
        checks = () if is_safe else (_on_a_live_socket,)
        options: dict[str, Any]
        if isinstance(self._sessions, Sessions):
            session = await self._sessions.current()
            options = {"proxy": self._sessions.proxy, "middlewares": checks}
        else:
            session = self._sessions
            options = {"middlewares": (*session._middlewares, partial(_as_guest, step), *checks)}
        if step.body is None:
            options["skip_auto_headers"] = ("content-type",) if step.method != "GET" else None
        else:  # from a file, aiohttp writes in pieces and lets the loop run between them
            options["data"] = io.BytesIO(step.body) if len(step.body) > _LARGE_BODY else step.body

        return await session.request(
            step.method,
            URL(step.url, encoded=True),
            headers=step.headers,
            timeout=_NO_TIMEOUT,
            allow_redirects=False,
            raise_for_status=False,
            auto_decompress=False,
            **options,
        )


async def _on_a_live_socket(
    request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """Keep `request` off idle sockets that the server has closed, unseen by the loop."""
    assert request.session.connector is not None
    for protocol, _ in request.session.connector._conns.get(request.connection_key, ()):
        if protocol.transport is not None and protocol.is_connected():
            sock = protocol.transport.get_extra_info("socket")
            if sock is not None and not is_readable(sock):
                break  # aiohttp takes the first that is open
            protocol.transport.abort()
            protocol.close()
    return await handler(request)


async def _as_guest(
    step: Send, request: aiohttp.ClientRequest, handler: aiohttp.ClientHandlerType
) -> aiohttp.ClientResponse:
    """In the caller's session: one try, none of its Nexus credentials, and no cookie left."""
    for name in CREDENTIAL_HEADERS:
        request.headers.popall(name, None)
        if name in step.headers:
            request.headers[name] = step.headers[name]
    if request.proxy_headers:  # aiohttp copies the session's headers here, for the proxy to read
        request.proxy_headers = CIMultiDict(
            field
            for field in request.proxy_headers.items()
            if field[0].lower() not in CREDENTIAL_HEADERS
        )
    try:
        response = await handler(request)
    except (aiohttp.ClientOSError, aiohttp.ServerDisconnectedError) as error:
        # On seeing these, aiohttp would send an idempotent request again.
        raise aiohttp.ClientConnectionError(str(error)) from None
    response._raw_cookie_headers = None
    return response
