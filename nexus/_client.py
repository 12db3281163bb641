"""The sync client."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Self, Unpack

import requests

from nexus._core.config import ClientOptions, Config, keyed_config
from nexus._core.fetch import untyped_call
from nexus._driver import Driver
from nexus._resource import Resource
from nexus._transport import Transport
from nexus.resources import Accessors


class BaseClient(Resource):
    """What both sync clients are: the owner of a pool of connections."""

    def __init__(self, config: Config, session: requests.Session | None) -> None:
        super().__init__(Driver(config, Transport(config.base_url, session)))
        self._owns_pool = True

    @property
    def base_url(self) -> str:
        """Where every request goes."""
        return self._driver.config.base_url

    def with_options(self, **options: Unpack[ClientOptions]) -> Self:
        """A cheap copy with other options. It shares the pool, which closing it leaves open."""
        copy = object.__new__(type(self))
        copy._driver = Driver(self._driver.config.with_options(options), self._driver.transport)
        copy._owns_pool = False
        return copy

    def close(self) -> None:
        """Close the idle connections. A session that the caller passed in stays open."""
        if self._owns_pool:
            self._driver.transport.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.base_url}>"


class NexusClient(BaseClient, Accessors):
    """The Nexus API. Build one and share it: it is safe across threads and `fork`.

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
        session: requests.Session | None = None,
        **options: Unpack[ClientOptions],
    ) -> None:
        super().__init__(keyed_config(api_key, base_url, organization_id, options), session)

    def request(
        self,
        method: str,
        path: str,
        *,
        query: Mapping[str, object] | None = None,
        body: object = None,
    ) -> Any:
        """Call any route, such as `/agents`, with wire names, and give the unwrapped JSON."""
        return self._driver.call(untyped_call(method, path, query, body))
