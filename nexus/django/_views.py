"""Serves a route through Django.

The views are sync under WSGI and ASGI alike, so the app's functions may use the ORM.

Django gives each thread its own database connection, and keeps it until the request ends. An open
chat would then hold one for its whole turn, and a hundred chats would use up PostgreSQL's. So the
connections are closed after each use, and only a few threads use the store at a time.
"""

from __future__ import annotations

import contextlib
import threading
from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from functools import partial
from typing import Final

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.db import connections
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.urls import resolve

from nexus._core.flow.steps import Flow
from nexus.django._store import store_slot
from nexus.web._broadcast import Broadcast
from nexus.web._http import WebRequest, WebResponse
from nexus.web._routes import ChatRoutes, Endpoint
from nexus.web._threads import ThreadRunner

_AFTER_TURN_SLOTS: Final = threading.BoundedSemaphore(16)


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
    response = _DjangoRunner().run(routes.serve(endpoint, web_request))
    if isinstance(response.body, Broadcast):
        _with_body(request, b"")  # Django keeps the request for as long as its stream is open
    return _response(request, response)


class _DjangoRunner(ThreadRunner):
    def invoke(self, function: Callable[[], object]) -> object:
        try:
            return function()
        finally:
            _close_connections()

    def query(self, function: Callable[[], object]) -> object:
        _close_connections()  # a thread must not hold one while it waits for a slot
        with store_slot():
            return _DjangoRunner.invoke(self, function)

    def run_spawned(self, flow: Flow[object]) -> None:
        _BackgroundRunner().run(flow)


class _BackgroundRunner(_DjangoRunner):
    """Many turns can end together, and each `after_turn` may open a connection."""

    def invoke(self, function: Callable[[], object]) -> object:
        with _AFTER_TURN_SLOTS:
            return super().invoke(function)


def _close_connections() -> None:
    for connection in connections.all(initialized_only=True):
        if not connection.in_atomic_block:  # that transaction is the app's, or a test's
            connection.close()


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


def _stream(broadcast: Broadcast) -> Iterator[bytes]:
    _close_connections()  # a middleware may have opened one after the view, to save the session
    yield from broadcast.read()


async def _async_stream(broadcast: Broadcast) -> AsyncIterator[bytes]:
    await sync_to_async(_close_connections)()  # on the request's thread, as in `_stream`
    async with contextlib.aclosing(broadcast.read_async()) as stream:
        async for data in stream:
            yield data
