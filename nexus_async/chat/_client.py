"""The client that holds no API key."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from nexus._core.http.config import (
    DEFAULT_MAX_CONNECTIONS,
    ClientOptions,
    Config,
    lists_client_options,
)
from nexus._core.http.settings import keyless_settings
from nexus_async._base_client import AsyncBaseClient
from nexus_async.chat._resource import AsyncChat

if TYPE_CHECKING:
    import aiohttp


class AsyncChatClient(AsyncBaseClient, AsyncChat):
    """The methods of `client.chat`, for a program that is given tokens and must hold no key.

    It reads no key from the environment, so `create_session`, `conversation` and `ask_many` raise.
    Its arguments are those of `AsyncNexusClient`.
    """

    @lists_client_options
    def __init__(
        self,
        base_url: str | None = None,
        *,
        max_connections: int = DEFAULT_MAX_CONNECTIONS,
        session: aiohttp.ClientSession | None = None,
        **options: Unpack[ClientOptions],
    ) -> None:
        super().__init__(
            Config.build(keyless_settings(base_url), max_connections, options), session
        )
