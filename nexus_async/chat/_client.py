"""The client that holds no API key."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from nexus._core.http.config import ClientOptions, keyless_config
from nexus_async._base_client import AsyncBaseClient
from nexus_async.chat._resource import AsyncChat

if TYPE_CHECKING:
    import aiohttp


class AsyncChatClient(AsyncBaseClient, AsyncChat):
    """The methods of `client.chat`, for a program that is given tokens and must hold no key.

    It reads no key from the environment, so `create_session` and `conversation` raise. Its
    arguments are those of `AsyncNexusClient`.
    """

    def __init__(
        self,
        base_url: str | None = None,
        *,
        session: aiohttp.ClientSession | None = None,
        **options: Unpack[ClientOptions],
    ) -> None:
        super().__init__(keyless_config(base_url, options), session)
