"""The async client."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Self, Unpack

from nexus._core.config import ClientOptions, Config, keyed_config
from nexus._core.fetch import untyped_call
from nexus_async._driver import AsyncDriver
from nexus_async._resource import AsyncResource
from nexus_async._transport import AsyncTransport
from nexus_async.resources import AsyncAccessors

if TYPE_CHECKING:
    import aiohttp


class AsyncBaseClient(AsyncResource):
    """What both async clients are: the owner of a pool of connections."""

    def __init__(self, config: Config, session: aiohttp.ClientSession | None) -> None:
        super().__init__(AsyncDriver(config, AsyncTransport(config.base_url, session)))
        self._owns_pool = True

    @property
    def base_url(self) -> str:
        """Where every request goes."""
        return self._driver.config.base_url

    def with_options(self, **options: Unpack[ClientOptions]) -> Self:
        """A cheap copy with other options. It shares the pool, which closing it leaves open."""
        copy = object.__new__(type(self))
        copy._driver = AsyncDriver(
            self._driver.config.with_options(options), self._driver.transport
        )
        copy._owns_pool = False
        return copy

    async def close(self) -> None:
        """Close the connections. A session that the caller passed in stays open."""
        if self._owns_pool:
            await self._driver.transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.base_url}>"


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
