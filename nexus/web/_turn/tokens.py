"""The chat tokens of one worker.

A token is never stored and never reaches a browser. Each worker mints its own, and keeps it under
the chat's id in Nexus, never under the `id` that the browser chose.
"""

from __future__ import annotations

import hmac
import threading
from collections import OrderedDict
from typing import Final

import attrs

from nexus._core.chat.access import RefreshingChatAccess
from nexus._core.flow.steps import Flow
from nexus._core.http.config import Config

MAX_TOKENS: Final = 1_000


@attrs.frozen
class Identity:
    """Who talks to which deployment. Nexus ignores a user that has no signature."""

    deployment_id: str
    user: str | None
    signature: str | None = attrs.field(repr=False)

    @classmethod
    def signed(cls, deployment_id: str, user: str | None, secret: str | None) -> Identity:
        if user is None or secret is None:
            return cls(deployment_id, user, None)
        signature = hmac.new(secret.encode(), user.encode(), "sha256").hexdigest()
        return cls(deployment_id, user, signature)


class Tokens:
    """Access to the chats that this worker served last. It is safe across threads."""

    def __init__(self) -> None:
        self._recent: OrderedDict[tuple[Identity, str], RefreshingChatAccess] = OrderedDict()
        self._lock = threading.Lock()

    def access(
        self, config: Config, identity: Identity, chat_id: str | None
    ) -> Flow[RefreshingChatAccess]:
        """Access to a chat that the store says is this user's, or else to a new chat."""
        access = None if chat_id is None else self._recent.get((identity, chat_id))
        if access is None:
            fields = {
                "externalUserId": identity.user,
                "identityHash": identity.signature,
                "chatId": chat_id,
            }
            body = {name: value for name, value in fields.items() if value is not None}
            access = _MintingAccess(config, identity.deployment_id, body)
            yield from access.mint()
        access.config = config  # the app may have chosen another client for this request
        if chat_id is not None:
            self.keep(identity, access)
        return access

    def keep(self, identity: Identity, access: RefreshingChatAccess) -> None:
        """Remember the access to a chat that Nexus has a message of."""
        access.has_messages = True  # so a later mint never falls back to a new, empty chat
        with self._lock:
            self._recent[identity, access.chat_id] = access
            self._recent.move_to_end((identity, access.chat_id))
            if len(self._recent) > MAX_TOKENS:
                self._recent.popitem(last=False)


class _MintingAccess(RefreshingChatAccess):
    """Never refreshes. A mint is one request too, and it tells us when the chat is gone."""

    def _refresh_or_mint(self) -> Flow[None]:
        return self.mint()
