"""HTTP through aiohttp. Each step is one attempt.

As in the sync transport, a network failure is returned as a `NexusError`, and never raised.
"""

from __future__ import annotations

import asyncio
import io
import math
from collections.abc import AsyncIterator, Iterable
from functools import partial
from typing import Any

from nexus._core.flow.steps import Read, Response, Send
from nexus._core.http import body, failures
from nexus._core.http.config import Config
from nexus._lazy import needs_extra
from nexus._requests.network import Network, safe_idle_time
from nexus.errors import NexusError
from nexus_async._aiohttp.timeouts import Timeouts

with needs_extra("async"):
    import aiohttp
    from aiohttp.http import HttpProcessingError
    from yarl import URL

    from nexus_async._aiohttp.caller_session import Middlewares
    from nexus_async._aiohttp.reader import AsyncBodyReader, arrived_body, read_all
    from nexus_async._aiohttp.sessions import LoopSessions, drop_stale_sockets

# `RuntimeError` is for a closed session or connection.
_FAILURES = (*failures.COMMON, aiohttp.ClientError, HttpProcessingError, RuntimeError)
_CONNECT_FAILURES = (aiohttp.ClientConnectorError, aiohttp.ClientHttpProxyError)
_NO_TIMEOUT = aiohttp.ClientTimeout()  # the step's own deadline is the only one
_LARGE_BODY = 2**20


class AsyncTransport:
    """Pools of connections to one origin, for any number of tasks and loops."""

    def __init__(self, config: Config, session: object) -> None:
        if session is not None and not isinstance(session, aiohttp.ClientSession):
            kind = type(session).__name__
            raise TypeError(f"session must be an aiohttp.ClientSession, not {kind}")
        self._sessions = session or LoopSessions()
        if session is None:
            self._network = Network(config.base_url, allows_socks=False)
        self._idle_limit = math.inf

    async def send(self, step: Send) -> Response | NexusError:
        # As in `asyncio.timeout`, the deadline cancels this task, and we take that back below.
        task, timeouts = asyncio.current_task(), Timeouts.current()
        assert task is not None
        expire = partial(task.cancel)  # a new object, as a middleware can make a call inside this
        cancellations = task.cancelling()
        failure: BaseException
        timeouts.start(step.timeout, expire)
        try:
            response = await self._open(step)
            status, headers = response.status, response.headers
            if (advertised := headers.get("keep-alive")) is not None:
                self._idle_limit = safe_idle_time(advertised)
            if body.stays_open(step, status, headers):
                return Response(status, headers, open_body=AsyncBodyReader(response))
            return Response(status, headers, arrived_body(response) or await read_all(response))
        except (*_FAILURES, asyncio.CancelledError) as error:
            failure = error
        finally:
            is_late = timeouts.stop(expire) and task.uncancel() <= cancellations
        if isinstance(failure, asyncio.CancelledError) and not is_late:
            raise failure
        return failures.error_for(step, failure, is_late=is_late, unsent=_CONNECT_FAILURES)

    async def read(self, step: Read) -> bytes | NexusError:
        assert isinstance(step.body, AsyncBodyReader)
        try:
            return await step.body.read(step.timeout)
        except _FAILURES as error:
            failure = error
        return failures.error_for(step, failure, is_late=isinstance(failure, TimeoutError))

    async def close(self) -> None:
        if isinstance(self._sessions, LoopSessions):
            await self._sessions.close()

    async def _open(self, step: Send) -> aiohttp.ClientResponse:
        url, options = URL(step.url, encoded=True), _body_options(step)
        if isinstance(self._sessions, LoopSessions):
            route = self._network.to(step.url) if step.external else self._network
            if route.uses_tls:
                options["ssl"] = route.tls or await asyncio.to_thread(self._network.load_tls)
            session, options["proxy"] = await self._sessions.current(), route.proxy
            drop_stale_sockets(session, None, self._idle_limit)
        else:
            session = self._sessions
            options["middlewares"] = Middlewares(step, self._idle_limit).around(session)
        try:
            return await session.request(
                step.method,
                url,
                headers=step.headers,
                timeout=_NO_TIMEOUT,
                allow_redirects=False,
                raise_for_status=False,
                auto_decompress=False,
                **options,
            )
        except (OSError, RuntimeError) as error:
            # aiohttp gives a network failure a class of its own, so this is from a trace callback.
            is_plain = not isinstance(error, aiohttp.ClientError)
            if is_plain and session.trace_configs and not session.closed:
                raise failures.UserCodeError(error) from None
            raise


def _body_options(step: Send) -> dict[str, Any]:
    if step.body is None:
        return {} if step.method == "GET" else {"skip_auto_headers": ("content-type",)}
    if not isinstance(step.body, bytes):
        return {"data": _read_off_the_loop(step.body)}
    # From a file, aiohttp writes in pieces and lets the loop run between them.
    return {"data": io.BytesIO(step.body) if len(step.body) > _LARGE_BODY else step.body}


async def _read_off_the_loop(streamed: Iterable[bytes]) -> AsyncIterator[bytes]:
    pieces = iter(streamed)
    while (piece := await asyncio.to_thread(next, pieces, None)) is not None:
        yield piece
