"""One owner's chat, with all that a flow needs to work on it.

A context outlives its request, so it holds nothing of the framework's.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TypeVar

import attrs

from nexus._core.chat.access import ChatAccess, RefreshingChatAccess
from nexus._core.flow.steps import Flow
from nexus._core.record import record
from nexus.errors import NexusError
from nexus.models import ChatTurnStatus
from nexus.web._hooks import UserId
from nexus.web._live import LiveTurns
from nexus.web._options import RouteSettings
from nexus.web._state import StoredChat, column_text, digest
from nexus.web._steps import AnyDriver, Ask, query
from nexus.web._store.base import ChatStore
from nexus.web._tokens import Identity, Tokens

T = TypeVar("T")


class Worker:
    """What the requests to one set of routes share within a process."""

    def __init__(self, settings: RouteSettings, store: ChatStore) -> None:
        self.settings = settings
        self.store = store
        self.tokens = Tokens()
        self.live = LiveTurns(store)


@record
class ChatContext:
    """The chat that the browser calls `page_id`, among those of one `scope`."""

    worker: Worker
    driver: AnyDriver
    identity: Identity
    user: UserId | None
    scope: str
    page_id: str

    def load(self) -> Flow[StoredChat]:
        return query(partial(self.worker.store.load, digest(self.scope, self.page_id)))

    def save(self, old: StoredChat, new: StoredChat) -> Flow[StoredChat | None]:
        """Save `new` if the chat is still `old`."""
        return query(partial(self.worker.store.save, old, new))

    def change_turn(
        self, chat: StoredChat, change: Callable[[StoredChat], StoredChat]
    ) -> Flow[StoredChat | None]:
        """Apply `change` to the chat's newest state, if its turn is still open."""
        return query(partial(self.worker.store.change_turn, chat, change))

    def owned(self, chat: StoredChat) -> StoredChat:
        """`chat` with the columns that say whose it is. A blank or deleted one has none."""
        user_id = self.identity.user and column_text(self.identity.user)
        return attrs.evolve(chat, scope=self.scope, user_id=user_id, page_id=self.page_id)

    def ask(self, flow: Flow[T]) -> Flow[T]:
        """Run a flow that talks to Nexus."""
        result: T = yield Ask(self.driver, flow)
        return result

    def access(self, chat_id: str | None) -> Flow[RefreshingChatAccess]:
        """Access to this Nexus chat, or to a new one."""
        return self.ask(self.worker.tokens.access(self.driver.config, self.identity, chat_id))

    def status(self, access: ChatAccess) -> Flow[ChatTurnStatus]:
        status = yield from self.ask(access.status())
        if not isinstance(status, ChatTurnStatus):
            raise NexusError("The response to a status request is not a turn's status.")
        return status
