"""The async client."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

from nexus._core.http.config import (
    DEFAULT_MAX_CONNECTIONS,
    ClientOptions,
    Config,
    lists_client_options,
)
from nexus._core.http.fetch import untyped_call
from nexus._core.http.settings import keyed_settings
from nexus._lazy import resource_property
from nexus_async._base_client import AsyncBaseClient
from nexus_async.resources import AsyncAccessors

if TYPE_CHECKING:
    import aiohttp

    from nexus_async.chat import AsyncChat


class AsyncNexusClient(AsyncBaseClient, AsyncAccessors):
    """The Nexus API. Build one and share it: it is safe across tasks and event loops.

    Args:
        api_key: The organization's key. Default: `NEXUS_API_KEY`.
        base_url: Default: `NEXUS_BASE_URL`, else the vendor's service.
        organization_id: For a key that spans several. Default: `NEXUS_ORGANIZATION_ID`.
        profile: Take those three from this login of the vendor's CLI. Default: `NEXUS_PROFILE`,
            unless a key is given or `NEXUS_API_KEY` is set.
        max_connections: The most calls at once. Others wait for their turn. Uploads and
            long-running calls have a separate limit of this size, and streams have none.
        session: Your own `aiohttp.ClientSession` to send through. It is never changed or closed.
        **options: Timeouts, retries, observers and headers. See `ClientOptions`.
    """

    @lists_client_options
    def __init__(
        self,
        api_key: str | None = None,
        base_url: str | None = None,
        organization_id: str | None = None,
        *,
        profile: str | None = None,
        max_connections: int = DEFAULT_MAX_CONNECTIONS,
        session: aiohttp.ClientSession | None = None,
        **options: Unpack[ClientOptions],
    ) -> None:
        settings = keyed_settings(api_key, base_url, organization_id, profile)
        super().__init__(Config.build(settings, max_connections, options), session)

    @resource_property
    def chat(self) -> AsyncChat:
        """Chat with a deployed agent: conversations, tokens and streams."""
        from nexus_async.chat import AsyncChat

        return AsyncChat(self._driver)

    async def request(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, object] | None = None,
        body: object = None,
    ) -> Any:
        """Call any route with the API's own field names, and return the unwrapped JSON.

        Args:
            method: The HTTP verb.
            path: The route, such as `/agents`, with its ids filled in.
            query: The query's values. A list repeats its key, and `None` is left out.
            body: What to send as JSON. `None` sends no body.
        """
        return await self._driver.call(untyped_call(method, path, query, body))
