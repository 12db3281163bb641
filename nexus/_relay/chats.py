"""Which Nexus chat a visitor's page means, and the token for it.

The session alone says whose a chat is, so all workers agree. It holds chat ids, which open nothing
without the API key. Tokens stay in the worker that minted them, under the chat's id and never
under the one that the browser chose.
"""

from __future__ import annotations

import hashlib
import hmac
import json
import threading
from collections import OrderedDict
from typing import Final

from nexus._core.chat.access import RefreshingChatAccess
from nexus._core.flow.steps import Flow
from nexus._core.http.config import Config
from nexus._relay.messages import Session

SESSION_KEY: Final = "nexus_chats"
MAX_CHATS: Final = 20  # of all mounts together: about 1 KB of a cookie's 4
MAX_TOKENS: Final = 1_000


class Slot:
    """The place in a session for one user's chat with one deployment under one `useChat` id."""

    def __init__(
        self, session: Session, deployment_id: str, user: str | None, page_id: str
    ) -> None:
        self.user = user
        self._session = session
        named = json.dumps([deployment_id, user, page_id]).encode()
        self._key = hashlib.blake2b(named, digest_size=12).hexdigest()

    @property
    def chat_id(self) -> str | None:
        """The chat that was last saved here."""
        return dict(self._entries()).get(self._key)

    def save(self, chat_id: str) -> None:
        """Keep the chat among the newest, and forget the oldest."""
        entries, entry = self._entries(), [self._key, chat_id]
        # Not on every turn: a write can undo what another request did to the session meanwhile.
        if entry not in entries[-MAX_CHATS // 2 :]:
            others = [other for other in entries if other[0] != self._key]
            self._session[SESSION_KEY] = [*others, entry][-MAX_CHATS:]

    def _entries(self) -> list[list[str]]:
        # Pairs, oldest first: Flask would sort the keys of a dict.
        return self._session.get(SESSION_KEY) or []


class Tokens:
    """One worker's access to the chats that it served last. It is safe across threads."""

    def __init__(self, config: Config, deployment_id: str, identity_secret: str | None) -> None:
        if identity_secret is not None:
            if not isinstance(identity_secret, str):
                kind = type(identity_secret).__name__
                raise TypeError(f"identity_secret must be a str, not {kind}")
            if not identity_secret.strip():
                raise ValueError("identity_secret is blank")
        self._config = config
        self._deployment_id = deployment_id
        self._secret = (identity_secret or "").strip().encode()
        self._recent: OrderedDict[str, RefreshingChatAccess] = OrderedDict()
        self._lock = threading.Lock()

    def access(self, user: str | None, chat_id: str | None) -> Flow[RefreshingChatAccess]:
        """ChatAccess to a chat that the session says is this user's, or else to a new one."""
        body = self._identity(user)
        if chat_id is not None:
            with self._lock:
                if chat_id in self._recent:
                    self._recent.move_to_end(chat_id)
                    return self._recent[chat_id]
            body["chatId"] = chat_id
        access = _MintingAccess(self._config, self._deployment_id, body)
        yield from access.mint()
        with self._lock:
            self._recent[access.chat_id] = access
            if len(self._recent) > MAX_TOKENS:
                self._recent.popitem(last=False)
        return access

    def _identity(self, user: str | None) -> dict[str, str]:
        if user is None:
            return {}
        if not self._secret:
            return {"externalUserId": user}
        signature = hmac.new(self._secret, user.encode(), "sha256").hexdigest()
        return {"externalUserId": user, "identityHash": signature}


class _MintingAccess(RefreshingChatAccess):
    """Never refreshes: a mint is one request too, and it tells when the chat is gone."""

    def _refresh_or_mint(self) -> Flow[None]:
        return self.mint()
