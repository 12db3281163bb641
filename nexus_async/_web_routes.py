"""Serves the chat routes to Starlette's requests, for `starlette.py` and `fastapi.py`."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from typing import TypeAlias

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.types import Message

from nexus.web._http import Refusal, WebRequest
from nexus.web._routes.routes import ChatRoutes, Endpoint
from nexus_async._web_runtime import LoopRuntime, start_task

View: TypeAlias = Callable[[Request], Awaitable[Response]]


def view_of(routes: ChatRoutes, endpoint: Endpoint) -> View:
    async def view(request: Request) -> Response:
        serving = start_task(routes.serve(endpoint, _web_request(request), LoopRuntime()))
        # It goes on if the request is cancelled, so that no message is left half sent.
        response = await asyncio.shield(serving)
        if isinstance(response.body, bytes):
            return Response(response.body, response.status, response.headers)
        return StreamingResponse(response.body.read_async(), response.status, response.headers)

    return view


def _web_request(request: Request) -> WebRequest:
    return WebRequest(
        native=request,
        host=request.headers.get("Host", ""),
        path=request.scope["path"],
        is_secure=request.scope.get("scheme") == "https",
        parameters=dict(request.path_params),
        header=request.headers.get,
        cookie=lambda name: request.cookies.get(name),
        query=lambda name: request.query_params.get(name),
        session=None,  # no release has kept chats in Starlette's session
        copy_body=partial(_copy_body, request),
        with_body=partial(_with_body, request),
    )


async def _copy_body(request: Request, write: Callable[[bytes], None]) -> None:
    try:
        async for piece in request.stream():
            write(piece)
    except ClientDisconnect:
        raise Refusal(400, "The request was cut short.") from None


def _with_body(request: Request, body: bytes) -> Request:
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        return unread.pop() if unread else await request.receive()

    return Request(request.scope, receive)
