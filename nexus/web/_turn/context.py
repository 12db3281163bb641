"""One owner's chat, with its ways to the store, to Nexus and to the app's hooks.

A context outlives its request, so it holds nothing of the framework's.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec

import attrs

from nexus._core.log import logger
from nexus.web._hooks import ChatTurn, Feedback, FinishedTurn, UserId
from nexus.web._options import RouteSettings
from nexus.web._runtime import Runtime
from nexus.web._store.base import ChatStore
from nexus.web._store.records import OpenTurn, StoredChat, StoredMessage, digest
from nexus.web._stream.answer import Answer
from nexus.web._turn.agent import Agent
from nexus.web._turn.watchdog import Watchdog

P = ParamSpec("P")


@attrs.frozen(kw_only=True, repr=False)
class ChatContext:
    """The chat that the browser calls `page_id`, among those of one `scope`."""

    settings: RouteSettings
    runtime: Runtime
    store: ChatStore
    agent: Agent
    watchdog: Watchdog
    user: UserId | None
    scope: str
    page_id: str

    async def load(self) -> StoredChat:
        return await self.runtime.offload(self.store.load, digest(self.scope, self.page_id))

    async def save(self, old: StoredChat, new: StoredChat) -> StoredChat | None:
        """Save `new` if the chat is still `old`."""
        return await self.runtime.offload(self.store.save, old, new)

    async def apply(
        self,
        event: Callable[Concatenate[StoredChat, P], StoredChat],
        chat: StoredChat,
        /,
        *arguments: P.args,
        **keywords: P.kwargs,
    ) -> StoredChat | None:
        """Apply an event to the chat's newest state. `None` if its turn is no longer open."""
        return await self.runtime.offload(
            self.store.change_turn, chat, lambda newest: event(newest, *arguments, **keywords)
        )

    async def find(self, chat: StoredChat, message_id: str) -> tuple[int, StoredMessage] | None:
        """The position and the content of a message."""
        if not chat.message_count:
            return None
        return await self.runtime.offload(self.store.find, chat.key, message_id)

    def owned(self, chat: StoredChat) -> StoredChat:
        """`chat` with the columns that say whose it is. A blank one has none."""
        user_id = self.agent.identity.user
        return attrs.evolve(chat, scope=self.scope, user_id=user_id, page_id=self.page_id)

    async def before_turn(self, request: object, turn: OpenTurn) -> str:
        """Run the hook, and return the text to send."""
        about, text = ChatTurn(**self._about(turn)), None
        if self.settings.before_turn:
            text = await self.runtime.call(self.settings.before_turn, request, about)
        if not isinstance(text, str | None):  # `False` might be meant as a refusal
            raise TypeError(f"before_turn must return a str or None, not {type(text).__name__}")
        return about.text if text is None else text

    async def after_turn(self, turn: OpenTurn, chat_id: str, answer: Answer) -> None:
        if self.settings.after_turn is None:
            return
        finished = FinishedTurn(
            **self._about(turn), chat_id=chat_id, message=answer.message, outcome=answer.outcome
        )
        try:
            await self.runtime.call_after_turn(self.settings.after_turn, finished)
        except Exception:
            logger.exception("after_turn raised. The answer is stored all the same.")

    async def on_feedback(self, feedback: Feedback) -> None:
        if self.settings.on_feedback is None:
            return
        try:
            await self.runtime.call(self.settings.on_feedback, feedback)
        except Exception:
            logger.exception("on_feedback raised. The feedback is stored all the same.")

    def _about(self, turn: OpenTurn) -> dict[str, Any]:
        return {
            "user": self.user,
            "id": self.page_id,
            "deployment_id": self.agent.identity.deployment_id,
            "text": turn.question.text if turn.question else "",
            "files": list(turn.files),
        }
