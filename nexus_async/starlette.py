"""A Starlette or FastAPI backend for the AI SDK's `useChat`. Needs the `starlette` extra."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Unpack
from uuid import UUID

from nexus._lazy import needs_extra
from nexus.web._http import Refusal, WebRequest
from nexus.web._options import ChatOptions, PerRequest, RouteSettings
from nexus.web._routes import ChatRoutes, Endpoint
from nexus_async._client import AsyncNexusClient
from nexus_async._route_runner import run_to_end

with needs_extra("starlette"):
    from starlette.requests import ClientDisconnect, Request
    from starlette.responses import Response, StreamingResponse
    from starlette.routing import BaseRoute, Route
    from starlette.types import Message

    from nexus.web._store.sql import SqlStore, StoreOption

__all__ = ["chat_routes"]


def chat_routes(
    client: PerRequest[AsyncNexusClient, Request],
    deployment_id: PerRequest[str | UUID, Request],
    *,
    store: StoreOption | None = None,
    **options: Unpack[ChatOptions[Request]],
) -> list[BaseRoute]:
    """The routes that `useChat` talks to, to add to `app.router.routes` or to a `Mount`.

    Each function that you pass may be `async def`. A plain one runs on a thread.

    Args:
        client: An async client, or a function of the request that returns one. Neither its key nor
            a chat token reaches the browser.
        deployment_id: The deployment to chat with, or a function of the request that returns it.
        store: Where chats are kept: a database URL such as `sqlite:///chats.db`, or a sync
            SQLAlchemy `Engine`. It is required. The tables are created on first use.
        **options: `user`, `anonymous`, `path`, `before_turn`, `after_turn`, `identity_secret`,
            `trusted_origins` and `max_body`. See `nexus.web.ChatOptions`.
    """
    settings = RouteSettings(AsyncNexusClient, client, deployment_id, options)
    routes = ChatRoutes(settings, SqlStore(store))
    return [_route(routes, endpoint) for endpoint in routes.endpoints]


def _route(routes: ChatRoutes, endpoint: Endpoint) -> Route:
    async def respond(request: Request) -> Response:
        response = await run_to_end(routes.serve(endpoint, _web_request(request)))
        if isinstance(response.body, bytes):
            return Response(response.body, response.status, response.headers)
        return StreamingResponse(response.body.read_async(), response.status, response.headers)

    name = f"nexus_{endpoint.name}"
    return Route(endpoint.path("{{{}}}"), respond, methods=[endpoint.method], name=name)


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
