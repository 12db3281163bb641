"""What `AsyncNexusClient` and `AsyncChatClient` have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self, Unpack

from nexus._core.http.config import ClientOptions, Config
from nexus_async._aiohttp.driver import AsyncDriver
from nexus_async._aiohttp.transport import AsyncTransport
from nexus_async._resource import AsyncResource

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
