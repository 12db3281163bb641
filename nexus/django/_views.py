"""Serves a route through Django.

The views are sync under WSGI and ASGI alike, so the app's functions may use the ORM.

An open chat must hold no database connection, so those that they open are closed afterwards.
"""

from __future__ import annotations

import contextlib
import threading
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from functools import partial
from typing import Any, Final, TypeVar

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.urls import resolve

from nexus.django._store import close_connections
from nexus.web._http import WebRequest, WebResponse
from nexus.web._routes.routes import ChatRoutes, Endpoint
from nexus.web._runtime import ThreadRuntime, run
from nexus.web._stream.broadcast import Stream

T = TypeVar("T")

# Many turns can end together, and each `after_turn` may open a connection.
_AFTER_TURN_SLOTS: Final = threading.BoundedSemaphore(16)
_STUCK_SECONDS: Final = 60.0  # after which a hook runs without a slot, because the others may hang


def serve(
    routes: ChatRoutes, endpoint: Endpoint, request: HttpRequest, parameters: Mapping[str, object]
) -> HttpResponseBase:
    """The response of one route."""
    if request.resolver_match:  # resolved again, in case a middleware has taken the tenant out
        parameters = resolve(request.path_info, getattr(request, "urlconf", None)).kwargs
    # Private. Early releases of Django 5.2 ignore `no-store`, so without this their site-wide cache
    # would give one visitor's chats to the next.
    request._cache_update_cache = False  # type: ignore[attr-defined]
    web_request = WebRequest(
        native=request,
        host=request.get_host(),
        path=request.path,
        is_secure=request.is_secure(),
        parameters=parameters,
        header=request.headers.get,
        cookie=request.COOKIES.get,
        query=request.GET.get,
        session=request.session.get if hasattr(request, "session") else None,
        copy_body=partial(_copy_body, request),
        with_body=partial(_with_body, request),
    )
    response = run(routes.serve(endpoint, web_request, _DjangoRuntime()))
    if isinstance(response.body, Stream):
        _with_body(request, b"")  # Django keeps the request for as long as its stream is open
    return _response(request, response)


class _DjangoRuntime(ThreadRuntime):
    async def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return function(*arguments)
        finally:
            close_connections()

    async def call_after_turn(self, function: Callable[[T], object], turn: T) -> None:
        has_slot = _AFTER_TURN_SLOTS.acquire(timeout=_STUCK_SECONDS)
        try:
            await self.call(function, turn)
        finally:
            if has_slot:
                _AFTER_TURN_SLOTS.release()


def _copy_body(request: HttpRequest, write: Callable[[bytes], None]) -> None:
    while piece := request.read(2**16):
        write(piece)


def _with_body(request: HttpRequest, body: bytes) -> HttpRequest:
    # Private. Django has no other way to make `request.body` work after the body was streamed.
    request._body = body
    return request


def _response(request: HttpRequest, response: WebResponse) -> HttpResponseBase:
    headers, body = dict(response.headers), response.body
    cookie = headers.pop("Set-Cookie", None)
    result: HttpResponseBase
    if isinstance(body, bytes):
        result = HttpResponse(body, status=response.status, headers=headers)
    else:  # Django reads a body of the wrong kind to its end before it sends a byte
        stream = _async_stream(body) if isinstance(request, ASGIRequest) else _stream(body)
        result = StreamingHttpResponse(stream, status=response.status, headers=headers)
    if cookie is not None:
        # Before Python 3.14, `http.cookies` does not know `Partitioned`, but it writes out the
        # value of `SameSite` as it is.
        result.cookies.load(cookie.removesuffix("; Partitioned"))
        if cookie.endswith("; Partitioned"):
            result.cookies[cookie.partition("=")[0]]["samesite"] += "; Partitioned"
    return result


def _stream(body: Stream) -> Iterator[bytes]:
    close_connections()  # a middleware may have opened one after the view, to save the session
    yield from body.read()


async def _async_stream(body: Stream) -> AsyncIterator[bytes]:
    await sync_to_async(close_connections)()  # on the request's thread, as in `_stream`
    async with contextlib.aclosing(body.read_async()) as stream:
        async for data in stream:
            yield data
