"""HTTP: aiohttp's server on a loopback socket, in a thread with an event loop of its own.

The caller's thread and event loop are never used, so a blocking client cannot stall the server.
"""

from __future__ import annotations

import asyncio
import json
import socket
import threading
import time
from collections.abc import Callable
from typing import NoReturn
from urllib.parse import parse_qs

import attrs

from nexus._lazy import needs_extra
from nexus.testing._server.dispatcher import Dispatcher
from nexus.testing._server.messages import (
    OutgoingResponse,
    ReceivedRequest,
    Rejection,
    invalid,
    not_found,
)
from nexus.testing._server.multipart import read_form
from nexus.testing._server.routes import PREFIX, WEBHOOKS
from nexus.testing._server.turns import TurnStream

with needs_extra("testing"):
    from aiohttp import web

_POSIX = hasattr(time, "clock_gettime_ns")
_MAX_BODY = 128 * 2**20
_STREAM_HEADERS = {
    "Content-Type": "text/event-stream",
    "Cache-Control": "no-cache",
    "x-vercel-ai-ui-message-stream": "v1",
}


class _Loop(asyncio.SelectorEventLoop):
    """A loop whose timers still fire while freezegun has stopped `time.monotonic`."""

    def time(self) -> float:
        return time.clock_gettime_ns(time.CLOCK_MONOTONIC) / 1e9 if _POSIX else super().time()


class WebServer:
    """Serves a `Dispatcher` from its construction until `close`."""

    def __init__(self, dispatcher: Dispatcher, port: int, keep_alive: float) -> None:
        self._dispatcher = dispatcher
        self._keep_alive = keep_alive
        self.open_streams = 0
        # Listening before the thread starts means that nobody has to wait for it.
        self._socket = socket.create_server(("127.0.0.1", port), backlog=socket.SOMAXCONN)
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        self._loop = _Loop()
        self._closing = asyncio.Event()
        self._thread = threading.Thread(target=self._run, name="LocalNexus", daemon=True)
        self._thread.start()

    def call_soon(self, callback: Callable[[], None]) -> None:
        """Run `callback` on the server's loop, ahead of any request that is sent afterwards."""
        self._loop.call_soon_threadsafe(callback)

    def close(self) -> None:
        """Close every connection, end every turn and wait for the thread."""
        self.call_soon(self._closing.set)
        self._thread.join()

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(self._serve())

    async def _serve(self) -> None:
        server = web.Server(self._handle, handler_cancellation=True, access_log=None)
        listener = await self._loop.create_server(
            server, sock=self._socket, backlog=socket.SOMAXCONN
        )
        await self._closing.wait()
        # A socket that was just accepted takes three iterations of the loop to become a connection,
        # and asyncio leaks it if the listener closes in between.
        self._loop.remove_reader(self._socket)
        for _ in range(3):
            await asyncio.sleep(0)
        listener.close()
        for connection in server.connections:
            if connection.transport:
                connection.transport.abort()

    async def _handle(self, http: web.BaseRequest) -> web.StreamResponse:
        request = ReceivedRequest(
            method=http.method,
            path=http.rel_url.raw_path.removeprefix(PREFIX),
            query=parse_qs(http.rel_url.raw_query_string, keep_blank_values=True),
            headers={name.lower(): value for name, value in http.headers.items()},
        )
        try:
            try:
                request = await _with_body(request, http.clone(client_max_size=_MAX_BODY))
            finally:
                self._dispatcher.requests.append(request)
            if http.rel_url.raw_path.startswith(PREFIX) == request.path.startswith(WEBHOOKS):
                raise not_found(f"Every path but a webhook's starts with {PREFIX}: {request.path}")
            outgoing = await self._dispatcher.respond(request)
        except Rejection as rejection:
            outgoing = rejection.response
        if isinstance(outgoing, TurnStream):
            return await self._stream(http, outgoing)
        return _response(outgoing)

    async def _stream(self, http: web.BaseRequest, stream: TurnStream) -> web.StreamResponse:
        response = web.StreamResponse(headers=_STREAM_HEADERS)
        self.open_streams += 1
        try:
            await response.prepare(http)
            if stream.turn:
                async for text in stream.turn.follow(
                    stream.after, stream.drop_after, self._keep_alive
                ):
                    await response.write(_encode(text))
            if stream.done:
                await response.write(b"data: [DONE]\n\n")
        except ConnectionError:  # the reader disconnected, or `drop_after` was reached
            if http.transport:
                http.transport.close()
        finally:
            self.open_streams -= 1
        return response


async def _with_body(request: ReceivedRequest, http: web.BaseRequest) -> ReceivedRequest:
    try:
        if not (body := await http.read()):
            return request
        if http.content_type == "application/json":
            return attrs.evolve(request, json=json.loads(body.decode(), parse_constant=_not_json))
        if http.content_type == "multipart/form-data":
            form, files = read_form(request.headers["content-type"], body)
            return attrs.evolve(request, form=form, files=files)
    except web.HTTPRequestEntityTooLarge:
        raise Rejection(413, "PAYLOAD_TOO_LARGE", "The body is larger than 128 MiB") from None
    except (ValueError, RecursionError) as error:
        raise invalid(f"The body cannot be read: {error}") from None
    raise invalid(f"A body is JSON or multipart, not {http.content_type}")


def _not_json(constant: str) -> NoReturn:
    raise ValueError(f"{constant} is not JSON")


def _response(outgoing: OutgoingResponse) -> web.Response:
    body = outgoing.body
    return web.Response(
        body=_encode(body if isinstance(body, str) else json.dumps(body, ensure_ascii=False)),
        status=outgoing.status,
        content_type=outgoing.media_type,
        charset="utf-8",
        headers=outgoing.headers,
    )


def _encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")  # a lone surrogate becomes its JSON escape
