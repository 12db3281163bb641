"""A FastAPI backend for the AI SDK's `useChat`. Needs the `fastapi` extra."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Unpack
from uuid import UUID

from nexus._lazy import needs_extra
from nexus.web._options import ChatOptions, PerRequest, RouteSettings
from nexus.web._routes.routes import ChatRoutes
from nexus.web._shutdown import wait_for_hooks
from nexus_async._client import AsyncNexusClient

with needs_extra("fastapi"):
    from fastapi import APIRouter, Request

    from nexus.web._store.sql import SqlStore, StoreOption
    from nexus_async._web_routes import view_of

__all__ = ["chat_router"]


def chat_router(
    client: PerRequest[AsyncNexusClient, Request],
    deployment_id: PerRequest[str | UUID, Request],
    *,
    store: StoreOption | None = None,
    **options: Unpack[ChatOptions[Request]],
) -> APIRouter:
    """The routes that `useChat` talks to, for `app.include_router`.

    The dependencies of the app, and of each router around this one, run first. Each function that
    you pass may be `async def`. A plain one runs on a thread.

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
    router = APIRouter(lifespan=_lifespan, include_in_schema=False)
    for endpoint in routes.endpoints:
        router.add_api_route(
            endpoint.path("{{{}}}"),
            view_of(routes, endpoint),
            methods=[endpoint.method],
            name=f"nexus_{endpoint.name}",
        )
    return router


@contextlib.asynccontextmanager
async def _lifespan(_: object) -> AsyncIterator[None]:
    yield
    await asyncio.to_thread(wait_for_hooks)
