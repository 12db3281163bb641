"""A Starlette backend for the AI SDK's `useChat`. Needs the `starlette` extra."""

from __future__ import annotations

import functools
from collections.abc import Awaitable, Callable
from typing import Any, Unpack
from uuid import UUID

from nexus._lazy import needs_extra
from nexus.web._options import ChatOptions, PerRequest, RouteSettings
from nexus.web._routes.routes import ChatRoutes
from nexus_async._client import AsyncNexusClient

with needs_extra("starlette"):
    from starlette.requests import Request
    from starlette.routing import BaseRoute, Route
    from starlette.types import ASGIApp

    from nexus.web._store.sql import SqlStore, StoreOption
    from nexus_async._web_routes import View, view_of

__all__ = ["chat_routes"]


def chat_routes(
    client: PerRequest[AsyncNexusClient, Request],
    deployment_id: PerRequest[str | UUID, Request],
    *,
    store: StoreOption | None = None,
    **options: Unpack[ChatOptions[Request]],
) -> list[BaseRoute]:
    """The routes that `useChat` talks to, to add to `app.router.routes` or to a `Mount`.

    Each function that you pass may be `async def`. A plain one runs on a thread. With FastAPI,
    prefer `nexus_async.fastapi.chat_router`.

    Args:
        client: An async client, or a function of the request that returns one. Neither its key nor
            a chat token reaches the browser.
        deployment_id: The deployment to chat with, or a function of the request that returns it.
        store: Where chats are kept: a database URL such as `sqlite:///chats.db`, or a sync
            SQLAlchemy `Engine`. It is required. The tables are created on first use.
        **options: `user` or `anonymous`, the hooks, and more. See `nexus.web.ChatOptions`.
    """
    settings = RouteSettings(AsyncNexusClient, client, deployment_id, options)
    routes = ChatRoutes(settings, SqlStore(store))
    return [
        Route(
            endpoint.path("{{{}}}"),
            _guarded(view_of(routes, endpoint)),
            methods=[endpoint.method],
            name=f"nexus_{endpoint.name}",
        )
        for endpoint in routes.endpoints
    ]


def _guarded(view: View) -> Callable[[Request], Awaitable[ASGIApp]]:
    """In a FastAPI app, a plain route would skip the app's dependencies, such as a login."""

    async def guarded(request: Request) -> ASGIApp:
        app = request.scope.get("app")
        if getattr(getattr(app, "router", None), "dependencies", None):
            return _with_dependencies(app, view, *request.path_params)
        return await view(request)

    return guarded


@functools.lru_cache
def _with_dependencies(app: Any, view: View, *path_parameters: str) -> ASGIApp:
    from fastapi.routing import APIRoute

    # The URL is matched already. This path only tells FastAPI which parameters came from it.
    path = "/" + "/".join(f"{{{name}}}" for name in path_parameters)
    dependencies = app.router.dependencies
    return APIRoute(path, view, dependencies=dependencies, dependency_overrides_provider=app).app
