"""The async client."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Unpack

from nexus._core.http.config import ClientOptions, keyed_config
from nexus._core.http.fetch import untyped_call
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
        session: A session of your own to send through. It is never changed or closed.
        **options: `timeout`, `stream_idle_timeout`, `max_retries`, `max_total_retry_wait`,
            `on_retry`, `default_headers`, `response_contract` and `on_response_contract`.
            See `ClientOptions`.
    """

    def __init__(
        self,
        api_key: str | None = None,
        base_url: str | None = None,
        organization_id: str | None = None,
        *,
        session: aiohttp.ClientSession | None = None,
        **options: Unpack[ClientOptions],
    ) -> None:
        super().__init__(keyed_config(api_key, base_url, organization_id, options), session)

    @cached_property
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
        """Call any route, such as `/agents`, with wire names, and give the unwrapped JSON."""
        return await self._driver.call(untyped_call(method, path, query, body))
