"""A Starlette backend for the AI SDK's `useChat`. Needs the `starlette` extra."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, Unpack
from uuid import UUID

from nexus._lazy import needs_extra
from nexus.web._options import ChatOptions, PerRequest, RouteSettings
from nexus.web._routes.routes import ChatRoutes
from nexus_async._client import AsyncNexusClient

with needs_extra("starlette"):
    from starlette.requests import Request
    from starlette.routing import BaseRoute, Route
    from starlette.types import ASGIApp, Receive, Scope, Send

    from nexus.web._store.sql import SqlStore, StoreOption
    from nexus_async._web_routes import view_of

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
        _GuardedRoute(
            endpoint.path("{{{}}}"),
            view_of(routes, endpoint),
            methods=[endpoint.method],
            name=f"nexus_{endpoint.name}",
        )
        for endpoint in routes.endpoints
    ]


class _GuardedRoute(Route):
    """Runs the dependencies of a FastAPI app, such as a login, which a plain route would skip."""

    async def handle(self, scope: Scope, receive: Receive, send: Send) -> None:
        router = getattr(scope.get("app"), "router", None)
        if getattr(router, "dependencies", None) and scope["method"] in (self.methods or ()):
            guarded = _with_dependencies(scope["app"], self.endpoint, *scope["path_params"])
            await guarded(scope, receive, send)
        else:
            await super().handle(scope, receive, send)


@functools.lru_cache
def _with_dependencies(app: Any, view: Callable[..., Any], *path_parameters: str) -> ASGIApp:
    from fastapi.routing import APIRoute

    # The URL is matched already. This path only tells FastAPI which parameters came from it.
    path = "/" + "/".join(f"{{{name}}}" for name in path_parameters)
    dependencies = app.router.dependencies
    return APIRoute(path, view, dependencies=dependencies, dependency_overrides_provider=app).app
