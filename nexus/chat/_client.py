"""The client that holds no API key."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from nexus._base_client import BaseClient
from nexus._core.http.config import DEFAULT_MAX_CONNECTIONS, Config, lists_client_options
from nexus._core.http.options import ClientOptions
from nexus._core.http.settings import keyless_settings
from nexus.chat._resource import Chat

if TYPE_CHECKING:
    import requests


class ChatClient(BaseClient, Chat):
    """The methods of `client.chat`, for a program that is given tokens and must hold no key.

    It reads no key from the environment, so `create_session` and `conversation` raise. Its
    arguments are those of `NexusClient`.
    """

    @lists_client_options
    def __init__(
        self,
        base_url: str | None = None,
        *,
        max_connections: int = DEFAULT_MAX_CONNECTIONS,
        session: requests.Session | None = None,
        **options: Unpack[ClientOptions],
    ) -> None:
        super().__init__(
            Config.build(keyless_settings(base_url), max_connections, options), session
        )
