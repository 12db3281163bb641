"""What `AsyncNexusClient` and `AsyncChatClient` have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self, Unpack

from nexus._core.http.config import ClientOptions, Config, lists_client_options
from nexus._core.unset import UNSET, Unset
from nexus_async._aiohttp.transport import AsyncTransport
from nexus_async._driver import AsyncDriver
from nexus_async._resource import AsyncResource

if TYPE_CHECKING:
    import aiohttp


class AsyncBaseClient(AsyncResource):
    """A client: it owns a pool of connections, which its copies share."""

    def __init__(self, config: Config, session: aiohttp.ClientSession | None) -> None:
        super().__init__(AsyncDriver(config, AsyncTransport(config, session)))
        self._owns_pool = True

    @property
    def base_url(self) -> str:
        """Where every request goes."""
        return self._driver.config.base_url

    @lists_client_options
    def with_options(
        self, *, organization_id: str | Unset = UNSET, **options: Unpack[ClientOptions]
    ) -> Self:
        """A cheap copy with other options. It shares this client's connections and their limits.

        Args:
            organization_id: The organization to act for, with a key that spans several.
            **options: The options to change. See `ClientOptions`.
        """
        config = self._driver.config.with_options(organization_id, options)
        copy = object.__new__(type(self))
        copy._driver = AsyncDriver(config, self._driver.transport)
        copy._owns_pool = False
        return copy

    async def close(self) -> None:
        """Close the pool of connections. A session that the caller passed in stays open."""
        if self._owns_pool:
            await self._driver.transport.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.base_url}>"
