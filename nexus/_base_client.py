"""What `NexusClient` and `ChatClient` have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self, Unpack

from nexus._core.http.config import ClientOptions, Config
from nexus._requests.driver import Driver
from nexus._requests.transport import Transport
from nexus._resource import Resource

if TYPE_CHECKING:
    import requests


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
